"""A saved request as tools describe it."""

from sendoff.engine.secret_management import names_in_use
from sendoff.engine.session import Session
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.bodies import TextBody, text_body
from sendoff.model.calls.base import Call
from sendoff.model.documents import Request
from sendoff.model.entries import Entry
from sendoff.model.errors import Problem
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.safety.placeholders import Placeholder, Placeholders
from sendoff.workspace.outline import Node

PLACEHOLDER_HINT = (
    "Their values were not kept. Ask the user to run `sendoff secret set NAME` for each placeholder."
)


class RequestSummary(Model):
    id: str
    name: str
    method: str
    url: str
    collection: str
    folder: str
    problem: Problem | None = None
    ref: Ref

    @classmethod
    def of(cls, node: Node) -> "RequestSummary":
        return cls(
            id=node.id,
            name=node.name,
            method=node.summary.method,
            url=node.summary.url,
            collection=node.lineage[0].name,
            folder=node.folder,
            problem=node.summary.problem,
            ref=node.ref,
        )


class PlaceholderNote(Model):
    name: str
    found_in: str

    @classmethod
    def all_of(cls, placeholders: list[Placeholder]) -> list["PlaceholderNote"]:
        return [cls(name=placeholder.name, found_in=placeholder.found_in) for placeholder in placeholders]


class RequestDetails(RequestSummary):
    file: str
    description: str
    path_params: list[Entry]
    params: list[Entry]
    headers: list[Entry]
    cookies: list[Entry]
    auth: dict[str, Json] | None
    auth_inherited_from: str | None
    body_type: str | None
    body: str | None
    variables: list[Entry]
    extract: dict[str, str]
    checks: list[dict[str, Json]]
    pre_request_script: str
    test_script: str
    settings: dict[str, Json]
    examples: list[str]
    placeholders: list[PlaceholderNote]


def describe_request(session: Session, node: Node) -> RequestDetails:
    """The request with each credential that its file spells out shown as a variable."""
    collections = session.workspace.collections
    step = collections.step(node)
    source = step.auth_source
    placeholders = Placeholders(session.redactor.names, names_in_use(session))
    request = placeholders.request(step.request.replace(auth=source.auth if source else None))
    body_type, body = _body_of(request)

    return RequestDetails(
        **dict(RequestSummary.of(node).replace(url=request.address)),
        file=node.file,
        description=request.description,
        path_params=list(request.path_params),
        params=list(request.params),
        headers=list(request.headers),
        cookies=list(request.cookies),
        auth=request.auth.as_written() if request.auth else None,
        auth_inherited_from=source.name if source and source is not step.request else None,
        body_type=body_type,
        body=body,
        variables=list(request.vars),
        extract=request.extract,
        checks=[check.as_written() for check in request.assertions],
        pre_request_script=request.pre_request_script,
        test_script=request.test_script,
        settings=request.settings.model_dump(exclude_none=True, exclude={"client_certificates"}),
        examples=[example.name for example in collections.examples(node)],
        placeholders=PlaceholderNote.all_of(placeholders.found),
    )


def _body_of(request: Request) -> tuple[str | None, str | None]:
    if isinstance(request, Call):
        own = request.model_dump(include={*request.own_fields(), *request.unsent}, exclude_defaults=True)
        return request.kind, exact_json.dumps(own)
    if request.json_body is not None:
        return "json", exact_json.dumps(request.json_body)
    body = text_body(request.body) if isinstance(request.body, str) else request.body
    if body is None:
        return None, None
    if isinstance(body, TextBody):
        return body.type, body.text
    return body.type, exact_json.dumps(body.model_dump(exclude={"type"}, exclude_defaults=True))
