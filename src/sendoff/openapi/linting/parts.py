"""The objects of a document, each with what OpenAPI calls it and where it was written."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sendoff.model.exact_json import Json, Location
from sendoff.openapi.bundling import BUNDLED
from sendoff.openapi.loose import mapping, members, sequence
from sendoff.openapi.pointers import at_pointer
from sendoff.openapi.references import reference_in

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")

_SUBSCHEMAS = (
    "items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames",
    "unevaluatedProperties", "unevaluatedItems", "allOf[]", "anyOf[]", "oneOf[]", "prefixItems[]",
    "properties{}", "patternProperties{}", "dependentSchemas{}", "$defs{}",
)  # fmt: skip
_VALUE = {"schema": "schema", "content{}": "content", "examples{}": "example"}

_GRAMMAR: dict[str, dict[str, str]] = {
    "document": {
        "servers[]": "server",
        "paths": "paths",
        "webhooks{}": "path",
        "components": "components",
        "definitions{}": "schema",
        "parameters{}": "parameter",
        "responses{}": "response",
    },
    "components": {
        "schemas{}": "schema",
        "responses{}": "response",
        "parameters{}": "parameter",
        "examples{}": "example",
        "requestBodies{}": "body",
        "headers{}": "header",
        "securitySchemes{}": "scheme",
        "links{}": "link",
        "callbacks{}": "paths",
        "pathItems{}": "path",
        "mediaTypes{}": "content",
    },
    "paths": {"*": "path"},
    "path": dict.fromkeys((*METHODS, "additionalOperations{}"), "operation")
    | {"parameters[]": "parameter", "servers[]": "server"},
    "operation": {
        "parameters[]": "parameter",
        "requestBody": "body",
        "responses": "responses",
        "callbacks{}": "paths",
        "servers[]": "server",
    },
    "responses": {"*": "response"},
    "response": {"schema": "schema", "content{}": "content", "headers{}": "header", "links{}": "link"},
    "body": {"content{}": "content"},
    "content": {
        "schema": "schema",
        "itemSchema": "schema",
        "examples{}": "example",
        "encoding{}": "encoding",
    },
    "encoding": {"headers{}": "header"},
    "parameter": _VALUE,
    "header": _VALUE,
    "schema": dict.fromkeys(_SUBSCHEMAS, "schema"),
}
"""What each kind holds. `[]` marks a list, `{}` a mapping by name, and `*` every key but an extension."""


class Part(NamedTuple):
    kind: str
    location: Location
    node: dict[str, Json]
    holder: str = ""
    """The kind of the part that it is in."""


def parts_of(document: dict[str, Json]) -> defaultdict[str, list[Part]]:
    """By kind. One that came from another file is placed under the first `$ref` to it."""
    found = defaultdict[str, list[Part]](list)
    seen: set[tuple[int, str]] = set()
    waiting = [Part("document", (), document)]
    while waiting:
        part = waiting.pop()
        if not isinstance(part.node, dict) or (id(part.node), part.kind) in seen:
            continue
        seen.add((id(part.node), part.kind))
        found[part.kind].append(part)
        waiting += reversed(list(_inside(part)))
        if (reference := reference_in(part.node) or "").startswith(f"#/{BUNDLED}/"):
            waiting.append(Part(part.kind, (*part.location, "$ref"), at_pointer(document, reference)))
    return found


def _inside(part: Part) -> Iterator[Part]:
    grammar = _GRAMMAR.get(part.kind, {})
    for key, value in (members(part.node) if "*" in grammar else part.node).items():
        location = (*part.location, key)
        if kind := grammar.get(key) or grammar.get("*"):
            yield Part(kind, location, value, part.kind)
        elif kind := grammar.get(f"{key}[]"):
            yield from (Part(kind, (*location, at), it, part.kind) for at, it in enumerate(sequence(value)))
        elif kind := grammar.get(f"{key}{{}}"):
            yield from (Part(kind, (*location, at), it, part.kind) for at, it in mapping(value).items())
