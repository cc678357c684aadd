"""A request as a step that calls an operation."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl, quote

from sendoff.contracts.apis import Api
from sendoff.contracts.arazzo.documents import Parameter, RequestBody
from sendoff.contracts.arazzo.expressing import Expressions
from sendoff.formats.parts import FORM
from sendoff.model import exact_json, tree
from sendoff.model.bodies import CONTENT_TYPES, FormBody, MultipartBody, TextBody, text_body
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import values_of
from sendoff.model.exact_json import Json
from sendoff.model.templates import PLACEHOLDER, name_in
from sendoff.openapi.model import Endpoint
from sendoff.openapi.pointers import pointer_to
from sendoff.openapi.reading import TEMPLATE_VARIABLE

_ORIGIN = re.compile(rf"^(?:{PLACEHOLDER.pattern}|\w+://[^/]*)")
_STRING_OR_VARIABLE = re.compile(rf'"(?:[^"\\]|\\.)*+"|{PLACEHOLDER.pattern}')


class Match(NamedTuple):
    api: Api
    endpoint: Endpoint

    def naming(self, source: str) -> dict[str, str]:
        """The step's key that names the operation."""
        operation_id, endpoints = self.endpoint.operation_id, self.api.definition.endpoints
        if (
            re.fullmatch(r"[\w-]+", operation_id)
            and sum(it.operation_id == operation_id for it in endpoints) == 1
        ):
            return {"operation_id": f"$sourceDescriptions.{source}.{operation_id}"}
        pointer = quote(pointer_to(self.endpoint.location), safe="/~{}:")
        return {"operation_path": f"{{$sourceDescriptions.{source}.url}}#{pointer}"}


def match_in(apis: Sequence[Api], request: Request) -> Match | None:
    if request.protocol != "http":
        return None
    url = "http://host" + quote(_path_of(request))
    found = ((api, api.document.router.of_url(request.method, url)) for api in apis)
    return next((Match(api, endpoint) for api, endpoint in found if endpoint), None)


def parameters_for(step: tree.Step, endpoint: Endpoint, expressions: Expressions) -> list[Parameter]:
    request = step.request
    query = parse_qsl(request.url.partition("?")[2].partition("#")[0], keep_blank_values=True)
    query += [(entry.name, entry.value) for entry in request.params if entry.enabled]
    headers = [(name, it) for name, it in values_of(step.headers).items() if name.lower() != "content-type"]
    places = {
        "path": list(_path_values(request, endpoint)),
        "query": query,
        "header": headers,
        "cookie": list(values_of(request.cookies).items()),
    }
    if sent := as_parameter(step.auth):
        places[sent[0]].append(sent[1:])

    parameters = []
    for place, pairs in places.items():
        for name in dict(pairs):
            values = [expressions.text(value) for other, value in pairs if other == name]
            written = {"name": name, "in": place, "value": values[0] if len(values) == 1 else values}
            parameters.append(Parameter.model_validate(written))
    return parameters


def as_parameter(auth: Auth | None) -> tuple[str, str, str] | None:
    """Its place, name and value, for the kinds of auth that are no more than that."""
    options = auth.options if auth else {}
    if auth and auth.type == "bearer":
        return (
            "header",
            "Authorization",
            f"{options.get('prefix', 'Bearer')} {options.get('token', '')}".strip(),
        )
    if auth and auth.type == "apikey" and options.get("in", "header") in ("header", "query", "cookie"):
        return options.get("in", "header"), options.get("name", "X-API-Key"), str(options.get("value", ""))
    return None


def body_for(step: tree.Step, expressions: Expressions) -> RequestBody | None:
    """None also for a file or a GraphQL query."""
    request, headers = step.request, values_of(step.headers).items()
    given = next((value for name, value in headers if name.lower() == "content-type"), "")
    payload: Json
    match text_body(request.body) if isinstance(request.body, str) else request.body:
        case _ if request.json_body is not None:
            usual, payload = CONTENT_TYPES["json"], expressions.value(request.json_body)
        case TextBody(type=kind, text=text):
            data = _data_in(text) if kind == "json" else None
            usual, payload = (
                CONTENT_TYPES[kind],
                expressions.embedded(text) if data is None else expressions.value(data),
            )
        case FormBody(fields=fields):
            usual, payload = FORM, expressions.value(values_of(fields))
        case MultipartBody(parts=parts) if not any(part.file for part in parts):
            usual, payload = "multipart/form-data", expressions.value(values_of(parts))
        case _:
            return None
    return RequestBody(content_type=given or usual, payload=payload)


def _data_in(text: str) -> Json:
    """An expression keeps its value's type, so a variable that stands bare can be quoted."""
    quoted = _STRING_OR_VARIABLE.sub(lambda it: it[0] if it[0].startswith('"') else f'"{it[0]}"', text)
    with suppress(ValueError):
        return exact_json.loads(quoted)
    return None


def _path_of(request: Request) -> str:
    """With the request's own variables and path parameters filled in."""
    own, named = values_of(request.vars), values_of(request.path_params)
    path = _ORIGIN.sub("", re.split("[?#]", request.url)[0])
    path = PLACEHOLDER.sub(lambda it: own.get(name_in(it[0]), it[0]), path)
    return re.sub(r"(?<=/):([\w-]+)", lambda it: named.get(it[1], it[0]), path)


def _path_values(request: Request, endpoint: Endpoint) -> Iterator[tuple[str, str]]:
    steps = (reversed(list(filter(None, path.split("/")))) for path in (endpoint.path, _path_of(request)))
    for template, step in reversed(list(zip(*steps, strict=False))):
        parts = TEMPLATE_VARIABLE.split(template)
        if found := re.fullmatch("(.+?)".join(map(re.escape, parts[::2])), step):
            yield from zip(parts[1::2], found.groups(), strict=True)
