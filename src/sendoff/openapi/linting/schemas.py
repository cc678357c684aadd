"""Schemas that are valid, but cannot mean what their writer did."""

from collections.abc import Iterator

from sendoff.model.exact_json import Json, decimal_of, dumps
from sendoff.openapi.dialect import is_pattern
from sendoff.openapi.linting.parts import Part
from sendoff.openapi.linting.rules import Mistake, guess_at
from sendoff.openapi.linting.subject import Subject
from sendoff.openapi.loose import mapping, members, one_or_more, sequence, text

_RANGES = (
    ("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"),
    ("minProperties", "maxProperties"),
)  # fmt: skip
_KEYWORDS_BY_TYPE = {
    "string": ("minLength", "maxLength", "pattern"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "array": ("items", "prefixItems", "minItems", "maxItems", "uniqueItems", "minContains", "maxContains"),
    "object": ("properties", "required", "additionalProperties", "minProperties", "maxProperties"),
}
_COMPOSING = ("$ref", "allOf", "anyOf", "oneOf")
_KEYWORDS = frozenset((
    *(keyword for keywords in _KEYWORDS_BY_TYPE.values() for keyword in keywords), *_COMPOSING,
    "type", "format", "enum", "const", "default", "title", "description", "example", "examples", "deprecated",
    "readOnly", "writeOnly", "discriminator", "xml", "externalDocs", "not", "if", "then", "else", "contains",
    "patternProperties", "propertyNames", "dependentRequired", "dependentSchemas", "unevaluatedItems",
    "unevaluatedProperties", "contentEncoding", "contentMediaType", "contentSchema", "definitions",
))  # fmt: skip
_TYPES_BY_CLASS = {bool: "boolean", int: "number", str: "string", list: "array", dict: "object"}


def mistakes(subject: Subject) -> Iterator[Mistake]:
    """In 2.0, a parameter or a header is its own schema."""
    for part in subject.all("schema", *(("parameter", "header") if subject.version == "2.0" else ())):
        for rule in (_contradictions, _enum, _pattern, _items):
            yield from rule(part)
    for part in subject.parts["schema"]:
        yield from _required(part)
        yield from _of_another_type(part)
        if subject.version >= "3.1":  # before which they are a matter of structure
            yield from _unknown_keywords(part)


def _types(schema: dict[str, Json]) -> set[str]:
    return {"number" if it == "integer" else text(it) for it in one_or_more(schema.get("type"))}


def _contradictions(part: Part) -> Iterator[Mistake]:
    for lower, upper in _RANGES:
        least, most = decimal_of(part.node.get(lower)), decimal_of(part.node.get(upper))
        if least is not None and most is not None and least > most:
            yield Mistake("impossible-schema", (*part.location, lower), f"{lower} is above {upper}.")
    if part.node.get("readOnly") is True and part.node.get("writeOnly") is True:
        message = "It cannot be both readOnly and writeOnly."
        yield Mistake("impossible-schema", (*part.location, "writeOnly"), message)


def _enum(part: Part) -> Iterator[Mistake]:
    types, seen = _types(part.node), set()
    for index, value in enumerate(sequence(part.node.get("enum"))):
        location, written = (*part.location, "enum", index), dumps(value)
        if written in seen:
            yield Mistake("enum-mismatch", location, f"{written} is in the enum twice.")
        elif types and value is not None and _TYPES_BY_CLASS.get(type(value), "number") not in types:
            advice = " Put it in quotes." if "string" in types else ""
            yield Mistake("enum-mismatch", location, f"{written} is not of the schema's type.{advice}")
        seen.add(written)


def _pattern(part: Part) -> Iterator[Mistake]:
    location, pattern = (*part.location, "pattern"), text(part.node.get("pattern"))
    if not is_pattern(pattern):
        yield Mistake("invalid-pattern", location, "It is no regular expression of ECMA-262.")
    elif pattern.startswith("/^"):
        yield Mistake("invalid-pattern", location, "Write a pattern without the slashes around it.")


def _items(part: Part) -> Iterator[Mistake]:
    is_whole = part.holder != "schema" or not isinstance(part.location[-1], int)
    may_have_items = part.node.keys() & {"items", "prefixItems", *_COMPOSING}
    if "array" in _types(part.node) and is_whole and not may_have_items:
        yield Mistake("array-without-items", (*part.location, "type"), 'The array has no "items".')


def _required(part: Part) -> Iterator[Mistake]:
    """A part of a composition may require what another part defines."""
    properties = mapping(part.node.get("properties"))
    is_a_part = part.holder == "schema" and (
        isinstance(part.location[-1], int) or part.location[-1] in ("if", "then", "else", "not")
    )
    if not properties or is_a_part or part.node.keys() & {*_COMPOSING, "patternProperties"}:
        return
    for index, name in enumerate(map(text, sequence(part.node.get("required")))):
        if name not in properties:
            message = f'"{name}" is required, but is not among the properties.{guess_at(name, properties)}'
            yield Mistake("undefined-required-property", (*part.location, "required", index), message)


def _of_another_type(part: Part) -> Iterator[Mistake]:
    types = _types(part.node)
    if types and types <= {*_KEYWORDS_BY_TYPE, "boolean", "null"}:
        for kind in (it for it in _KEYWORDS_BY_TYPE if it not in types):
            for keyword in _KEYWORDS_BY_TYPE[kind]:
                if keyword in part.node and not isinstance(part.node[keyword], bool):
                    message = f'"{keyword}" has no effect, since the type is not {kind}.'
                    yield Mistake("ignored-keyword", (*part.location, keyword), message)


def _unknown_keywords(part: Part) -> Iterator[Mistake]:
    for keyword in (it for it in members(part.node) if it not in _KEYWORDS and not it.startswith("$")):
        advice = ' Add "null" to its type.' if keyword == "nullable" else guess_at(keyword, _KEYWORDS)
        yield Mistake("ignored-keyword", (*part.location, keyword), f'"{keyword}" is no keyword.{advice}')
