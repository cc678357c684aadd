"""The request as httpx takes it: the body's bytes, and the header that says how many there are."""

import os
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import ExitStack
from email.message import Message as MimeHeaders
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import httpx

from sendoff.engine.auth.scheme import Message
from sendoff.engine.protocols.http.failures import explain_failure
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.engine.protocols.http.payloads import FormPart, content_type_for
from sendoff.model.errors import UsageError
from sendoff.model.origins import over_http
from sendoff.model.wording import counted
from sendoff.workspace import disk

_EXPECT_NO_BODY = ("GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT")
_CHUNK_BYTES = 256 * 1024


class _Body(NamedTuple):
    content: bytes | Iterable[bytes] | None
    size: int


def frame(outgoing: Outgoing, url: httpx.URL, files: ExitStack) -> httpx.Request:
    """Files are streamed, and opened anew for each redirect. `files` closes them."""
    body = _body(outgoing, files)
    headers = [(name.encode(), value.encode()) for name, value in outgoing.headers]
    content = body.content if isinstance(body.content, bytes | None) else _streamed(body.content)
    request = httpx.Request(outgoing.method, url, headers=headers, content=content)

    if (typed_length := outgoing.header("content-length")) is not None:
        _check_length(typed_length, body.size)
    elif outgoing.payload and outgoing.has_header("transfer-encoding"):
        request.headers.pop("Content-Length", None)  # RFC 9112, section 6.2: never both
    elif not isinstance(body.content, bytes | None):
        del request.headers["Transfer-Encoding"]  # httpx's choice for a stream, which some servers refuse
        request.headers["Content-Length"] = str(body.size)
    elif outgoing.method not in _EXPECT_NO_BODY and not outgoing.has_header("transfer-encoding"):
        request.headers.setdefault("Content-Length", "0")  # RFC 9110, section 8.6
    return request


def message_of(outgoing: Outgoing, shown_as: str) -> Message:
    """What a signature has to cover: the request after httpx has encoded it."""
    try:
        url = httpx.URL(over_http(outgoing.url))
    except (httpx.InvalidURL, UnicodeError) as error:
        raise explain_failure(error, shown_as) from error

    def chunks() -> Iterator[bytes]:
        with ExitStack() as files:
            content = _body(outgoing, files).content or b""
            yield from (content,) if isinstance(content, bytes) else content

    headers: dict[str, str] = {}
    for name, value in outgoing.headers:
        key = name.lower()
        headers[key] = f"{headers[key]},{value}" if key in headers else value
    host = headers.setdefault("host", url.netloc.decode())
    return Message(outgoing.method, f"{url.scheme}://{host}{url.raw_path.decode()}", headers, chunks)


def _check_length(typed: str, size: int) -> None:
    """Found out on the wire, this would leave the server with half a request."""
    if typed != str(size):
        message = f"The Content-Length header does not match the body, which has {counted(size, 'byte')}."
        raise UsageError("invalid_header", message, "Remove the header, and Sendoff will work it out.")


def _body(outgoing: Outgoing, files: ExitStack) -> _Body:
    match outgoing.payload and outgoing.payload.content:
        case str() as text:
            content = text.encode()
            return _Body(content, len(content))
        case Path() as path:
            file = _open(path, files)
            chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
            return _Body(chunks, os.fstat(file.fileno()).st_size)
        case list() as parts:
            return _multipart(parts, outgoing.header("content-type") or "", files)
        case _:
            return _Body(None, 0)


def _multipart(parts: list[FormPart], content_type: str, files: ExitStack) -> _Body:
    header = MimeHeaders()
    header["Content-Type"] = content_type
    # httpx takes a given boundary only from a form-data type, so the parts are encoded under one.
    form_data = {"Content-Type": f"multipart/form-data; boundary={header.get_boundary()}"}
    fields = [(part.name, _field(part, files)) for part in parts]
    encoded = httpx.Request("POST", "", headers=form_data, files=fields)
    chunks = cast(httpx.SyncByteStream, encoded.stream)
    return _Body(chunks, int(encoded.headers["Content-Length"]))


def _field(part: FormPart, files: ExitStack) -> tuple[str | None, bytes | BinaryIO, str | None]:
    if isinstance(part.content, str):
        return None, part.content.encode(), part.content_type
    return part.content.name, _open(part.content, files), part.content_type or content_type_for(part.content)


def _open(path: Path, files: ExitStack) -> BinaryIO:
    try:
        return files.enter_context(path.open("rb"))
    except OSError as error:
        raise disk.unreadable(path, error) from error


async def _streamed(chunks: Iterable[bytes]) -> AsyncIterator[bytes]:
    for chunk in chunks:
        yield chunk
