"""A document's schema as JSON Schema 2020-12 that stands alone, whichever version it was written for.

Documents are rarely valid. A keyword whose value makes no sense is left out, and so allows anything.
"""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Literal

import jsonschema_rs

from sendoff.model.exact_json import Json, with_decimals
from sendoff.openapi.loose import mapping, one_or_more, sequence, text
from sendoff.openapi.model import Definition
from sendoff.openapi.references import reference_in
from sendoff.openapi.schemas import flattened

Direction = Literal["request", "response"]
Schema = dict[str, Json]

DEAD_END = "$comment"
"""The only keyword of the schema that stands for a reference to nothing. Its value is that reference."""

_TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_COUNTS = (
    "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains",
    "maxContains",
)  # fmt: skip
_ONE_SCHEMA = (
    "items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames",
    "unevaluatedProperties", "unevaluatedItems",
)  # fmt: skip
_LISTS_OF_SCHEMAS = ("allOf", "anyOf", "oneOf", "prefixItems")
_MAPS_OF_SCHEMAS = ("properties", "patternProperties", "dependentSchemas")
NOT_SENT_IN: dict[Direction, str] = {"request": "readOnly", "response": "writeOnly"}


def standalone(
    schema: Json, definition: Definition, direction: Direction, amend: Callable[[Schema], Schema] = dict
) -> Schema:
    """`amend` is given each of its subschemas, once that is translated."""
    translator = _Translator(definition, direction, amend)
    root = translator.translated(schema)
    return {"allOf": [root], "$defs": translator.referred_to()}


class _Translator:
    def __init__(
        self, definition: Definition, direction: Direction, amend: Callable[[Schema], Schema]
    ) -> None:
        self._references = definition.references
        self._not_sent = NOT_SENT_IN[direction]
        self._amend = amend
        self._names: dict[str, str] = {}
        self._waiting: list[str] = []

    def referred_to(self) -> Schema:
        """One at a time, so that a long chain of references needs no deep recursion."""
        found = {}
        while self._waiting:
            reference = self._waiting.pop()
            found[self._names[reference]] = self._target_of(reference)
        return found

    def _target_of(self, reference: str) -> Json:
        if dead_end := self._references.dead_end(reference):
            return self._amend({DEAD_END: dead_end})
        return self.translated(self._references.follow({"$ref": reference}))

    def translated(self, written: Json) -> Json:
        if not isinstance(written, dict):
            return written is not False

        schema = self._amend(_scalars(written) | _bounds(written) | self._parts(written))
        if written.get("nullable") is not True and written.get("x-nullable") is not True:
            return schema
        if schema.keys() & {"$ref", "enum", "const", *_LISTS_OF_SCHEMAS}:
            return {"anyOf": [schema, {"type": "null"}]}
        return schema | {"type": [*dict.fromkeys((*schema["type"], "null"))]} if "type" in schema else schema

    def _parts(self, written: Schema) -> Schema:
        parts = {key: self.translated(written[key]) for key in _ONE_SCHEMA if _is_schema(written.get(key))}
        for key in _LISTS_OF_SCHEMAS:
            if members := sequence(written.get(key)):
                parts[key] = list(map(self.translated, members))
        for key in _MAPS_OF_SCHEMAS:
            members_by_name = mapping(written.get(key)).items()
            kept = (it for it in members_by_name if key != "patternProperties" or is_pattern(it[0]))
            if translated := {name: self.translated(member) for name, member in kept}:
                parts[key] = translated

        if "discriminator" in written and "oneOf" in parts and "anyOf" not in parts:
            parts["anyOf"] = parts.pop("oneOf")  # its choices may overlap, since a property tells them apart
        if required := self._required(written):
            parts["required"] = required
        if reference := reference_in(written):
            parts["$ref"] = self._pointer_to(reference)
        return parts

    def _required(self, written: Schema) -> list[str]:
        names = list(dict.fromkeys(map(text, sequence(written.get("required")))))
        if not names:
            return []
        properties = mapping(flattened(written, self._references).get("properties"))
        return [it for it in names if not flattened(properties.get(it), self._references).get(self._not_sent)]

    def _pointer_to(self, reference: str) -> str:
        if reference not in self._names:
            self._names[reference] = f"s{len(self._names)}"
            self._waiting.append(reference)
        return f"#/$defs/{self._names[reference]}"


def _is_schema(value: Json) -> bool:
    return isinstance(value, dict | bool)


def _scalars(written: Schema) -> Schema:
    types = ["null" if kind is None else kind for kind in one_or_more(written.get("type"))]
    found = {
        "type": [kind for kind in _TYPES if kind in types],
        "enum": with_decimals(sequence(written.get("enum"))),
        "format": text(written.get("format")),
        "pattern": text(written.get("pattern")) if is_pattern(text(written.get("pattern"))) else "",
        "uniqueItems": written.get("uniqueItems") is True,
        "dependentRequired": {
            name: list(dict.fromkeys(map(text, sequence(others))))
            for name, others in mapping(written.get("dependentRequired")).items()
        },
    }
    if found["type"] == ["string"]:  # YAML reads an unquoted choice such as 1 as a number
        found["enum"] = [it if it is None else text(it) for it in sequence(written.get("enum"))]

    schema = {key: value for key, value in found.items() if value}
    schema |= {key: written[key] for key in _COUNTS if type(written.get(key)) is int and written[key] >= 0}
    return schema | ({"const": with_decimals(written["const"])} if "const" in written else {})


def _bounds(written: Schema) -> Schema:
    """Up to 3.0, `exclusiveMinimum` is a flag on `minimum`."""
    found = {"multipleOf": step} if (step := _number(written.get("multipleOf"))) and step > 0 else {}
    for inclusive, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if (bound := _number(written.get(inclusive))) is not None:
            found[exclusive if written.get(exclusive) is True else inclusive] = bound
        if (bound := _number(written.get(exclusive))) is not None:
            found[exclusive] = bound
    return found


def _number(value: Json) -> Decimal | int | None:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    number: Decimal | int | None = with_decimals(value) if is_number else None
    return number


@lru_cache(maxsize=1024)
def is_pattern(pattern: str) -> bool:
    """Many are written for Java or Ruby."""
    try:
        jsonschema_rs.Draft202012Validator({"pattern": pattern})
    except ValueError:
        return False
    return True
