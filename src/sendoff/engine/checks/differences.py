"""How a JSON value differs from a saved one, in its shape or in its values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sendoff.engine.checks.assertion import show
from sendoff.engine.checks.value import is_expected, type_of
from sendoff.model import jsonpath
from sendoff.model.exact_json import Json, Location
from sendoff.model.wording import counted
from sendoff.safety.redaction import MASK

IGNORED = object()


class Difference(NamedTuple):
    location: Location
    what: str
    rests_on_mask: bool = False

    def __str__(self) -> str:
        steps = (f".{key}" if str(key).isidentifier() else f"[{show(key)}]" for key in self.location)
        return f"${''.join(steps)} {self.what}"


def ignoring(paths: Iterable[str], document: Json) -> Json:
    """A copy with `IGNORED` in each place that a path matches."""
    places = {match.location for path in paths for match in jsonpath.find(path, document)}

    def copy(value: Json, location: Location) -> Json:
        if location in places:
            return IGNORED
        if isinstance(value, dict):
            return {key: copy(item, (*location, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [copy(item, (*location, index)) for index, item in enumerate(value)]
        return value

    return copy(document, ()) if places else document


@dataclass(frozen=True)
class Comparison:
    of_values: bool
    has_masks: bool

    def differences(self, actual: Json, saved: Json, at: Location = ()) -> Iterator[Difference]:
        if actual is IGNORED or saved is IGNORED:
            return
        if self._is_masked(actual) or self._is_masked(saved):
            yield Difference(at, "is masked", rests_on_mask=True)
        elif isinstance(actual, dict) and isinstance(saved, dict):
            yield from self._of_objects(actual, saved, at)
        elif isinstance(actual, list) and isinstance(saved, list):
            yield from (self._item_by_item if self.of_values else self._of_item_shapes)(actual, saved, at)
        elif self.of_values and not isinstance(actual, dict | list) and not isinstance(saved, dict | list):
            if not is_expected(actual, saved):
                yield Difference(at, f"is {show(actual)}, not {show(saved)}")
        elif type_of(actual) != type_of(saved):
            yield Difference(at, f"has the type {type_of(actual)}, not {type_of(saved)}")

    def _is_masked(self, value: Json) -> bool:
        if not self.has_masks or not isinstance(value, str):
            return False
        return MASK in value if self.of_values else value == MASK  # a whole mask may stand for a number

    def _of_objects(self, actual: Json, saved: Json, at: Location) -> Iterator[Difference]:
        for key, value in (saved | actual).items():
            if key in actual and key in saved:
                yield from self.differences(actual[key], saved[key], (*at, key))
            elif value is not IGNORED:
                what = "is new" if key in actual else "is missing"
                yield Difference((*at, key), what, self.has_masks and MASK in key)
        if self.has_masks and any(MASK in key for key in actual.keys() & saved.keys()):
            yield Difference(at, "has a masked key", rests_on_mask=True)

    def _item_by_item(self, actual: list[Json], saved: list[Json], at: Location) -> Iterator[Difference]:
        surplus = actual[len(saved) :] + saved[len(actual) :]
        if any(item is not IGNORED for item in surplus):
            yield Difference(at, f"has {counted(len(actual), 'item')}, not {len(saved)}")
        for index, (item, saved_item) in enumerate(zip(actual, saved, strict=False)):
            yield from self.differences(item, saved_item, (*at, index))

    def _of_item_shapes(self, actual: list[Json], saved: list[Json], at: Location) -> Iterator[Difference]:
        """Each item must have the shape of some saved item, and is reported against the nearest."""
        samples = [sample for sample in saved if sample is not IGNORED]
        for index, item in enumerate(actual):
            if item is IGNORED or any(not any(self.differences(item, sample)) for sample in samples):
                continue
            attempts = (list(self.differences(item, sample, (*at, index))) for sample in samples)
            unknown = [Difference((*at, index), "has no item in the snapshot to be compared with")]
            yield from min(attempts, key=_certain_count, default=unknown)


def _certain_count(differences: list[Difference]) -> int:
    return sum(not difference.rests_on_mask for difference in differences)
