"""Missing an optional field. One response without it says nothing, but a long run of them does."""

from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256

from sendoff.drift.changes import Change
from sendoff.drift.places import ENTRIES, ITEMS, ROOT, field_of, owner_of
from sendoff.model.drift import Baseline
from sendoff.model.exact_json import Json

_RESPONSES_TO_BE_GONE = 20

Runs = dict[str, set[str]]
"""By place, a digest of each body that has lacked it since it was last seen."""


class Absences:
    def __init__(self, baseline: Baseline, runs: Runs) -> None:
        self.runs = runs
        self._expected = baseline.body
        self._usual = defaultdict[str | None, list[str]](list)
        for place, expected in baseline.body.items():
            if expected.optional and expected.usual:
                self._usual[owner_of(place)].append(place)

    def note(self, body: Json, text: str) -> list[Change]:
        """Gives what is gone by now. The same `text` counts once, since polling one record is no survey."""
        if not self._usual:
            return []
        due, present = set[str](), set[str]()
        for place, members in self._objects(ROOT, body):
            if place in self._usual:
                due.update(self._usual[place])
                present.update(field_of(place, key) for key in members)

        for place in due & present:
            self.runs.pop(place, None)
        digest, gone = sha256(text.encode(errors="replace")).hexdigest()[:12], []
        for place in sorted(due - present):
            run = self.runs.setdefault(place, set())
            if len(run) < _RESPONSES_TO_BE_GONE:
                run.add(digest)
            if len(run) == _RESPONSES_TO_BE_GONE:
                gone.append(self._gone(place))
        return gone

    def _objects(self, place: str, value: Json) -> Iterator[tuple[str, dict[str, Json]]]:
        if place not in self._expected:
            return
        if isinstance(value, list):
            for item in value:
                yield from self._objects(place + ITEMS, item)
        elif isinstance(value, dict):
            yield place, value
            for key, member in value.items():
                if isinstance(member, list | dict):
                    below = field_of(place, key)
                    yield from self._objects(below if below in self._expected else place + ENTRIES, member)

    def _gone(self, place: str) -> Change:
        message = (
            f"{place} was usually there, and is missing from {_RESPONSES_TO_BE_GONE} responses in a row."
        )
        return Change("removed_field", "high", place, message, self._expected[place].in_words, "absent")
