"""What a document says, in one shape whichever version it was written in.

Schemas stay as they were written, with their `$ref`s, since they may be circular. `References` follows those.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from sendoff.model.exact_json import Json, Location
from sendoff.openapi.references import References

Place = Literal["path", "query", "querystring", "header", "cookie"]

IGNORED_HEADERS = ("accept", "content-type", "authorization")
"""OpenAPI ignores header parameters of these names, since it describes them elsewhere."""

Requirement = dict[str, list[str]]
"""Security schemes that are needed together, each with its scopes. An empty one means that none is needed."""


@dataclass(frozen=True)
class Server:
    url: str
    """With each variable's default filled in. It may be relative to where the document is served."""

    description: str = ""


@dataclass(frozen=True)
class Tag:
    name: str
    description: str = ""
    parent: str = ""


@dataclass(frozen=True)
class Example:
    name: str
    value: Json


@dataclass(frozen=True)
class Content:
    """A body of one media type."""

    media_type: str
    schema: Json = None
    examples: tuple[Example, ...] = ()
    encoding: dict[str, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class Parameter:
    name: str
    place: Place
    style: str
    explode: bool
    required: bool = False
    deprecated: bool = False
    description: str = ""
    schema: Json = None
    examples: tuple[Example, ...] = ()
    media_type: str = ""
    """Set when the value is written as a body of that type, and not by `style`."""

    sunset: str = ""


@dataclass(frozen=True)
class Response:
    status: str
    """A code, a range such as `4XX`, or `default`."""

    description: str = ""
    headers: tuple[Parameter, ...] = ()
    contents: tuple[Content, ...] = ()


@dataclass(frozen=True)
class Endpoint:
    """One method on one path: what OpenAPI calls an operation."""

    method: str
    path: str
    location: Location
    operation_id: str = ""
    summary: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    deprecated: bool = False
    parameters: tuple[Parameter, ...] = ()
    bodies: tuple[Content, ...] = ()
    is_body_required: bool = False
    responses: tuple[Response, ...] = ()
    servers: tuple[Server, ...] = ()
    """Its own or its path's. With none, the document's apply."""

    security: tuple[Requirement, ...] | None = None
    """Alternatives. With None, the document's apply."""

    callbacks: dict[str, Json] = field(default_factory=dict)
    """As written, since one may refer to itself. `callbacks_of` reads them."""

    sunset: str = ""
    stability: str = ""
    """Its `x-sunset` and `x-stability-level`, as written."""

    @property
    def has_callbacks(self) -> bool:
        return bool(self.callbacks)

    @property
    def key(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def short_id(self) -> str:
        """Its `operationId`, without the path and the method that FastAPI appends to a function's name."""
        appended = re.sub(r"\W", "_", f"{self.path}_{self.method.lower()}")
        return self.operation_id.removesuffix(appended) or self.operation_id


@dataclass(frozen=True)
class Definition:
    openapi: str
    title: str
    version: str
    description: str
    servers: tuple[Server, ...]
    tags: tuple[Tag, ...]
    endpoints: tuple[Endpoint, ...]
    webhooks: tuple[Endpoint, ...]
    """Requests that the API makes. Their `path` is their name."""

    security: tuple[Requirement, ...]
    security_schemes: dict[str, dict[str, Json]]
    references: References

    def security_of(self, endpoint: Endpoint) -> tuple[Requirement, ...]:
        return self.security if endpoint.security is None else endpoint.security
