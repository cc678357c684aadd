"""Build the model from a parsed document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import cast, get_args

from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json, Location
from sendoff.openapi import swagger
from sendoff.openapi.loose import mapping, members, one_or_more, sequence, text
from sendoff.openapi.model import (
    Content,
    Definition,
    Endpoint,
    Example,
    Parameter,
    Place,
    Requirement,
    Response,
    Server,
    Tag,
)
from sendoff.openapi.references import References

TEMPLATE_VARIABLE = re.compile(r"\{([^{}]+)\}")
"""In a path, or in a server's URL."""

_METHODS = (*swagger.METHODS, "trace", "query")
_KNOWN_VERSIONS = re.compile(r"2(?:\.0)*|3(?:\.[012](?:\..+)?)?")
_EXAMPLE_KEYS = ("value", "dataValue", "serializedValue")


def version_of(document: Json) -> str:
    """Empty for anything that does not claim to be an OpenAPI document."""
    keys = mapping(document)
    return text(keys.get("openapi") or keys.get("swagger") or keys.get("swaggerVersion"))


def read_definition(document: Json, name: str) -> Definition:
    """`name` is how errors refer to it. What it has of other documents must be bundled already."""
    version = version_of(document)
    if not _KNOWN_VERSIONS.fullmatch(version):
        what = f"is OpenAPI {version}" if version else "is not an OpenAPI document"
        code = "unknown_format" if version else "not_openapi"
        raise UsageError(code, f"{name} {what}.", "Sendoff reads OpenAPI 2.0 to 3.2.")

    references = References(document)
    if version.startswith("2"):
        document = swagger.upgraded(references)
    reader, info = _Reader(references), mapping(document.get("info"))
    schemes = mapping(mapping(document.get("components")).get("securitySchemes"))
    return Definition(
        openapi=version,
        title=text(info.get("title")).strip(),
        version=text(info.get("version")),
        description=text(info.get("description")),
        servers=_servers(document),
        tags=tuple(_tag(mapping(tag)) for tag in sequence(document.get("tags"))),
        endpoints=tuple(reader.endpoints(document, "paths")),
        webhooks=(*reader.endpoints(document, "webhooks"), *reader.endpoints(document, "x-webhooks")),
        security=_security(document) or (),
        security_schemes={name: references.follow(scheme) for name, scheme in schemes.items()},
        references=references,
    )


def callbacks_of(endpoint: Endpoint, definition: Definition) -> list[Endpoint]:
    """Requests that the API makes in return. Their `path` is their name."""
    references = definition.references
    return [
        replace(callback, path=name)
        for name, written in endpoint.callbacks.items()
        for callback in _Reader(references).endpoints({name: references.follow(written)}, name)
    ]


def _tag(tag: dict[str, Json]) -> Tag:
    return Tag(text(tag.get("name")), text(tag.get("description")), text(tag.get("parent")))


def _servers(holder: dict[str, Json]) -> tuple[Server, ...]:
    return tuple(
        _server(server) for server in map(mapping, sequence(holder.get("servers"))) if server.get("url")
    )


def _server(server: dict[str, Json]) -> Server:
    def default(match: re.Match[str]) -> str:
        variable = mapping(mapping(server.get("variables")).get(match[1]))
        return text(variable.get("default", next(iter(sequence(variable.get("enum"))), match[0])))

    url = TEMPLATE_VARIABLE.sub(default, text(server["url"]).strip())
    return Server(url, text(server.get("name") or server.get("description")).strip())


def _security(holder: dict[str, Json]) -> tuple[Requirement, ...] | None:
    if not isinstance(holder.get("security"), list | dict):
        return None
    return tuple(
        {scheme: list(map(text, sequence(scopes))) for scheme, scopes in mapping(requirement).items()}
        for requirement in one_or_more(holder["security"])
    )


class _Reader:
    def __init__(self, references: References) -> None:
        self._follow = references.follow

    def endpoints(self, document: dict[str, Json], key: str) -> Iterator[Endpoint]:
        for path, written in members(document.get(key)).items():
            item = self._follow(written)
            for method, operation in item.items():
                if method.lower() in _METHODS:
                    yield self._endpoint(method.upper(), (key, path, method), self._follow(operation), item)
            for method, operation in mapping(item.get("additionalOperations")).items():
                location = (key, path, "additionalOperations", method)
                yield self._endpoint(method, location, self._follow(operation), item)

    def _endpoint(
        self, method: str, location: Location, operation: dict[str, Json], item: dict[str, Json]
    ) -> Endpoint:
        written = map(
            self._follow, (*sequence(item.get("parameters")), *sequence(operation.get("parameters")))
        )
        parameters = (
            self._parameter(it) for it in written if it.get("in") in get_args(Place) and it.get("name")
        )
        body = self._follow(operation.get("requestBody"))
        return Endpoint(
            method=method,
            path=str(location[1]),
            location=location,
            operation_id=text(operation.get("operationId")),
            summary=text(operation.get("summary")).strip(),
            description=text(operation.get("description") or item.get("description")),
            tags=tuple(filter(None, map(text, one_or_more(operation.get("tags"))))),
            deprecated=operation.get("deprecated") is True,
            parameters=tuple({(it.place, it.name): it for it in parameters}.values()),  # its own win
            bodies=self._contents(body),
            is_body_required=body.get("required") is True,
            responses=tuple(self._response(*entry) for entry in members(operation.get("responses")).items()),
            servers=_servers(operation) or _servers(item),
            security=_security(operation),
            callbacks=mapping(operation.get("callbacks")),
            sunset=text(operation.get("x-sunset")),
            stability=text(operation.get("x-stability-level")).lower(),
        )

    def _parameter(self, parameter: dict[str, Json]) -> Parameter:
        place = cast("Place", parameter["in"])
        style = text(parameter.get("style")) or ("simple" if place in ("path", "header") else "form")
        content = next(iter(self._contents(parameter)), Content("", parameter.get("schema")))
        return Parameter(
            name=text(parameter["name"]),
            place=place,
            style=style,
            explode=parameter.get("explode", style in ("form", "cookie")) is True,
            required=place == "path" or parameter.get("required") is True,
            deprecated=parameter.get("deprecated") is True,
            description=text(parameter.get("description")),
            schema=content.schema,
            examples=self._examples(parameter) or content.examples,
            media_type=content.media_type,
            sunset=text(parameter.get("x-sunset")),
        )

    def _response(self, status: str, written: Json) -> Response:
        response = self._follow(written)
        headers = (
            self._parameter(self._follow(header) | {"name": name, "in": "header"})
            for name, header in mapping(response.get("headers")).items()
        )
        return Response(status, text(response.get("description")), tuple(headers), self._contents(response))

    def _contents(self, holder: dict[str, Json]) -> tuple[Content, ...]:
        written = {media_type: self._follow(it) for media_type, it in mapping(holder.get("content")).items()}
        return tuple(
            Content(media_type, it.get("schema"), self._examples(it), mapping(it.get("encoding")))
            for media_type, it in written.items()
        )

    def _examples(self, holder: dict[str, Json]) -> tuple[Example, ...]:
        found = [] if holder.get("example") is None else [Example("", holder["example"])]
        for name, written in mapping(holder.get("examples")).items():
            example = self._follow(written)
            values = (example[key] for key in _EXAMPLE_KEYS if example.get(key) is not None)
            if (value := next(values, None)) is not None:
                found.append(Example(text(example.get("summary")) or name, value))
        return tuple(found)
