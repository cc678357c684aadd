"""Requests on their way to and from a script."""

from pathlib import Path
from urllib.parse import parse_qsl

from pydantic import ValidationError

from sendoff.engine.auth.postman import auth_from_postman
from sendoff.engine.protocols.http.client import Journey
from sendoff.engine.protocols.http.payloads import Payload
from sendoff.model import exact_json
from sendoff.model.bodies import Body, FileBody, FormBody, MultipartBody, Part, TextBody, text_body
from sendoff.model.calls.base import Call
from sendoff.model.documents import Auth, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import HttpSettings
from sendoff.model.validation import explain


def for_script(request: Request, auth: Auth | None) -> dict[str, Json]:
    """`auth` is the one that applies, which may be inherited."""
    body = request.body
    if request.json_body is not None:
        body = TextBody(type="json", text=exact_json.dumps(request.json_body))
    elif isinstance(body, str):
        body = text_body(body)

    kind = "noauth" if auth and auth.type == "none" else auth and auth.type
    return {
        "method": request.method,
        "url": request.url,
        "description": request.description,
        "params": [dict(entry) for entry in request.params],
        "pathParams": [dict(entry) for entry in request.path_params if entry.enabled],
        "headers": [dict(entry) for entry in request.headers],
        "body": _described(body) if body else None,
        "auth": {"type": kind, kind: auth.options} if auth else None,
    }


def as_sent(request: Request, journey: Journey) -> Request:
    outgoing = journey.outgoing
    return Request(
        method=outgoing.method,
        url=outgoing.url,
        description=request.description,
        headers=tuple(
            Entry(name=name, value=value) for name, value in journey.sent_headers or outgoing.headers
        ),
        body=_body_as_sent(request.body, outgoing.payload)
        if outgoing.payload
        else outgoing.preview or request.body,
    )


def with_changes(request: Request, changes: dict[str, Json]) -> Request:
    """A script may keep the files that a request already names, but can name no other."""
    parts = {key: changes[key] for key in ("method", "url", "headers", "body") if key in changes}
    try:
        given = Request.model_validate({"url": "", **parts})
    except ValidationError as error:
        message = f"A script made a request that is not valid: {explain(error, Request).message}"
        raise UsageError("invalid_script_request", message, "Check what it assigns.") from None
    if _files_in(given.body) - _files_in(request.body):
        hint = "Name the file in the request's own body."
        raise UsageError("invalid_script_request", "A script cannot choose a file to send.", hint)

    fixed = ("method", "body") if isinstance(request, Call) else ()
    changed: dict[str, Json] = {key: getattr(given, key) for key in parts if key not in fixed}
    if "url" in parts:
        changed["params"] = ()  # they are in the URL now
    if "body" in parts:
        changed["json_body"] = None
    if "auth" in changes:
        changed["auth"] = auth_from_postman(changes["auth"] or {"type": "noauth"})
    return request.replace(**changed)


def with_settings(request: Request, changes: dict[str, Json]) -> Request:
    """A script chooses how long to wait and how far to follow, but never a proxy or whom to trust."""
    allowed = {key: changes[key] for key in ("timeout", "maxRedirects", "followRedirects") if key in changes}
    try:
        return request.replace(settings=request.settings.overlaid_with(HttpSettings.model_validate(allowed)))
    except ValidationError as error:
        message = f"A script chose a setting that is not valid: {explain(error, HttpSettings).message}"
        raise UsageError("invalid_script_request", message, "Give it a whole number.") from None


def without_header(folder: Folder, name: str) -> Folder:
    return folder.replace(headers=tuple(it for it in folder.headers if it.name.lower() != name.lower()))


def _described(body: TextBody | Body) -> dict[str, Json]:
    assert not isinstance(body, str)
    rows = {"fields": [dict(entry) for entry in body.fields]} if isinstance(body, FormBody) else {}
    return body.model_dump() | rows


def _body_as_sent(typed: Body | None, payload: Payload) -> Body:
    match payload.content:
        case str() as text if isinstance(typed, FormBody):
            pairs = parse_qsl(text, keep_blank_values=True)
            return FormBody(type="form", fields=tuple(Entry(name=name, value=value) for name, value in pairs))
        case str() as text:
            return text_body(text)
        case Path() as path:
            return FileBody(type="file", path=path.name)
        case parts:
            described = (
                Part(name=part.name, file=part.content.name)
                if isinstance(part.content, Path)
                else Part(name=part.name, value=part.content)
                for part in parts
            )
            return MultipartBody(type="multipart", parts=tuple(described))


def _files_in(body: Body | None) -> set[str]:
    if isinstance(body, MultipartBody):
        return {part.file for part in body.parts if part.file}
    return {body.path} if isinstance(body, FileBody) else set()
