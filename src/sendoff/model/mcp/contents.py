"""The result of a tool, a resource or a prompt, as the pieces that a person reads."""

from collections.abc import Iterator
from typing import NamedTuple

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.wording import size_text


class Piece(NamedTuple):
    text: str = ""
    caption: str = ""
    """Who says it, or what it is if it is no plain text."""

    image: str = ""
    """In base64."""


def pieces_of(result: Json) -> list[Piece]:
    if not isinstance(result, dict):
        return []
    pieces = [_block(block) for block in _objects(result.get("content"))]
    pieces += map(_resource, _objects(result.get("contents")))
    for message in _objects(result.get("messages")):
        said = _block(next(_objects([message.get("content")]), {}))
        pieces.append(said._replace(caption=_caption(message.get("role"), said.caption)))
    if not pieces and (structured := result.get("structuredContent")) is not None:
        pieces.append(Piece(exact_json.indent(exact_json.dumps(structured))))
    return pieces


def _block(block: dict[str, Json]) -> Piece:
    match block.get("type"):
        case "text":
            return Piece(exact_json.text_of(block.get("text", "")))
        case "image" | "audio":
            return _binary(str(block.get("data", "")), block.get("mimeType"), block["type"])
        case "resource":
            return _resource(next(_objects([block.get("resource")]), {}))
        case "resource_link":
            return Piece(str(block.get("uri", "")), _caption("link", block.get("name")))
        case other:
            return Piece(exact_json.dumps(block), _caption(other))


def _resource(resource: dict[str, Json]) -> Piece:
    uri, kind = resource.get("uri"), resource.get("mimeType")
    if "blob" in resource:
        return _binary(str(resource["blob"]), kind, uri)
    return Piece(exact_json.text_of(resource.get("text", "")), _caption(uri, kind))


def _binary(encoded: str, kind: Json, name: Json) -> Piece:
    size = size_text(len(encoded.rstrip("=")) * 3 // 4)
    return Piece(caption=_caption(name, kind, size), image=encoded if str(kind).startswith("image/") else "")


def _caption(*parts: Json) -> str:
    return " · ".join(str(part) for part in parts if part)


def _objects(listed: Json) -> Iterator[dict[str, Json]]:
    return (it for it in (listed if isinstance(listed, list) else ()) if isinstance(it, dict))
