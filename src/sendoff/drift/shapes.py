"""The shape of many bodies: at each place, how often there was a value, and of which types."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from sendoff.drift import enums
from sendoff.drift.identifiers import is_data_key
from sendoff.drift.places import ENTRIES, ITEMS, ROOT, field_of, type_of
from sendoff.model.drift import ANY, Expectation
from sendoff.model.exact_json import Json
from sendoff.safety.redaction import MASK

DEEPEST = 20

_RESPONSES_TO_REQUIRE = 5
_RESPONSES_TO_BE_USUAL = 10
_USUAL_SHARE = 2 / 3
_FEWEST_KEYS_OF_A_MAP = 12
_FEWEST_RECORDS_OF_A_MAP = 4
_MOST_FIELDS = 200


@dataclass(slots=True)
class Shape:
    count: int = 0
    objects: int = 0
    responses: int = 0
    """How many had an object here. A hundred items of one list are less evidence than a hundred lists."""

    last_response: int = 0
    appearances: int = 0
    """How many responses had anything here."""

    last_appearance: int = 0
    types: set[str] = field(default_factory=set)
    texts: dict[str, int] | None = field(default_factory=dict)
    """How often each was seen, until one of them rules an enum out."""

    promise: enums.Promise = "unknown"
    fields: dict[str, "Shape"] = field(default_factory=dict)
    items: "Shape | None" = None
    entries: "Shape | None" = None
    """The values under keys that are data."""

    is_map: bool = False
    """All its keys are data, however they look."""

    is_open: bool = False
    """It takes no more places below it."""

    def learn(self, body: Json, most_places: int) -> None:
        self._add(body, self.count + 1, "", 0)
        self.tidy(most_places)

    def absorb(self, other: "Shape") -> None:
        self.count += other.count
        self.objects += other.objects
        self.responses += other.responses
        self.appearances += other.appearances
        self.last_response = self.last_appearance = 0
        self.types |= other.types
        self.is_map |= other.is_map
        self.is_open |= other.is_open
        self._count_texts(other.texts)
        for key, shape in other.fields.items():
            self.fields[key] = _joined(self.fields.get(key), shape)
        if other.items:
            self.items = _joined(self.items, other.items)
        if other.entries:
            self.entries = _joined(self.entries, other.entries)

    def tidy(self, most_places: int) -> None:
        """Fold what has turned out to be a map, and keep the places that are nearest to the root."""
        room, waiting = most_places - 1, deque([self])
        while waiting:
            shape = waiting.popleft()
            if shape.fields and (shape.is_map or shape._looks_like_a_map()):
                shape._fold()
            shape._keep_at_most(room)
            children = [*shape.fields.values(), *filter(None, (shape.entries, shape.items))]
            room -= len(children)
            waiting += children

    def places(self, own: str = ROOT) -> set[str]:
        return {own}.union(*(shape.places(below) for below, shape in self._children(own)))

    def expectations(self) -> dict[str, Expectation]:
        enough = min(_RESPONSES_TO_REQUIRE, (self.count + 1) // 2)
        return dict(self._expectations(ROOT, enough))

    def _add(self, value: Json, response: int, key: str, depth: int) -> None:
        self.count += 1
        self.appearances += response != self.last_appearance
        self.last_appearance = response
        if kind := type_of(value):
            self.types.add(kind)
        if kind == "string" and self.texts is not None and value and MASK not in value:
            self._count_texts({value: 1} if enums.is_candidate(value, self.promise) else None)
        if kind not in ("object", "array"):
            return

        self.is_open |= depth >= DEEPEST
        if kind == "object":
            self.objects += 1
            self.responses += response != self.last_response
            self.last_response = response
            for name, member in value.items():
                if shape := self._shape_for(name, key):
                    shape._add(member, response, name, depth + 1)
        elif value and (self.items or not self.is_open):
            self.items = self.items or Shape(promise=self.promise)
            for item in value:
                self.items._add(item, response, key, depth + 1)

    def _shape_for(self, name: str, own_key: str) -> "Shape | None":
        if name in self.fields:
            return self.fields[name]
        if self.is_open and not self.entries:
            return None
        if self.is_map or is_data_key(name):
            self.entries = self.entries or Shape(promise=self.promise)
            return self.entries
        if self.is_open:
            return None
        return self.fields.setdefault(name, Shape(promise=enums.promise_of(name, own_key)))

    def _count_texts(self, more: dict[str, int] | None) -> None:
        if self.texts is None or more is None or len(self.texts.keys() | more) > enums.MOST_VALUES:
            self.texts = None
            return
        for text, count in more.items():
            self.texts[text] = self.texts.get(text, 0) + count

    def _looks_like_a_map(self) -> bool:
        """Its values are all alike, and its keys come and go or are too many to be names."""
        shapes = self.fields.values()
        if len(shapes) < (_FEWEST_RECORDS_OF_A_MAP if self._holds_records() else _FEWEST_KEYS_OF_A_MAP):
            return False
        do_keys_vary = len(shapes) > _MOST_FIELDS or all(2 * it.count <= self.objects for it in shapes)
        return do_keys_vary and len({kind for it in shapes for kind in it.types} - {"null"}) == 1

    def _holds_records(self) -> bool:
        """Whether each of its values is an object, and all have the same fields."""
        first = next(iter(self.fields.values())).fields.keys()
        return bool(first) and all(it.fields.keys() == first for it in self.fields.values())

    def _fold(self) -> None:
        self.entries = self.entries or Shape(promise=self.promise)
        for shape in self.fields.values():
            self.entries.absorb(shape)
        self.entries.texts = None
        self.fields, self.is_map = {}, True

    def _keep_at_most(self, room: int) -> None:
        unnamed = bool(self.items) + bool(self.entries)
        if len(self.fields) + unnamed > room:
            self.is_open = True
            self.fields = dict(list(self.fields.items())[: max(room - unnamed, 0)])
            if unnamed > room:
                self.items = self.entries = None

    def _children(self, place: str) -> Iterator[tuple[str, "Shape"]]:
        yield from ((field_of(place, key), self.fields[key]) for key in sorted(self.fields))
        if self.entries:
            yield place + ENTRIES, self.entries
        if self.items:
            yield place + ITEMS, self.items

    def _expectations(
        self, place: str, enough: int, *, is_optional: bool = False, is_usual: bool = False
    ) -> Iterator[tuple[str, Expectation]]:
        """A field is required if it was always there, in `enough` responses."""
        types = sorted(self.types - {"null"})
        own = Expectation(
            type=" or ".join(types) if self.types else ANY,
            nullable="null" in self.types,
            optional=is_optional,
            usual=is_usual,
            values=enums.enum_of(self.texts or {}, self.promise),
            open=self.is_open,
        )
        yield place, own
        for below, shape in self._children(place):
            is_field = shape is not self.items and shape is not self.entries
            may_lack = is_field and (shape.count < self.objects or self.responses < enough)
            is_frequent = shape.appearances >= max(_RESPONSES_TO_BE_USUAL, _USUAL_SHARE * self.responses)
            yield from shape._expectations(
                below, enough, is_optional=may_lack, is_usual=may_lack and is_frequent
            )


def _joined(known: Shape | None, other: Shape) -> Shape:
    joined = known or Shape(promise=other.promise)
    joined.absorb(other)
    return joined
