"""A request's address and body in their parts, with their variables left in, as exporters need them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from sendoff.engine.protocols.http.payloads import content_type_for
from sendoff.formats.parts import FORM
from sendoff.model import exact_json
from sendoff.model.bodies import (
    CONTENT_TYPES,
    FileBody,
    FormBody,
    GraphqlBody,
    MultipartBody,
    TextBody,
    text_body,
)
from sendoff.model.documents import Example, Request
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.templates import PLACEHOLDER

_URL = re.compile(r"(?:([^/?#]+)://)?(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.DOTALL)
_KEPT_AS_TYPED = re.compile(f"({PLACEHOLDER.pattern}|%[0-9A-Fa-f]{{2}})")


class Address(NamedTuple):
    scheme: str
    userinfo: str
    host: str
    """With its port. A variable here may hold a scheme and a path too."""

    path: str
    query: str
    fragment: str

    @classmethod
    def of(cls, url: str) -> "Address":
        parts = _URL.fullmatch(url.strip())
        assert parts is not None  # every part may be empty
        return cls(*parts.groups(default=""))

    @property
    def origin(self) -> str:
        if self.scheme:
            return f"{self.scheme}://{self.host}"
        return self.host if self.host.startswith("{{") or not self.host else f"http://{self.host}"


def encoded(template: str) -> str:
    """A parameter's name or value as it is sent. Its variables, and the escapes that it has, stay."""
    pieces = _KEPT_AS_TYPED.split(template)
    return "".join(
        piece if place % 2 else quote(piece, safe=":@,!$'()*", errors="replace")
        for place, piece in enumerate(pieces)
    )


def body_of(request: Request) -> TextBody | FormBody | MultipartBody | FileBody | GraphqlBody | None:
    """Whichever way it was written. A `json:` body is the text that is sent for it."""
    if request.json_body is not None:
        return TextBody(type="json", text=exact_json.dumps(request.json_body))
    body = text_body(request.body) if isinstance(request.body, str) else request.body
    return None if isinstance(body, TextBody) and not body.text else body


def graphql_document(body: GraphqlBody) -> dict[str, Json]:
    document: dict[str, Json] = {"query": body.query}
    if body.variables.strip():
        document["variables"] = body.variables  # when a variable in them keeps them from being JSON
        with suppress(ValueError):
            document["variables"] = exact_json.loads(body.variables)
    return document | ({"operationName": body.operation_name} if body.operation_name else {})


def content_type_of(request: Request) -> str:
    """What its body is sent as. Empty when it has none."""
    declared = _declared_type(request.headers)
    match body_of(request):
        case TextBody(type=kind):
            return declared or CONTENT_TYPES[kind]
        case FormBody():
            return declared or FORM
        case MultipartBody():
            return declared if declared.lower().startswith("multipart/") else "multipart/form-data"
        case FileBody(path=path):
            return declared or content_type_for(Path(path))
        case GraphqlBody():
            return declared or CONTENT_TYPES["json"]
    return ""


def content_type_in(example: Example) -> str:
    return _declared_type(example.headers) or CONTENT_TYPES[text_body(example.body).type]


def _declared_type(headers: Iterable[Entry]) -> str:
    return next((it.value for it in headers if it.enabled and it.name.lower() == "content-type"), "")
