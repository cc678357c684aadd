"""From a call's body and query to named values."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request

from sendoff.model import exact_json
from sendoff.model.errors import Problem
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.webhooks.replies import RefusalError

_FORM = "application/x-www-form-urlencoded"
_DEEPEST_NAME = 4
_LONGEST_NAME = 200
_HOW = "Send a JSON object or a form, in UTF-8."


async def body_of(request: Request, limits: Limits) -> bytes:
    most, body = limits.webhook_body_bytes, bytearray()
    problem = Problem("limit_exceeded", f"The body is over {most:,} bytes (webhookBodyBytes).", "Send less.")
    too_large = RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, problem)
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    try:
        async with asyncio.timeout(limits.webhook_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        problem = Problem("incomplete_body", "The body did not arrive whole.", "Send it again.")
        raise RefusalError(HTTPStatus.REQUEST_TIMEOUT, problem) from None
    return bytes(body)


def values_in(body: bytes, content_type: str, query: bytes) -> dict[str, Json]:
    """The body wins over the query. A member of an object also goes by its path, such as `sender.login`."""
    try:
        document = _fields_in(query) | _document_in(body, content_type.partition(";")[0].strip().lower())
        exact_json.dumps(document).encode()
    except (ValueError, RecursionError):
        problem = Problem("invalid_body", "The body or the query cannot be read.", _HOW)
        raise RefusalError(HTTPStatus.BAD_REQUEST, problem) from None
    return dict(_members(document, "", _DEEPEST_NAME))


def _document_in(body: bytes, media_type: str) -> dict[str, Json]:
    if not body.strip():
        return {}
    if media_type == _FORM and not body.lstrip().startswith((b"{", b"[")):  # `curl -d` calls any body a form
        return _with_payload(_fields_in(body))
    if media_type not in ("", _FORM, "text/plain") and not media_type.endswith(("/json", "+json")):
        problem = Problem("unsupported_body", "A body of that type is not taken.", _HOW)
        raise RefusalError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, problem)
    if not isinstance(document := exact_json.loads(body), dict):
        raise RefusalError(HTTPStatus.BAD_REQUEST, Problem("invalid_body", "The body is no object.", _HOW))
    return document


def _with_payload(fields: dict[str, Json]) -> dict[str, Json]:
    """Unless it is told otherwise, GitHub sends its JSON as the only field of a form."""
    if list(fields) == ["payload"]:
        with suppress(ValueError):
            if isinstance(document := exact_json.loads(fields["payload"]), dict):
                return fields | document
    return fields


def _fields_in(form: bytes) -> dict[str, Json]:
    return dict(parse_qsl(form.decode(), keep_blank_values=True, errors="strict"))


def _members(document: dict[str, Json], prefix: str, levels: int) -> Iterator[tuple[str, Json]]:
    for key, value in document.items():
        name = prefix + key
        if value is not None and len(name) <= _LONGEST_NAME:
            yield name, value
            if isinstance(value, dict) and levels > 1:
                yield from _members(value, f"{name}.", levels - 1)
