"""Put a schema's shape together through its references, `allOf`, `oneOf` and `anyOf`."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from sendoff.model.exact_json import Json
from sendoff.openapi.diffing.shapes import Parts, Shape, shape_of
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.references import References, mapped_choices, reference_in
from sendoff.openapi.schemas import choices_of

_Node = dict[str, Json]

_SAY_NOTHING = {"$ref", "description", "summary", "example", "examples"}
_NULLABLE = {"nullable", "x-nullable"}
_NOTHING: _Node = {"type": ["nothing"]}
_UNKNOWN: _Node = {"title": "unknown"}


class _Choice(NamedTuple):
    name: str
    nodes: list[_Node]


class Shapes:
    """Of one document. Schemas that come to the same nodes get the very same shape."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._targets: dict[str, _Node] = {}
        self._made: dict[tuple[int, ...], Shape] = {}

    def of(self, parts: Parts) -> Shape:
        nodes = self._gathered(parts)
        key = tuple(map(id, nodes))
        if key not in self._made:
            self._made[key] = self._composed(nodes)
        return self._made[key]

    def target(self, reference: str) -> _Node:
        """Kept, since following may make a new mapping, and nodes are told apart by identity."""
        if reference not in self._targets:
            found = self._references.follow({"$ref": reference})
            self._targets[reference] = _UNKNOWN if reference in self._references.dangling else found
        return self._targets[reference]

    def _gathered(self, parts: Parts) -> list[_Node]:
        """Every node that applies, the outer before the inner."""
        found: dict[int, _Node] = {}
        waiting = list(parts)
        for written in waiting:
            node = _NOTHING if written is False else written
            if isinstance(node, dict) and id(node) not in found:
                found[id(node)] = node
                if (reference := reference_in(node)) is not None:
                    waiting.append(self.target(reference))
                waiting += sequence(node.get("allOf"))
        return [node for node in found.values() if not node.keys() <= _SAY_NOTHING]

    def _plain(self, nodes: list[_Node], name: str = "") -> Shape:
        shape = shape_of(nodes)
        shape.name = name
        shape.is_unknown = any(node is _UNKNOWN for node in nodes)
        shape.is_nullable |= not _NULLABLE.isdisjoint(shape.flags)
        lists = (sequence(node.get("allOf")) for node in nodes)
        shape.part_names = next((tuple(map(_name_of, it)) for it in lists if len(it) > 1), ())
        return shape

    def _composed(self, nodes: list[_Node]) -> Shape:
        shape = self._plain(nodes)
        shape.subtypes = self._subtypes(nodes) if shape.discriminator else {}
        groups = [
            [self._plain(it.nodes, it.name) for it in self._choices(nodes, members)]
            for members in self._open_groups(nodes, nodes)
        ]
        if not groups:
            return shape

        is_nullable = any(it.is_nullable for it in groups[0])
        choices = tuple(
            tuple(replace(it, is_nullable=False, discriminator="") for it in group if it.types != frozenset())
            for group in groups
        )
        single = _as_one(shape, choices[0]) if len(choices) == 1 else None
        return replace(single or replace(shape, choices=choices), is_nullable=is_nullable)

    def _subtypes(self, nodes: list[_Node]) -> dict[str, str]:
        """A schema that extends it goes by its own name, unless the mapping gives it another."""
        parent = next(node for node in nodes if "discriminator" in node)
        children = self._children.get(id(parent), [])
        if any(self.target(child) is node for child in children for node in nodes):
            return {}
        mapped = mapped_choices(parent)
        members = filter(None, map(reference_in, choices_of(parent)))
        return {
            it.rpartition("/")[2]: it for it in (*members, *children) if it not in mapped.values()
        } | mapped

    @cached_property
    def _children(self) -> dict[int, list[str]]:
        """References to the schemas that extend each one, by its identity."""
        found: dict[int, list[str]] = {}
        for shelf in ("#/components/schemas", "#/definitions"):
            for name, schema in mapping(self._references.target(shelf)).items():
                for parent in filter(None, map(reference_in, sequence(mapping(schema).get("allOf")))):
                    found.setdefault(id(self._references.target(parent)), []).append(f"{shelf}/{name}")
        return found

    def _choices(self, nodes: list[_Node], members: list[Json]) -> list[_Choice]:
        """A member that is itself a list of choices gives those."""
        found = []
        seen: set[tuple[int, ...]] = set()
        waiting = [(nodes, member) for member in members]
        for outer, member in waiting:
            known = set(map(id, outer))
            own = [node for node in self._gathered((member,)) if id(node) not in known]
            if (key := tuple(map(id, own))) in seen:
                continue
            seen.add(key)
            if nested := self._open_groups(own, [*outer, *own]):
                waiting += (([*outer, *own], it) for it in nested[0])
            else:
                found.append(_Choice(_name_of(member), [*outer, *own]))
        return found

    def _open_groups(self, holders: list[_Node], applying: list[_Node]) -> list[list[Json]]:
        """A child names its parent, which offers the child as a choice. That choice is made already."""
        groups = [it for node in holders for key in ("oneOf", "anyOf") if (it := sequence(node.get(key)))]
        known = set(map(id, applying)) if groups else set()
        return [
            members
            for members in groups
            if not any(id(self.target(it)) in known for it in filter(None, map(reference_in, members)))
        ]


def _name_of(member: Json) -> str:
    if reference := reference_in(member):
        return reference.rpartition("/")[2]
    return text(member.get("title")) if isinstance(member, dict) else ""


def _as_one(whole: Shape, choices: tuple[Shape, ...]) -> Shape | None:
    """Choices are often only a way to write null, an enum or a list of types."""
    if len(choices) == 1:
        return choices[0]

    types = frozenset(kind for it in choices for kind in it.types or ())
    if all(it.values is not None for it in choices):
        values = {key: value for it in choices for key, value in (it.values or {}).items()}
        return replace(whole, types=types, values=values)
    if all(it.types and _rules_of(it) == _rules_of(whole) and not it.name for it in choices):
        return replace(whole, types=types)
    return None


def _rules_of(shape: Shape) -> tuple[object, ...]:
    scalars = shape.values, shape.format, shape.patterns, shape.bounds, shape.multiple_of, shape.flags
    return *scalars, shape.properties, shape.required, shape.is_closed, shape.inner, shape.conditions
