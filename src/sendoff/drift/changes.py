"""What one answer shows: drift from a baseline, or an incident."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sendoff.drift.enums import is_candidate
from sendoff.drift.identifiers import is_data_key
from sendoff.drift.places import ENTRIES, ITEMS, ROOT, field_of, owner_of, type_of
from sendoff.model.drift import ANY, Baseline, Category, Expectation, Risk
from sendoff.model.exact_json import Json
from sendoff.model.traffic import Recording
from sendoff.model.wording import shortened
from sendoff.safety.redaction import MASK

_MOST_CHANGES = 200
_LONGEST_ERROR = 200
_TOO_MANY_REQUESTS = 429
_FREE_TEXT = "a free text"


class Change(NamedTuple):
    kind: str
    risk: Risk
    place: str
    message: str
    before: str
    after: str
    detail: str = ""
    """What tells it from another change of that kind at that place."""

    category: Category = "drift"


def incident_in(recording: Recording) -> Change | None:
    status = recording.status
    if status is None or recording.error:
        why = shortened(recording.error or "No response came.", _LONGEST_ERROR)
        kind, said = ("unreachable", "It gave no answer.") if status is None else ("broken", "It broke off.")
        return Change(kind, "high", "connection", f"{said} {why}", "an answer", why, category="incident")
    if status >= 500 or status == _TOO_MANY_REQUESTS:
        kind = "server_error" if status >= 500 else "rate_limited"
        said = f"It answered with {status}."
        return Change(kind, "high", "status", said, "no failure", str(status), str(status), "incident")
    return None


def new_status(status: int, known: Collection[int]) -> Change:
    before = ", ".join(map(str, sorted(known)))
    message = f"It answered with {status}, which it had not before."
    return Change("new_status", "high", "status", message, before, str(status), str(status))


class Yardstick:
    """A baseline, made ready for holding many bodies against it."""

    def __init__(self, baseline: Baseline, *, is_of_errors: bool) -> None:
        self._expected = baseline.body
        self._is_of_errors = is_of_errors
        self._fields = defaultdict[str | None, list[str]](list)
        for place in baseline.body:
            self._fields[owner_of(place)].append(place)

    def changes_in(self, body: Json, missed: Iterable[Change] = ()) -> list[Change]:
        """With those that were `missed` over many bodies."""
        found = {*self._at(ROOT, body), *self._of_another_shape(body), *missed}
        gravest = sorted(found, key=lambda it: (it.risk == "low", it))[:_MOST_CHANGES]
        return [self._as_named(change) for change in gravest]

    def _as_named(self, change: Change) -> Change:
        is_to_an_error = self._is_of_errors and change.risk == "high"
        return change._replace(kind="changed_error_shape") if is_to_an_error else change

    def _of_another_shape(self, body: Json) -> Iterator[Change]:
        """Where answers of several shapes have made every field optional, none would be missed."""
        known = self._fields.get(ROOT, [])
        if not (known and isinstance(body, dict) and body) or ROOT + ENTRIES in self._expected:
            return
        is_foreign = not any(field_of(ROOT, key) in self._expected for key in body)
        if is_foreign and all(self._expected[place].optional for place in known):
            message = "The body has none of its former fields."
            yield Change("removed_field", "high", ROOT, message, ", ".join(known), "none of those")

    def _at(self, place: str, value: Json) -> Iterator[Change]:
        expected, kind = self._expected.get(place), type_of(value)
        if expected is None or kind is None or expected.type == ANY:
            return
        if kind == "null":
            if not expected.nullable:
                message = f"{_subject(place)} is null, which it never was."
                yield Change("new_null", "high", place, message, expected.in_words, "null", "null")
        elif not expected.type:
            message = f"{_subject(place)} was always null, and now has a value."
            yield Change("added_field", "low", place, message, "null", kind)
        elif kind not in expected.types:
            message = f"{_subject(place)} changed from {expected.type} to {kind}."
            yield Change("changed_type", "high", place, message, expected.in_words, kind, kind)
        elif kind == "object":
            yield from self._in_object(place, value, expected)
        elif kind == "array":
            for item in value:
                yield from self._at(place + ITEMS, item)
        elif kind == "string" and expected.values:
            yield from _of_an_enum(place, value, expected)

    def _in_object(self, place: str, members: dict[str, Json], expected: Expectation) -> Iterator[Change]:
        fields = self._fields.get(place, [])
        is_map = not fields and place + ENTRIES in self._expected
        present = set()
        for key, value in members.items():
            present.add(below := field_of(place, key))
            if below in self._expected:
                yield from self._at(below, value)
            elif is_map or is_data_key(key):
                yield from self._at(place + ENTRIES, value)
            elif not expected.open:
                yield Change("added_field", "low", below, f"{below} is new.", "absent", type_of(value) or ANY)

        for below in fields:
            if below not in present and not (former := self._expected[below]).optional:
                yield Change("removed_field", "high", below, f"{below} is gone.", former.in_words, "absent")


def _of_an_enum(place: str, text: str, expected: Expectation) -> Iterator[Change]:
    if text and text not in expected.values and MASK not in text:
        shown = f'"{text}"' if is_candidate(text, "category") else _FREE_TEXT
        message = f"{_subject(place)} has a new value, {shown}."
        yield Change("new_enum_value", "medium", place, message, ", ".join(expected.values), shown, shown)


def _subject(place: str) -> str:
    return "The body" if place == ROOT else place
