"""How two schemas differ, all the way down.

Each pair of shapes is compared once, however many endpoints share it. The pairs form a graph, with cycles
if the schemas do, and a body's changes are read off it.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, zip_longest

from sendoff.model.exact_json import Json
from sendoff.openapi.dialect import NOT_SENT_IN, Direction
from sendoff.openapi.diffing import keywords
from sendoff.openapi.diffing.choices import label_of, overlap, paired
from sendoff.openapi.diffing.composition import Shapes
from sendoff.openapi.diffing.rules import Difference, of_presence
from sendoff.openapi.diffing.shapes import Shape, canonical
from sendoff.openapi.references import nodes_in, reference_in

_MOST_PLACES = 5
"""Of one pair in one body. The paths through schemas that refer to each other are too many to list."""

_PROSE = ("description", "title", "example", "examples")


@dataclass(eq=False)
class _Pair:
    old: Shape
    new: Shape
    differences: list[Difference] = field(default_factory=list)
    inner: list[tuple[str, "_Pair"]] = field(default_factory=list)
    outer: list["_Pair"] = field(default_factory=list)
    leads_to_a_change: bool = False


class SchemaComparison:
    def __init__(self, old: Shapes, new: Shapes, message: Direction, *, is_sent: bool, is_text: bool) -> None:
        """A client sends the message if it `is_sent`, and its values are untyped if it `is_text`."""
        self._old, self._new = old, new
        self._hidden = NOT_SENT_IN[message]
        self._is_sent = is_sent
        self._is_text = is_text
        self._pairs: dict[tuple[Shape, Shape], _Pair] = {}
        self._waiting: list[_Pair] = []

    def between(self, old: Shape, new: Shape) -> Iterator[Difference]:
        root = self._pair(old, new)
        self._explore()

        visits = Counter[_Pair]()
        waiting: list[tuple[str, tuple[_Pair, ...]]] = [("", (root,))]
        for path, trail in waiting:
            yield from (it._replace(step=path + it.step) for it in trail[-1].differences)
            for step, pair in trail[-1].inner:
                if pair.leads_to_a_change and visits[pair] < _MOST_PLACES and pair not in trail:
                    visits[pair] += 1
                    waiting.append((path + step, (*trail, pair)))

    def _pair(self, old: Shape, new: Shape) -> _Pair:
        if (old, new) not in self._pairs:
            self._pairs[old, new] = _Pair(old, new)
            self._waiting.append(self._pairs[old, new])
        return self._pairs[old, new]

    def _explore(self) -> None:
        changed = []
        while self._waiting:
            pair = self._waiting.pop()
            pair.differences = list(self._compare(pair))
            if pair.differences or any(inner.leads_to_a_change for _, inner in pair.inner):
                changed.append(pair)

        for pair in changed:
            if not pair.leads_to_a_change:
                pair.leads_to_a_change = True
                changed += pair.outer

    def _link(self, pair: _Pair, step: str, old: Shape, new: Shape) -> None:
        inner = self._pair(old, new)
        pair.inner.append((step, inner))
        inner.outer.append(pair)

    def _compare(self, pair: _Pair) -> Iterator[Difference]:
        old, new = pair.old, pair.new
        if old.is_unknown or new.is_unknown:
            return
        yield from keywords.of_null(old, new)
        yield from keywords.of_discriminator(old, new)
        if old.choices or new.choices:
            yield from self._choices(pair)
            return

        if retyped := keywords.of_type(old, new, is_text=self._is_text):
            yield retyped
        if overlap(old, new) or (retyped and retyped.rule != "type-changed"):
            yield from keywords.of_keywords(old, new)
            yield from self._conditions(old, new)
            yield from self._properties(pair)
            yield from self._subtypes(pair)
            for step in old.inner | new.inner:
                if step != ".*" or not (old.is_closed or new.is_closed):
                    before, after = old.inner.get(step, ()), new.inner.get(step, ())
                    self._link(pair, step, self._old.of(before), self._new.of(after))

    def _properties(self, pair: _Pair) -> Iterator[Difference]:
        old, new = self._members(pair.old, self._old), self._members(pair.new, self._new)
        for name in old | new:
            found = self._presence(pair, name, was_there=name in old, is_there=name in new)
            yield from (it._replace(step=f".{name}") for it in found)
            if name in old and name in new:
                self._link(pair, f".{name}", old[name], new[name])
        if self._hidden == "readOnly":
            yield from self._echoes(pair, new)

    def _presence(self, pair: _Pair, name: str, *, was_there: bool, is_there: bool) -> list[Difference]:
        """A property that is marked as going only the other way is not there."""
        old, new = pair.old, pair.new
        if not is_there and name in new.properties:
            return [Difference("marked-one-way", f"is now {self._hidden}")]
        if not is_there and new.is_closed and self._is_sent:
            return [Difference("refused", "was removed, and no other property is allowed")]
        if not was_there and name in new.required:
            if name in old.properties:
                message = f"is required, and no longer {self._hidden}"
                return [Difference("required-unmarked-one-way", message)]
            if new.properties and name not in new.properties and not new.inner:  # as a rule, a leftover
                return [Difference("undescribed-required", "is now listed as required, but is no property")]

        was_required = name in old.required if was_there else None
        return of_presence(was_required, name in new.required if is_there else None)

    def _echoes(self, pair: _Pair, sent: dict[str, Shape]) -> Iterator[Difference]:
        """Clients send back what they have read, and some servers validate all of it."""
        for name in (it for it in pair.old.properties if it in pair.new.properties and it not in sent):
            before, after = self._old.of(pair.old.properties[name]), self._new.of(pair.new.properties[name])
            for pattern in sorted(after.patterns - before.patterns):
                message = f"now has the pattern {pattern}, which a value that is sent back may not fit"
                yield Difference("read-only-pattern-added", message, pattern, f".{name}")

    def _subtypes(self, pair: _Pair) -> Iterator[Difference]:
        """A parent with a discriminator stands for its children, also without a list of choices."""
        old, new = pair.old.subtypes, pair.new.subtypes
        for value in old | new if pair.old.discriminator and pair.new.discriminator else ():
            if value not in new:
                yield Difference("choice-removed", f"may no longer be {value}", value)
            elif value not in old:
                yield Difference("choice-added", f"may now be {value}", value)
            else:
                before, after = self._old.of(({"$ref": old[value]},)), self._new.of(({"$ref": new[value]},))
                self._link(pair, f"<{value}>", before, after)

    def _members(self, shape: Shape, shapes: Shapes) -> dict[str, Shape]:
        names = (*shape.properties, *sorted(shape.required))
        members = {name: shapes.of(shape.properties.get(name, ())) for name in names}
        return {name: it for name, it in members.items() if self._hidden not in it.flags}

    def _choices(self, pair: _Pair) -> Iterator[Difference]:
        if _may_fit_twice(pair.old, pair.new):
            message = "must now fit exactly one choice, and may fit several"
            yield Difference("choices-may-overlap", message)

        groups = (it.choices or (it.by_type,) for it in (pair.old, pair.new))
        for old, new in zip_longest(*groups):
            if old is None:
                yield Difference("condition-added", "must now fit one more list of choices", "choices")
            elif new is None:
                yield Difference("condition-removed", "has one list of choices fewer to fit", "choices")
            else:
                yield from self._one_list_of_choices(pair, old, new)

    def _one_list_of_choices(
        self, pair: _Pair, old: tuple[Shape, ...], new: tuple[Shape, ...]
    ) -> Iterator[Difference]:
        pairs, removed, added = paired(old, new, partial(_traits, self._old), partial(_traits, self._new))

        # Whatever the sender may now choose has to suit the one schema that the receiver knows.
        if self._is_sent and not pair.new.choices:
            pairs += ((before, after) for before in removed for after in new if overlap(before, after))
        if not self._is_sent and not pair.old.choices:
            pairs += ((before, after) for after in added for before in old if overlap(before, after))

        for before, after in pairs:
            self._link(pair, f"<{label_of(before if pair.old.choices else after)}>", before, after)
        linked = {shape for both in pairs for shape in both}
        for label in (label_of(it) for it in removed if it not in linked):
            yield Difference("choice-removed", f"may no longer be {label}", label)
        for label in (label_of(it) for it in added if it not in linked):
            yield Difference("choice-added", f"may now be {label}", label)

    def _conditions(self, old: Shape, new: Shape) -> Iterator[Difference]:
        """Which way `not` or `if` moved cannot be told in general."""
        for key in old.conditions | new.conditions:
            if key not in old.conditions:
                yield Difference("condition-added", f"now has the condition {key}", key)
            elif key not in new.conditions:
                yield Difference("condition-removed", f"no longer has the condition {key}", key)
            elif _meaning(self._old, old.conditions[key]) != _meaning(self._new, new.conditions[key]):
                yield Difference("condition-changed", f"changed its condition {key}", key)


def _may_fit_twice(old: Shape, new: Shape) -> bool:
    """Whether one schema became a `oneOf` whose choices neither types nor a discriminator tell apart."""
    if old.choices or not new.is_exclusive or new.discriminator:
        return False
    return any(overlap(first, second) for first, second in combinations(new.choices[0], 2))


def _traits(shapes: Shapes, choice: Shape) -> frozenset[object]:
    """What a choice is recognised by. Its properties' fixed values count, as a discriminator's do."""
    members = {name: shapes.of(parts) for name, parts in (choice.properties | choice.inner).items()}
    return frozenset((
        (choice.types, choice.format, choice.patterns, *choice.bounds.items()),
        *(choice.values or ()),
        *members,
        *(("required", name) for name in choice.required),
        *((name, it.types, *sorted(it.values or ()), *sorted(it.properties)) for name, it in members.items()),
    ))  # fmt: skip


def _meaning(shapes: Shapes, condition: Json) -> list[str]:
    """Its text and that of all it refers to, without the prose."""
    found, seen = [condition], set()
    for schema in found:
        for reference in filter(None, map(reference_in, nodes_in(schema))):
            if reference not in seen:
                seen.add(reference)
                found.append(shapes.target(reference))
    return [canonical(_without_prose(it)) for it in found]


def _without_prose(schema: Json) -> Json:
    if isinstance(schema, dict):
        kept = (it for it in schema.items() if it[0] not in _PROSE or isinstance(it[1], dict))
        return {key: _without_prose(value) for key, value in kept}
    return list(map(_without_prose, schema)) if isinstance(schema, list) else schema
