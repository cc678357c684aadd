"""A collection that has no document, read as endpoints. Its steps name the saved requests."""

import re
from contextlib import suppress

from sendoff.contracts.generating.bodies import BARE, as_sent
from sendoff.contracts.generating.sources import Source, status_check
from sendoff.contracts.generating.words import Words, camel_case, singular, subject_of_id, words_of
from sendoff.formats.openapi.values import Given
from sendoff.model import exact_json
from sendoff.model.bodies import TextBody
from sendoff.model.documents import Example, Request
from sendoff.model.exact_json import Json
from sendoff.model.flows.steps import HttpStep
from sendoff.model.templates import PLACEHOLDER
from sendoff.model.tree import Step
from sendoff.openapi.model import Content, Definition, Endpoint, Parameter, Response
from sendoff.openapi.references import References
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.outline import Node
from sendoff.workspace.workspace import Workspace

_URL = re.compile(r"(?P<base>(?:[a-z]+://)?[^/?#]*)(?P<path>[^?#]*)(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
_VARIABLE_STEP = re.compile(r":([\w-]+)|\{\{([^{}]+)\}\}|\d+|[0-9a-f]{24}|[0-9a-f-]{36}")
_TEXT_OR_VARIABLE = re.compile(rf'"(?:[^"\\]|\\.)*"|({PLACEHOLDER.pattern})')
_JSON = "application/json"


class CollectionSource(Source):
    def __init__(self, workspace: Workspace, collection: Node) -> None:
        collections = workspace.collections
        self._saved: dict[str, tuple[Node, Step]] = {}
        endpoints = []
        for node in collection.requests():
            node.refuse_if_broken()
            step = collections.step(node)
            if step.request.protocol != "http":
                continue
            endpoint = _endpoint(step, [*collections.examples(node)])
            if endpoint.key not in self._saved and not _expects_failure(step.request):
                self._saved[endpoint.key] = node, step
                endpoints.append(endpoint)

        definition = Definition(
            "", collection.name, "", "", (), (), tuple(endpoints), (), (), {}, References({})
        )
        folder, lookup = collections.folder(collection), Lookup(collections.outline())
        super().__init__(collection.name, definition, folder, lookup)

    def request(self, endpoint: Endpoint) -> Step:
        return self._saved[endpoint.key][1]

    def saved(self, endpoint: Endpoint) -> tuple[Node, Step]:
        return self._saved[endpoint.key]

    def body(self, endpoint: Endpoint) -> Json:
        return _body_of(self.request(endpoint).request)

    def step(self, endpoint: Endpoint, given: Given, statuses: list[int] | None = None) -> HttpStep:
        node, saved = self._saved[endpoint.key]
        step, url = self.naming(node), _url_with(saved.request.url, endpoint, given)
        if url != saved.request.url:
            step = step.replace(url=url)
        if given.body is not None and given.body != self.body(endpoint):
            sent = as_sent(given.body, endpoint)
            body = TextBody(type="json", text=sent) if isinstance(sent, str) else None
            step = step.replace(body=body, json_body=None if body else sent)
        if statuses or not _expected(saved.request):
            step = step.replace(assertions=(status_check(statuses or []),))
        return step

    def stand_in(self, subject: Words) -> Words:
        return ()

    def extracted_id(self, endpoint: Endpoint) -> str:
        extracts = self.request(endpoint).request.extract.items()
        ids = [source for name, source in extracts if name == "id" or subject_of_id(name)]
        return min(ids, key=len, default="")

    def can_expect_failure(self, endpoint: Endpoint) -> bool:
        """A saved request's checks are left out only if it expects a status of its own."""
        request = self.request(endpoint).request
        return bool(_expected(request)) or not (request.assertions or request.extract or request.test_script)


def _endpoint(step: Step, examples: list[Example]) -> Endpoint:
    request, body = step.request, _body_of(step.request)
    steps: list[str] = []
    for written in _parts_of(request.url)["path"].split("/"):
        if match := _VARIABLE_STEP.fullmatch(written):
            noun = singular(words_of(steps[-1] if steps else ""))
            steps.append(f"{{{match[1] or match[2] or camel_case((*noun, 'id'))}}}")
        else:
            steps.append(written)
    return Endpoint(
        method=request.method,
        path="/".join(steps) or "/",
        location=(),
        summary=request.name,
        tags=tuple(folder.name for folder in step.ancestors[1:]),
        parameters=tuple(Parameter(it.name, "query", "form", explode=True) for it in request.params),
        bodies=(Content(_JSON, _schema_of(body)),) if request.body or request.json_body else (),
        responses=tuple(_response(it) for it in examples if 200 <= (it.status or 200) < 300),
    )


def _parts_of(url: str) -> dict[str, str]:
    return next(_URL.finditer(url)).groupdict()


def _url_with(url: str, endpoint: Endpoint, given: Given) -> str:
    parts = _parts_of(url)
    steps = zip(parts["path"].split("/"), endpoint.path.split("/"), strict=False)
    values = {f"{{{name}}}": value for (place, name), value in given.parameters.items() if place == "path"}
    return parts["base"] + "/".join(values.get(ours, saved) for saved, ours in steps) + parts["rest"]


def _response(example: Example) -> Response:
    headers = tuple(Parameter(it.name, "header", "simple", explode=False) for it in example.headers)
    contents: tuple[Content, ...] = ()
    with suppress(ValueError):
        contents = (Content(_JSON, _schema_of(exact_json.loads(example.body))),)
    return Response(str(example.status or 200), headers=headers, contents=contents)


def _body_of(request: Request) -> Json:
    text = request.body.text if isinstance(request.body, TextBody) else request.body
    if isinstance(text, str):
        with suppress(ValueError):
            return exact_json.loads(
                _TEXT_OR_VARIABLE.sub(lambda it: f'"{BARE}{it[1]}"' if it[1] else it[0], text)
            )
    return request.json_body


def _schema_of(value: Json) -> Json:
    match value:
        case dict():
            return {"properties": {name: _schema_of(it) for name, it in value.items()}, "required": [*value]}
        case list():
            return {"items": _schema_of(value[0]) if value else {}}
        case str():
            return {"type": "integer" if value.startswith(BARE) else "string"}
        case bool() | None:
            return {}
        case _:
            return {"type": "number"}


def _expected(request: Request) -> list[str]:
    return [str(it.options.get("expected")) for it in request.assertions if it.type == "status"]


def _expects_failure(request: Request) -> bool:
    return any(status.lstrip("[").startswith(("4", "5", "error")) for status in _expected(request))
