"""Turn each kind of body into what goes on the wire."""

import mimetypes
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from sendoff.engine.variables import Renderer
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
from sendoff.model.documents import Request
from sendoff.model.errors import UsageError

LocateFile = Callable[[str], Path]

_JSON_ESCAPE = re.compile(r"\\.")


@dataclass(frozen=True)
class FormPart:
    name: str
    content: str | Path
    content_type: str | None


@dataclass(frozen=True)
class Payload:
    content: str | Path | list[FormPart]
    content_type: str
    """The default, for a request that names none."""

    graphql: GraphqlBody | None = None
    """The operation that it holds, filled in."""

    @property
    def preview(self) -> str:
        """The body for history. A file is named, not shown."""
        if isinstance(self.content, list):
            return urlencode([(part.name, _preview(part.content)) for part in self.content], safe="<>/@")
        return _preview(self.content)

    @property
    def files(self) -> list[Path]:
        """These are read only as the request is sent."""
        contents = (
            [part.content for part in self.content] if isinstance(self.content, list) else [self.content]
        )
        return [content for content in contents if isinstance(content, Path)]


def build_payload(request: Request, renderer: Renderer, locate: LocateFile) -> Payload | None:
    if request.json_body is not None:
        return Payload(exact_json.dumps(renderer.data(request.json_body)), CONTENT_TYPES["json"])

    match text_body(request.body) if isinstance(request.body, str) else request.body:
        case TextBody(type=kind, text=text) if text:
            filled = json_text(text, renderer) if kind == "json" else renderer.text(text)
            return Payload(filled, CONTENT_TYPES[kind])
        case FormBody(fields=fields):
            pairs = [
                (renderer.text(field.name), renderer.text(field.value))
                for field in fields
                if field.enabled and field.name
            ]
            return Payload(urlencode(pairs), "application/x-www-form-urlencoded")
        case MultipartBody() as body:
            return _multipart(body, renderer, locate)
        case FileBody(path=path):
            file = _file(renderer.text(path), locate)
            return Payload(file, content_type_for(file))
        case GraphqlBody() as body:
            operation = body.replace(
                query=renderer.text(body.query),
                variables=json_text(body.variables, renderer),
                operation_name=renderer.text(body.operation_name),
            )
            return graphql_payload(operation)
        case _:
            return None


def json_text(template: str, renderer: Renderer) -> str:
    """Values are pasted in as they are. A secret, which nobody can escape by hand, is always escaped."""
    if "{{" not in template:
        return template
    texts, is_in_string = [], False
    for piece in renderer.pieces(template):
        is_escaped = is_in_string and (piece.secret or (piece.is_value and renderer.escapes_values))
        text = exact_json.dumps(piece.text)[1:-1] if is_escaped else piece.text
        is_in_string ^= _JSON_ESCAPE.sub("", text).count('"') % 2 == 1
        texts.append(text)
    return "".join(texts)


def _multipart(body: MultipartBody, renderer: Renderer, locate: LocateFile) -> Payload | None:
    parts = [
        FormPart(
            renderer.text(part.name),
            renderer.text(part.value) if part.file is None else _file(renderer.text(part.file), locate),
            renderer.text(part.content_type) or None,
        )
        for part in body.parts
        if part.enabled and (part.name or part.file)
    ]
    if any(character in (part.content_type or "") for part in parts for character in "\r\n"):
        raise UsageError("invalid_header", "A part's content type has a line break in it.", "Remove it.")
    return Payload(parts, "multipart/form-data") if parts else None


def graphql_payload(body: GraphqlBody) -> Payload:
    document = {"query": body.query}
    if body.variables.strip():
        try:
            document["variables"] = exact_json.loads(body.variables)
        except ValueError as error:
            message = f"The GraphQL variables are not valid JSON: {error}."
            raise UsageError("invalid_body", message, 'Write them as an object: {"id": 1}.') from None
    if body.operation_name:
        document["operationName"] = body.operation_name
    return Payload(exact_json.dumps(document), CONTENT_TYPES["json"], body)


def _file(path: str, locate: LocateFile) -> Path:
    if not path:
        raise UsageError(
            "invalid_body", "The body names no file to send.", "Choose a file, or turn that part off."
        )
    file = locate(path)
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        raise UsageError(
            "unreadable_file",
            f'There is no file "{path}" to send.',
            "Check its path, which starts at the workspace.",
        )
    return file


def content_type_for(file: Path) -> str:
    return mimetypes.guess_type(file.name)[0] or "application/octet-stream"


def _preview(content: str | Path) -> str:
    return content if isinstance(content, str) else f"<file {content.name}>"
