"""A request's schema in the few keywords that every MCP client takes: no reference, no union, one type.

What cannot be said that way is left unsaid, so it may allow more than the document does.
"""

import json
import math
from itertools import islice

from sendoff.model.exact_json import Json
from sendoff.model.wording import shortened
from sendoff.openapi.dialect import Schema
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.references import References, reference_in
from sendoff.openapi.schemas import choices_of, flattened, is_file, type_of

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}
_BOUNDS = {
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "string": ("minLength", "maxLength"),
    "array": ("minItems", "maxItems"),
}
_COMPOSING = ("allOf", "oneOf", "anyOf")
_DEEPEST = 5
_MOST_BYTES = 6_000
_MOST_CHOICES = 60
_MOST_SHAPES = 200
_LONGEST_REMARK = 200


class Portable:
    """Serves one document, whose schemas share most of their parts."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._shapes_by_reference: dict[str, list[Schema]] = {}
        self._made: dict[tuple[str, int], Schema] = {}

    def of(self, written: Json) -> Schema:
        """As many objects deep as fit in a tool's share of a model's context, and at least one."""
        schema = self._plain(written, depth=1)
        for depth in range(2, _DEEPEST + 1):
            deeper = self._plain(written, depth)
            if deeper == schema or len(json.dumps(deeper)) > _MOST_BYTES:
                break
            schema = deeper
        return schema

    def _plain(self, written: Json, depth: int) -> Schema:
        reference = reference_in(written)
        if reference is None or len(written) > 1:
            return self._united(self._shapes(written), depth)
        if (reference, depth) not in self._made:
            self._made[reference, depth] = self._united(self._shapes(written), depth)
        return self._made[reference, depth]

    def _shapes(self, written: Json) -> list[Schema]:
        """Each way to satisfy it, flattened."""
        if reference := reference_in(written):
            if reference not in self._shapes_by_reference:
                self._shapes_by_reference[reference] = [{}]  # for a child, which names its parent again
                target = self._references.follow({"$ref": reference})
                self._shapes_by_reference[reference] = self._shapes(target)
            beside = {key: value for key, value in written.items() if key != "$ref"}
            return [shape | beside for shape in self._shapes_by_reference[reference]]

        schema = mapping(written)
        factors = [self._shapes(part) for part in sequence(schema.get("allOf"))]
        if choices := choices_of(schema):
            each = (shape for choice in choices for shape in self._shapes(choice))
            factors.append([shape for shape in each if type_of(shape) != "null"] or [{}])

        shapes = [{key: value for key, value in schema.items() if key not in _COMPOSING}]
        for factor in factors:
            pairs = islice(([part, shape] for shape in shapes for part in factor), _MOST_SHAPES)
            shapes = [flattened({"allOf": pair}, self._references) for pair in pairs]
        return shapes

    def _united(self, shapes: list[Schema], depth: int) -> Schema:
        """All the shapes of the first one's type. The others are named in its description."""
        kinds = list(dict.fromkeys(filter(None, map(_kind_of, shapes))))
        kind = kinds[0] if kinds else "string"
        alike = [shape for shape in shapes if _kind_of(shape) == kind] or shapes

        schema: Schema = {"type": kind}
        if remark := _remark(alike[0], kinds):
            schema["description"] = remark
        schema |= _choices(alike, kind) | _bounds(alike, kind)
        if kind == "array":
            items = {"anyOf": [shape.get("items") for shape in alike]}
            schema["items"] = self._item(alike[0].get("items") if len(alike) == 1 else items, depth)
        elif kind == "object" and depth > 0:
            schema |= self._fields(alike, depth - 1)
        return schema

    def _item(self, written: Json, depth: int) -> Schema:
        """A list costs no depth, unless it is in a list, which could go on for ever."""
        if not any(_kind_of(shape) == "array" for shape in self._shapes(written)):
            return self._plain(written, depth)
        return (
            self._plain(written, depth - 1) if depth > 0 else {"type": "array", "items": {"type": "string"}}
        )

    def _fields(self, shapes: list[Schema], depth: int) -> Schema:
        written: dict[str, list[Json]] = {}
        for shape in shapes:
            for name, field in mapping(shape.get("properties")).items():
                if self._can_be_given(field):
                    written.setdefault(name, []).append(field)

        properties = {
            name: self._plain(fields[0] if len(fields) == 1 else {"anyOf": fields}, depth)
            for name, fields in written.items()
        }
        required = [
            name for name in properties if all(name in sequence(shape.get("required")) for shape in shapes)
        ]
        others = mapping(shapes[0].get("additionalProperties"))
        found = {
            "properties": properties,
            "required": required,
            "additionalProperties": others and len(shapes) == 1 and self._plain(others, depth),
        }
        return {key: value for key, value in found.items() if value}

    def _can_be_given(self, field: Json) -> bool:
        shape = self._shapes(field)[0]
        holds_files = is_file(shape) or is_file(self._references.follow(shape.get("items")))
        return not (holds_files or shape.get("readOnly") is True)


def _listed(shape: Schema) -> list[Json]:
    values = sequence(shape.get("enum")) or [shape.get("const")]
    return [value for value in values if value is not None]


def _kind_of_value(value: Json) -> str:
    return next((kind for known, kind in _TYPES.items() if isinstance(value, known)), "")


def _kind_of(shape: Schema) -> str:
    if (declared := type_of(shape)) in _TYPES.values():
        return declared
    return _kind_of_value(next(iter(_listed(shape)), shape.get("example")))


def _remark(shape: Schema, kinds: list[str]) -> str:
    parts = (
        shortened(" ".join(text(shape.get("description")).split()), _LONGEST_REMARK),
        kinds[:1] == ["string"] and shape.get("format") and f"Format: {text(shape['format'])}.",
        kinds[1:] and f"It may also be of the type {' or '.join(kinds[1:])}.",
        not kinds and "Any JSON value.",
    )
    return " ".join(part for part in parts if isinstance(part, str) and part)


def _choices(shapes: list[Schema], kind: str) -> Schema:
    if kind not in ("string", "integer") or not all(map(_listed, shapes)):
        return {}
    values = [value for shape in shapes for value in _listed(shape)]
    if kind == "string":  # YAML reads an unquoted choice such as 1 as a number
        values = list(map(text, values))
    fitting = list(dict.fromkeys(value for value in values if _kind_of_value(value) == kind))
    return {"enum": fitting} if 0 < len(fitting) <= _MOST_CHOICES else {}


def _bounds(shapes: list[Schema], kind: str) -> Schema:
    """Each is the widest that any of the shapes has."""
    found: Schema = {}
    is_count = kind in ("string", "array")
    for keyword, widest in zip(_BOUNDS.get(kind, ()), (min, max), strict=False):
        bounds: list[Json] = [shape.get(keyword) for shape in shapes]
        if all(_is_count(bound) if is_count else _is_number(bound) for bound in bounds):
            found[keyword] = bound if isinstance(bound := widest(bounds), int) else float(bound)
    return found


def _is_count(value: Json) -> bool:
    return type(value) is int and value >= 0


def _is_number(value: Json) -> bool:
    return type(value) is int or (isinstance(value, float) and math.isfinite(value))
