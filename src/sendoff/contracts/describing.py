"""APIs and their endpoints, as they are listed and described."""

from collections.abc import Iterable
from typing import Self

from sendoff.contracts.apis import Api
from sendoff.contracts.overrides import parameters_of
from sendoff.formats.openapi.bodies import preferred
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.bodies import TextBody
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import values_of
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.folding import fold, words_of
from sendoff.model.refs import Ref
from sendoff.openapi.dialect import Direction
from sendoff.openapi.model import Content, Endpoint, Parameter, Response
from sendoff.openapi.outlines import outline_of


class ApiSummary(Model):
    name: str
    spec: str
    is_provider: bool
    """Whether a collection is bound to it. Otherwise it is only a document."""

    ref: Ref
    title: str | None = None
    version: str | None = None
    openapi: str | None = None
    endpoints: int | None = None
    tags: list[str] = []
    servers: list[str] = []
    auth: str | None = None
    problem: Problem | None = None

    @classmethod
    def of(cls, api: Api) -> Self:
        summary = cls(name=api.name, spec=api.spec, is_provider=api.collection is not None, ref=api.ref)
        try:
            definition = api.definition
        except SendoffError as error:
            return summary.replace(problem=error.problem)
        return summary.replace(
            title=definition.title,
            version=definition.version,
            openapi=definition.openapi,
            endpoints=len(definition.endpoints),
            tags=list(dict.fromkeys(tag for it in definition.endpoints for tag in it.tags)),
            servers=[server.url for server in definition.servers],
            auth=_auth_text(api.folder.auth) if api.collection else None,
        )


class EndpointLine(Model):
    endpoint: str
    operation_id: str | None
    summary: str | None
    tags: list[str]
    deprecated: bool | None
    ref: Ref

    @classmethod
    def of(cls, api: Api, endpoint: Endpoint) -> "EndpointLine":
        return EndpointLine(
            endpoint=endpoint.key,
            operation_id=endpoint.operation_id or None,
            summary=endpoint.summary or endpoint.description.strip().partition("\n")[0][:120] or None,
            tags=list(endpoint.tags),
            deprecated=endpoint.deprecated or None,
            ref=api.ref_to(endpoint),
        )


class ParameterOutline(Model):
    name: str
    place: str
    type: str
    required: bool
    description: str | None


class BodyOutline(Model):
    media_types: list[str]
    type: str | None
    required: bool | None = None


class ResponseOutline(Model):
    status: str
    description: str | None
    body: BodyOutline | None


class RequestOutline(Model):
    """What is sent if nothing is overridden."""

    url: str
    params: dict[str, str]
    headers: dict[str, str]
    body: str | None


class EndpointOutline(EndpointLine):
    description: str | None
    parameters: list[ParameterOutline]
    body: BodyOutline | None
    responses: list[ResponseOutline]
    security: list[str]
    """The document's alternatives, such as `oauth (read, write)`."""

    auth: str
    """The kind that a send gets, or the auth provider."""

    request: RequestOutline
    saved_requests: list[Ref]


def select(api: Api, *, query: str = "", tags: Iterable[str] = (), method: str = "") -> list[Endpoint]:
    """In the document's order, but those with the words in their name before those that mention them."""
    words, wanted = words_of(query), set(map(fold, filter(None, tags)))

    def has_the_words(*texts: str) -> bool:
        text = fold(" ".join(texts))
        return all(word in text for word in words)

    named, mentioning = [], []
    for it in api.definition.endpoints:
        if method.upper() not in ("", it.method) or (wanted and wanted.isdisjoint(map(fold, it.tags))):
            continue
        names = it.key, it.operation_id, it.summary, *it.tags
        if has_the_words(*names):
            named.append(it)
        elif has_the_words(*names, it.description, *(parameter.name for parameter in it.parameters)):
            mentioning.append(it)
    return named + mentioning


def outline(api: Api, endpoint: Endpoint) -> EndpointOutline:
    references, step = api.definition.references, api.step(endpoint)

    def of_parameter(parameter: Parameter) -> ParameterOutline:
        return ParameterOutline(
            name=parameter.name,
            place=parameter.place,
            type=outline_of(parameter.schema, references, "request"),
            required=parameter.required,
            description=parameter.description or None,
        )

    def of_body(contents: tuple[Content, ...], response: Response | None = None) -> BodyOutline | None:
        if (content := preferred(contents)) is None:
            return None
        direction: Direction = "response" if response else "request"
        return BodyOutline(
            media_types=[it.media_type for it in contents],
            type=outline_of(content.schema, references, direction) if content.schema else None,
            required=None if response else endpoint.is_body_required,
        )

    alternatives = api.definition.security_of(endpoint)
    return EndpointOutline(
        **dict(EndpointLine.of(api, endpoint)),
        description=endpoint.description or None,
        parameters=list(map(of_parameter, parameters_of(endpoint))),
        body=of_body(endpoint.bodies),
        responses=[
            ResponseOutline(
                status=it.status, description=it.description or None, body=of_body(it.contents, it)
            )
            for it in endpoint.responses
        ],
        security=[" and ".join(map(_scheme_text, it.items())) or "none" for it in alternatives],
        auth=_auth_text(step.auth),
        request=_request_outline(step.request),
        saved_requests=[node.ref for node in api.saved.get(endpoint.key, ())],
    )


def _request_outline(request: Request) -> RequestOutline:
    body: str | None
    if request.json_body is not None:
        body = exact_json.dumps(request.json_body)
    elif isinstance(request.body, TextBody | str):
        body = request.body if isinstance(request.body, str) else request.body.text
    else:
        body = request.body.model_dump_json(exclude_defaults=True) if request.body else None
    params = values_of((*request.path_params, *request.vars, *request.params))
    return RequestOutline(url=request.url, params=params, headers=values_of(request.headers), body=body)


def _scheme_text(needed: tuple[str, list[str]]) -> str:
    scheme, scopes = needed
    return f"{scheme} ({', '.join(scopes)})" if scopes else scheme


def _auth_text(auth: Auth | None) -> str:
    if auth is None:
        return "none"
    return f"provider {auth.options.get('name')}" if auth.type == "provider" else auth.type
