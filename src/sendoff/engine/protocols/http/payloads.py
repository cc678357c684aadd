"""Turn each kind of body into what goes on the wire."""

import json
import mimetypes
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlencode

from sendoff.engine.variables import Renderer
from sendoff.model import exact_json
from sendoff.model.bodies import FileBody, FormBody, GraphqlBody, MultipartBody, TextBody, text_body
from sendoff.model.documents import Request
from sendoff.model.errors import UsageError
from sendoff.workspace import disk

LocateFile = Callable[[str], Path]

_CONTENT_TYPES = {
    "json": "application/json",
    "text": "text/plain",
    "xml": "application/xml",
    "html": "text/html",
    "javascript": "application/javascript",
}


@dataclass(frozen=True)
class FormPart:
    name: str
    content: str | Path
    content_type: str | None


@dataclass(frozen=True)
class Payload:
    content: str | Path | list[FormPart]
    content_type: str | None
    """The default, for a request that names none. For multipart, httpx chooses it along with the boundary."""

    @property
    def preview(self) -> str:
        """The body for history. A file is named, not shown."""
        if isinstance(self.content, list):
            return urlencode([(part.name, _preview(part.content)) for part in self.content], safe="<>/@")
        return _preview(self.content)

    def open(self, files: ExitStack) -> dict[str, Any]:
        """The arguments for `httpx.Request`. Files are streamed, and opened anew for each redirect."""
        if isinstance(self.content, str):
            return {"content": self.content.encode()}
        if isinstance(self.content, Path):
            return {"content": _chunks(_open(self.content, files))}
        return {"files": [(part.name, _field(part, files)) for part in self.content]}


def build_payload(request: Request, renderer: Renderer, locate: LocateFile) -> Payload | None:
    if request.json_body is not None:
        return Payload(exact_json.dumps(renderer.data(request.json_body)), _CONTENT_TYPES["json"])

    match text_body(request.body) if isinstance(request.body, str) else request.body:
        case TextBody(type=kind, text=text) if text:
            return Payload(_text(text, renderer, is_json=kind == "json"), _CONTENT_TYPES[kind])
        case FormBody(fields=fields):
            pairs = [
                (renderer.text(field.name), renderer.text(field.value)) for field in fields if field.enabled
            ]
            return Payload(urlencode(pairs), "application/x-www-form-urlencoded")
        case MultipartBody() as body:
            return _multipart(body, renderer, locate)
        case FileBody(path=path):
            file = _file(renderer.text(path), locate)
            return Payload(file, _content_type_of(file))
        case GraphqlBody() as body:
            return Payload(_graphql(body, renderer), _CONTENT_TYPES["json"])
        case _:
            return None


def _text(template: str, renderer: Renderer, *, is_json: bool) -> str:
    """Values are pasted in as they are. Only a secret, which nobody can escape by hand, is escaped."""
    if not is_json or "{{" not in template:
        return renderer.text(template)
    text = ""
    for piece in renderer.pieces(template):
        is_quoted_secret = piece.secret and text.endswith('"')
        text += exact_json.dumps(piece.text)[1:-1] if is_quoted_secret else piece.text
    return text


def _multipart(body: MultipartBody, renderer: Renderer, locate: LocateFile) -> Payload | None:
    parts = [
        FormPart(
            renderer.text(part.name),
            renderer.text(part.value) if part.file is None else _file(renderer.text(part.file), locate),
            renderer.text(part.content_type) or None,
        )
        for part in body.parts
        if part.enabled
    ]
    if any(character in (part.content_type or "") for part in parts for character in "\r\n"):
        raise UsageError("invalid_header", "A part's content type has a line break in it.", "Remove it.")
    return Payload(parts, None) if parts else None


def _graphql(body: GraphqlBody, renderer: Renderer) -> str:
    document = {"query": renderer.text(body.query)}
    if variables := _text(body.variables, renderer, is_json=True).strip():
        try:
            document["variables"] = exact_json.loads(variables)
        except json.JSONDecodeError as error:
            message = f"The GraphQL variables are not valid JSON: {error.msg} on line {error.lineno}."
            raise UsageError("invalid_body", message, 'Write them as an object: {"id": 1}.') from None
    if body.operation_name:
        document["operationName"] = renderer.text(body.operation_name)
    return exact_json.dumps(document)


def _file(path: str, locate: LocateFile) -> Path:
    if not path:
        raise UsageError(
            "invalid_body", "The body names no file to send.", "Choose a file, or turn that part off."
        )
    file = locate(path)
    if not file.is_file():
        raise UsageError("unreadable_file", f'There is no file "{path}" to send.', "Check the path.")
    return file


def _content_type_of(file: Path) -> str:
    return mimetypes.guess_type(file.name)[0] or "application/octet-stream"


def _preview(content: str | Path) -> str:
    return content if isinstance(content, str) else f"<file {content.name}>"


def _field(part: FormPart, files: ExitStack) -> tuple[str | None, bytes | BinaryIO, str | None]:
    if isinstance(part.content, str):
        return None, part.content.encode(), part.content_type
    return part.content.name, _open(part.content, files), part.content_type or _content_type_of(part.content)


def _open(path: Path, files: ExitStack) -> BinaryIO:
    try:
        return files.enter_context(path.open("rb"))
    except OSError as error:
        raise disk.unreadable(path, error) from error


async def _chunks(file: BinaryIO) -> AsyncIterator[bytes]:
    while chunk := file.read(256 * 1024):
        yield chunk
