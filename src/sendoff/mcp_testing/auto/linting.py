"""What in a list of tools makes clients refuse it, and what only makes it harder to use."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from sendoff.mcp_testing.auto.findings import Finding, Note, finding_id
from sendoff.mcp_testing.schemas import Schema, place_of
from sendoff.mcp_testing.tools import ListedTool
from sendoff.model.exact_json import Json, Location
from sendoff.openapi.loose import mapping, one_or_more, sequence
from sendoff.openapi.schemas import choices_of

_NAME = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_PORTABLE_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_PORTABLE_KEY = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_COMBINERS = ("anyOf", "oneOf", "allOf")
_ANY_OUTPUT_SINCE = "2026-07-28"


def refusals(tools: Sequence[ListedTool], protocol_version: str) -> Iterator[Finding]:
    repeats = Counter(tool.name for tool in tools)
    for tool in tools:
        messages = [*_of_name(tool.name, repeats.pop(tool.name, 1)), *_of_input(tool.input)]
        if tool.output and tool.output.defect:
            messages.append(f"Its outputSchema is not a valid JSON Schema: {tool.output.defect}.")
        elif tool.output and not _is_object(tool.output) and protocol_version < _ANY_OUTPUT_SINCE:
            messages.append('Its outputSchema lacks type: "object", which this version of MCP requires.')
        for message in messages:
            key = finding_id(tool.name, "unusable_schema", message)
            yield Finding(id=key, tool=tool.name, kind="unusable_schema", message=message)


def advice(tool: ListedTool) -> Iterator[Note]:
    keywords = {key for _, part in _parts(tool.input.written) for key in part}
    doubts = {
        "It has no description.": not tool.description.strip(),
        "It has no outputSchema.": tool.output is None,
        "Some clients refuse a name that has a dot or is longer than 64 characters.": (
            _NAME.fullmatch(tool.name) and not _PORTABLE_NAME.fullmatch(tool.name)
        ),
        "Some clients refuse an argument whose name has other than letters, digits, _, . and -.": any(
            not _PORTABLE_KEY.fullmatch(key) for key in tool.input.properties
        ),
        "Its inputSchema has a $ref, which some clients do not follow.": "$ref" in keywords,
        "Its inputSchema has anyOf, oneOf or allOf, which some clients drop.": keywords & {*_COMBINERS},
    }
    return (Note(tool=tool.name, kind="advice", message=text) for text, holds in doubts.items() if holds)


def _of_name(name: str, count: int) -> Iterator[str]:
    if not _NAME.fullmatch(name):
        yield "Its name is not 1 to 128 letters, digits, _, . and -."
    if count > 1:
        yield f"{count} tools have this name."


def _of_input(schema: Schema) -> Iterator[str]:
    if schema.written is None:
        yield "It has no inputSchema."
    elif schema.defect:
        yield f"Its inputSchema is not a valid JSON Schema: {schema.defect}."
    else:
        if not _is_object(schema):
            yield 'Its inputSchema lacks type: "object".'
        for key in (it for it in _COMBINERS if it in schema.written):
            yield f"Its inputSchema has {key} at the top, where models' APIs take only a plain object."
        for location, part in _parts(schema.written):
            yield from _of_part(part, place_of(location) or "Its inputSchema")


def _of_part(part: dict[str, Json], place: str) -> Iterator[str]:
    if "array" in one_or_more(part.get("type")) and not part.keys() & {"items", "prefixItems"}:
        yield f"{place} is an array without items."
    if part.get("enum") == []:
        yield f"{place} has an enum with no choices."
    if "properties" in part and not part.keys() & {"$ref", "patternProperties", *_COMBINERS}:
        for name in (it for it in sequence(part.get("required")) if it not in mapping(part["properties"])):
            yield f'{place} requires "{name}", which is not among its properties.'


def _is_object(schema: Schema) -> bool:
    return bool(schema.written.get("type") == "object")


def _parts(schema: Json, location: Location = ()) -> Iterator[tuple[Location, dict[str, Json]]]:
    """The schema and those inside it, each with the place that it describes."""
    if not isinstance(schema, dict):
        return
    yield location, schema
    for key in ("properties", "$defs", "definitions"):
        for name, inner in mapping(schema.get(key)).items():
            yield from _parts(inner, (*location, name))
    yield from _parts(schema.get("items"), (*location, 0))
    yield from _parts(schema.get("additionalProperties"), (*location, "*"))
    for choice in choices_of(schema):
        yield from _parts(choice, location)
