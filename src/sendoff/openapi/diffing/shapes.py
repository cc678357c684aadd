"""What a schema allows, in one form however it was written: by reference, in parts, or for any version."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal
from functools import cached_property, partial
from typing import NamedTuple

from sendoff.model import exact_json
from sendoff.model.exact_json import Json, decimal_of
from sendoff.openapi.loose import mapping, one_or_more, sequence, text
from sendoff.openapi.schemas import type_of, type_of_value

LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties", "minContains")
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties", "maxContains")

_EXCLUSIVE = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
_BOUND_KEYS = {*LOWER_BOUNDS, *UPPER_BOUNDS, *_EXCLUSIVE.values()}
_CONDITIONS = (
    "not", "if", "then", "else", "contains", "propertyNames", "dependentRequired", "dependentSchemas",
    "unevaluatedItems", "contentEncoding", "contentMediaType", "contentSchema",
)  # fmt: skip
LENIENT = Context(traps=[])  # a bound such as 1e9999999 must not raise

Parts = tuple[Json, ...]
"""Schemas that all apply."""


class Bound(NamedTuple):
    value: Decimal
    is_exclusive: bool = False

    def strictness(self, keyword: str) -> tuple[Decimal, bool]:
        return self.value if keyword in LOWER_BOUNDS else self.value.copy_negate(), self.is_exclusive

    def __str__(self) -> str:
        return f"{self.value} (exclusive)" if self.is_exclusive else str(self.value)


@dataclass(eq=False)
class Shape:
    """The schemas inside it stay as written, since they may lead back to it."""

    name: str = ""
    is_unknown: bool = False
    """A reference in it leads nowhere."""

    types: frozenset[str] | None = None
    """None allows any. It never has null, and has integer wherever it has number."""

    is_nullable: bool = False
    values: dict[str, Json] | None = None
    """Of `enum` or `const`, by `canonical`."""

    known_values: frozenset[str] = frozenset()
    """Of `x-extensible-enum`, a list that clients expect to grow."""

    format: str = ""
    patterns: frozenset[str] = frozenset()
    bounds: dict[str, Bound] = field(default_factory=dict)
    multiple_of: Decimal | None = None
    default: str | None = None
    flags: frozenset[str] = frozenset()
    properties: dict[str, Parts] = field(default_factory=dict)
    required: frozenset[str] = frozenset()
    is_closed: bool = False
    inner: dict[str, Parts] = field(default_factory=dict)
    """For items, and for properties that have no name of their own. A key is the step to them."""

    conditions: dict[str, Json] = field(default_factory=dict)
    discriminator: str = ""
    subtypes: dict[str, str] = field(default_factory=dict)
    """The reference that each value of its discriminator stands for."""

    part_names: tuple[str, ...] = ()
    """The members of its `allOf`."""

    choices: tuple[tuple["Shape", ...], ...] = ()
    """For each `oneOf` or `anyOf`, what the whole is with each member."""

    is_exclusive: bool = False
    """A value has to fit exactly one of its choices."""

    def is_only(self, kind: str) -> bool:
        return self.types == frozenset([kind])

    @cached_property
    def by_type(self) -> tuple["Shape", ...]:
        """As a list of choices, to set against one."""
        kinds = shown_types(self.types) if self.types else [""]
        return tuple(
            replace(self, types=_with_integer([it]) if it else self.types, is_nullable=False) for it in kinds
        )


def shape_of(nodes: Sequence[dict[str, Json]]) -> Shape:
    """The keywords that stand in the nodes themselves, all of which apply."""
    shape = Shape()
    for node in nodes:
        _take_types(shape, node)
        _take_scalars(shape, node)
        _take_members(shape, node)
        if not _BOUND_KEYS.isdisjoint(node):
            _take_bounds(shape, node)

    if shape.types is None:
        shape.types = _implied_types(shape, nodes)
    if shape.is_only("integer"):  # "above 0" is "from 1"
        for keyword, step in (("minimum", 1), ("maximum", -1)):
            bound = shape.bounds.get(keyword)
            if bound and bound.is_exclusive and bound.value == bound.value.to_integral_value():
                shape.bounds[keyword] = Bound(LENIENT.add(bound.value, step))
    return shape


def shown_types(types: frozenset[str]) -> list[str]:
    return sorted(types - {"integer"} if "number" in types else types)


def canonical(value: Json) -> str:
    """The same text for values that JSON takes as equal."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{canonical(key)}:{canonical(value[key])}" for key in sorted(value)) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(canonical, value)) + "]"
    return exact_json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def _with_integer(types: Iterable[str]) -> frozenset[str]:
    kinds = frozenset(types)
    return kinds | {"integer"} if "number" in kinds else kinds


def _implied_types(shape: Shape, nodes: Sequence[dict[str, Json]]) -> frozenset[str] | None:
    if shape.values is not None:
        return _with_integer(map(type_of_value, shape.values.values()))
    return frozenset(filter(None, map(type_of, nodes))) or None


def _take_types(shape: Shape, node: dict[str, Json]) -> None:
    declared = {"null" if it is None else text(it) for it in one_or_more(node.get("type"))}
    if "file" in declared:  # of 2.0
        declared, shape.format = {"string"}, "binary"
    if declared:
        types = _with_integer(declared - {"null"})
        is_null_so_far = shape.types is None or shape.is_nullable
        shape.is_nullable = "null" in declared and is_null_so_far
        shape.types = types if shape.types is None else shape.types & types

    listed = [node["const"]] if "const" in node else node.get("enum")
    if isinstance(listed, list) and listed:
        shape.is_nullable |= None in listed and not declared
        is_text = declared - {"null"} == {"string"}  # YAML reads an unquoted choice such as 1 as a number
        given = (text(it) if is_text else it for it in listed if it is not None)
        values = {canonical(it): it for it in given}
        shape.values = {key: it for key, it in values.items() if shape.values is None or key in shape.values}


def _take_scalars(shape: Shape, node: dict[str, Json]) -> None:
    shape.format = shape.format or text(node.get("format"))
    shape.multiple_of = shape.multiple_of or decimal_of(node.get("multipleOf")) or None
    shape.discriminator = shape.discriminator or text(
        mapping(node.get("discriminator")).get("propertyName", node.get("discriminator"))
    )
    if (pattern := text(node.get("pattern"))) not in ("", ".*", "^.*$"):
        shape.patterns |= {pattern}
    if shape.default is None and node.get("default") is not None:
        shape.default = canonical(node["default"])
    shape.known_values |= set(map(canonical, sequence(node.get("x-extensible-enum"))))
    shape.is_exclusive |= "oneOf" in node
    shape.flags |= {key for key, value in node.items() if value is True}
    shape.conditions |= {key: node[key] for key in _CONDITIONS if key in node}


def _take_members(shape: Shape, node: dict[str, Json]) -> None:
    for name, schema in mapping(node.get("properties")).items():
        shape.properties[name] = (*shape.properties.get(name, ()), schema)
    shape.required |= set(map(text, sequence(node.get("required"))))

    others = node.get("additionalProperties", node.get("unevaluatedProperties"))
    shape.is_closed |= others is False
    positions = sequence(node.get("prefixItems")) or sequence(node.get("items"))
    inner = {
        ".*": others or None,
        "[*]": node.get("items"),
        **{f"[{index}]": it for index, it in enumerate(positions)},
        **{f"./{pattern}/": it for pattern, it in mapping(node.get("patternProperties")).items()},
    }
    for step, schema in inner.items():
        if isinstance(schema, dict) or schema is False:
            shape.inner[step] = (*shape.inner.get(step, ()), schema)


def _take_bounds(shape: Shape, node: dict[str, Json]) -> None:
    for keyword in (*LOWER_BOUNDS, *UPPER_BOUNDS):
        exclusive = node.get(_EXCLUSIVE.get(keyword, ""))  # a flag up to 3.0, and then a number
        stated = ((decimal_of(node.get(keyword)), exclusive is True), (decimal_of(exclusive), True))
        found = [Bound(value, is_exclusive) for value, is_exclusive in stated if value is not None]
        if keyword in ("minLength", "minItems", "minProperties"):
            found = [it for it in found if it.value > 0]
        if keyword in shape.bounds:
            found.append(shape.bounds[keyword])
        if found:
            shape.bounds[keyword] = max(found, key=partial(Bound.strictness, keyword=keyword))
