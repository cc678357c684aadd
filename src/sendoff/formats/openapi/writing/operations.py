"""One operation, from all the requests that share its method and path."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from http.client import responses as reasons
from typing import NamedTuple
from urllib.parse import unquote_plus

from sendoff.formats.anatomy import body_of, content_type_in, content_type_of, graphql_document
from sendoff.formats.openapi.writing.inference import Object, alike, sample_in, scalar_in, schema_of
from sendoff.formats.openapi.writing.routes import Route
from sendoff.model import exact_json
from sendoff.model.address import Inline, Query, rows_of
from sendoff.model.bodies import FormBody, GraphqlBody, MultipartBody, TextBody
from sendoff.model.documents import Example, Request
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.templates import has_placeholder
from sendoff.openapi.media_types import bare
from sendoff.workspace.naming import distinct, slug

_SAID_ELSEWHERE = frozenset({"accept", "authorization", "content-type", "content-length", "cookie", "host"})
_OF_THE_TRANSPORT = frozenset(
    {"connection", "content-encoding", "content-length", "content-type", "date", "keep-alive", "server"}
    | {"transfer-encoding", "vary"}
)
_FILE = object()
"""The value of a body that is a file."""

_STATUS = re.compile(r"[1-5](?:\d\d|XX)")


class Call(NamedTuple):
    """A request with its inherited headers, and the values of its variables."""

    request: Request
    route: Route
    query: str
    examples: Sequence[Example]


class _Sample(NamedTuple):
    name: str
    content_type: str
    value: Json
    files: tuple[str, ...] = ()
    """The parts that are files."""


def parameters_of(calls: Sequence[Call], route: Route) -> list[Object]:
    """`route` gives the path's parameters their names."""
    in_path = (
        _parameter(named.name, "path", [[call.route.parameters[place]] for call in calls])
        for place, named in enumerate(route.parameters)
    )
    found = defaultdict[tuple[str, str], list[list[Entry]]](list)
    for call in calls:
        own = defaultdict[tuple[str, str], list[Entry]](list)
        for place, entry in _entries_of(call):
            own[place, entry.name.lower() if place == "header" else entry.name].append(entry)
        for key, entries in own.items():
            found[key].append(entries)
    return [*in_path, *(_parameter(uses[0][0].name, place, uses) for (place, _), uses in found.items())]


def request_body_of(calls: Sequence[Call]) -> Object | None:
    content = _content(filter(None, (_sample_of(call.request) for call in calls)))
    return {"content": content} if content else None


def responses_of(calls: Sequence[Call]) -> Object:
    """Those that were saved as examples, and those that a check expects."""
    by_status: dict[str, list[Example]] = {status: [] for call in calls for status in _expected(call.request)}
    for example in (example for call in calls for example in call.examples):
        status = str(example.status) if _STATUS.fullmatch(str(example.status)) else "default"
        by_status.setdefault(status, []).append(example)
    return {status: _response(status, by_status[status]) for status in sorted(by_status)} or {
        "default": {"description": "No response has been saved."}
    }


def _entries_of(call: Call) -> Iterator[tuple[str, Entry]]:
    request = call.request
    query = (
        row.replace(name=unquote_plus(row.name), value=unquote_plus(row.value))
        if isinstance(row, Inline)
        else row
        for row in rows_of(Query(f"?{call.query}", request.params))
    )
    headers = (header for header in request.headers if header.name.lower() not in _SAID_ELSEWHERE)
    typed = (pair for it in request.headers if it.name.lower() == "cookie" for pair in it.value.split(";"))
    cookies = (
        Entry(name=name.strip(), value=value) for name, _, value in (it.partition("=") for it in typed)
    )
    for place, entries in (("query", query), ("header", headers), ("cookie", (*request.cookies, *cookies))):
        yield from ((place, entry) for entry in entries if entry.name and not has_placeholder(entry.name))


def _parameter(name: str, place: str, uses: list[list[Entry]]) -> Object:
    """Each use is the entries of that name in one request. Several that are sent together make a list."""
    entries = [entry for use in uses for entry in use]
    values = alike([it.value for it in entries if it.value and not has_placeholder(it.value)])
    is_list = place == "query" and any(sum(it.enabled for it in use) > 1 for use in uses)
    schema = schema_of(values) or {"type": "string"}

    parameter: Object = {"name": name, "in": place} | ({"required": True} if place == "path" else {})
    if description := next((it.description for it in entries if it.description), ""):
        parameter["description"] = description
    parameter["schema"] = {"type": "array", "items": schema} if is_list else schema
    return parameter | ({"example": values if is_list else values[0]} if values else {})


def _sample_of(request: Request) -> _Sample | None:
    content_type = content_type_of(request)
    match body_of(request):
        case None:
            return None
        case TextBody(text=text):
            value = _read(text, content_type)
        case GraphqlBody() as body:
            value = graphql_document(body)
        case FormBody(fields=fields):
            value = _fields(fields)
        case MultipartBody(parts=parts):
            files = tuple(part.name for part in parts if part.file is not None)
            return _Sample(request.name, content_type, _fields(it for it in parts if it.file is None), files)
        case _:
            value = _FILE
    return _Sample(request.name, content_type, value)


def _fields(entries: Iterable[Entry]) -> Object:
    values = defaultdict[str, list[Json]](list)
    for entry in (it for it in entries if it.name):
        if entry.enabled or entry.name not in values:
            values[entry.name].append(scalar_in(entry.value))
    return {name: found if found[1:] else found[0] for name, found in values.items()}


def _read(text: str, content_type: str) -> Json:
    with suppress(ValueError):
        return sample_in(text) if "json" in content_type.lower() else text
    return text


def _content(samples: Iterable[_Sample]) -> Object:
    by_type = defaultdict[str, list[_Sample]](list)
    for sample in samples:
        by_type[bare(sample.content_type) or "*/*"].append(sample)
    return {media_type: _media(found) for media_type, found in by_type.items()}


def _media(samples: list[_Sample]) -> Object:
    shown = [sample for sample in samples if sample.value is not _FILE]
    schema: Object = (
        schema_of([it.value for it in shown]) if shown else {"type": "string", "format": "binary"}
    )
    for name in (name for sample in samples for name in sample.files):
        schema.setdefault("properties", {})[name] = {"type": "string", "format": "binary"}

    examples: Object = {}
    for sample in {exact_json.dumps(it.value): it for it in shown if it.value != {}}.values():
        examples[distinct(slug(sample.name), examples, "-")] = {"summary": sample.name, "value": sample.value}
    return {"schema": schema} | ({"examples": examples} if examples else {})


def _expected(request: Request) -> Iterator[str]:
    for check in (it for it in request.assertions if it.enabled and it.type == "status"):
        expected = check.options.get("expected")
        for word in expected if isinstance(expected, list) else [expected]:
            status = exact_json.text_of(word).strip().upper().replace("SUCCESS", "2XX")
            if _STATUS.fullmatch(status):
                yield status


def _response(status: str, examples: list[Example]) -> Object:
    usual = reasons.get(int(status), "") if status.isdigit() else ""
    description = next((it.status_text for it in examples if it.status_text), usual or f"Status {status}")
    headers = {
        header.name.lower(): header.name
        for example in examples
        for header in example.headers
        if header.name and header.name.lower() not in _OF_THE_TRANSPORT
    }
    content = _content(
        _Sample(it.name or "Example", content_type_in(it), _read(it.body, content_type_in(it)))
        for it in examples
        if it.body
    )
    parts = {
        "headers": {name: {"schema": {"type": "string"}} for name in headers.values()},
        "content": content,
    }
    return {"description": description} | {key: part for key, part in parts.items() if part}
