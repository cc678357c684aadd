"""What happened while a mode stood, and how near a request comes to a matcher."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sendoff.model.sandbox import Closest, Delivery
from sendoff.model.scenarios import Matcher, ends_as
from sendoff.sandbox.api.store import Record, Shelf
from sendoff.sandbox.journal import Entry, Journal


@dataclass(frozen=True)
class Evidence:
    journal: Journal
    since: int
    deliveries: Sequence[Delivery] = ()
    has_lost_deliveries: bool = False
    written: Sequence[tuple[Shelf, Record]] = ()
    has_lost_records: bool = False

    @cached_property
    def entries(self) -> list[Entry]:
        return self.journal.after(self.since)

    @property
    def has_lost_entries(self) -> bool:
        return self.journal.evicted > self.since

    @property
    def has_met_a_fault(self) -> bool:
        return any(it.fault for it in self.entries) or any(it.fault for it in self.deliveries)

    def matching(self, matcher: Matcher) -> list[Entry]:
        return [it for it in self.entries if self.fits(matcher, it)]

    def fits(self, matcher: Matcher, entry: Entry) -> bool:
        return next(self._differences(matcher, entry), None) is None

    def closest_to(self, matcher: Matcher) -> Closest | None:
        def distance(entry: Entry) -> tuple[bool, int]:
            is_elsewhere = not self.journal.is_at(matcher.path, entry)
            return is_elsewhere, len(list(self._differences(matcher, entry)))

        if (entry := min(self.entries, key=distance, default=None)) is None:
            return None
        return Closest(
            wanted=matcher.label,
            number=entry.number,
            method=entry.call.method,
            path=entry.template or self.journal.shown(entry).path,
            differs=list(self._differences(matcher, entry)),
        )

    def _differences(self, matcher: Matcher, entry: Entry) -> Iterator[str]:
        """Names only. A value is compared as it is masked, so that a matcher cannot probe a secret."""
        call, redactor = entry.call, self.journal.redactor
        if matcher.method not in ("", "*", call.method):
            yield "method"
        if (matcher.undeclared and entry.template) or not self.journal.is_at(matcher.path, entry):
            yield "path"
        if not ends_as(matcher.status, entry.ending):
            yield f"status {entry.ending}"
        for name, wanted in matcher.headers.items():
            value = call.headers.get(name.lower())
            if value is None or wanted not in ("", redactor.header(name, value)):
                yield f"header {name}"
        for name, wanted in matcher.query.items():
            if not any(wanted in ("", redactor.header(name, value)) for value in call.values_of(name)):
                yield f"query {name}"
