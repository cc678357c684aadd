"""What a response's body is, which decides how it can be shown and what its file is called."""

import mimetypes
import re
from dataclasses import dataclass
from email.message import Message
from pathlib import PurePosixPath
from typing import Literal, Self
from urllib.parse import unquote

from sendoff.model.content import Content, content_of, has_whole_body
from sendoff.model.event_stream import is_event_stream
from sendoff.model.json_layout import starts_as_json
from sendoff.model.results import Exchange

Form = Literal["json", "xml", "html", "svg", "events", "text", "image", "binary"]

_IMAGE_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|\0\0\x01\0[^\0]\0|II\*\0|MM\0\*", re.DOTALL
)
_DECLARED_FORMS: tuple[Form, ...] = ("svg", "html", "xml")
_MARKUP_STARTS: dict[str, Form] = {"<!doctype html": "html", "<html": "html", "<svg": "svg", "<?xml": "xml"}
_SUFFIXES = {"json": ".json", "xml": ".xml", "html": ".html", "svg": ".svg"}
_UNSAFE_IN_A_NAME = re.compile(r"[^\w .()+-]+")
_LONGEST_NAME = 80


@dataclass(frozen=True)
class Received:
    content: Content
    form: Form
    language: str
    """For its colours. Broken JSON, or JSON Lines, is only text, and still has those of JSON."""

    @classmethod
    def of(cls, exchange: Exchange) -> Self:
        content, declared = content_of(exchange), _media_type(exchange)
        form = _form_of(exchange, content)
        if form == "text":
            return cls(content, form, next((it for it in ("json", "javascript") if it in declared), ""))
        return cls(content, form, "xml" if form == "svg" else form)


def _media_type(exchange: Exchange) -> str:
    return exchange.content_type.partition(";")[0].strip().lower()


def _form_of(exchange: Exchange, content: Content) -> Form:
    """Servers often declare the wrong type, so the first bytes count for more."""
    if exchange.body_state == "binary":
        return "image" if _IMAGE_SIGNATURE.match(content.read(0, 16)) else "binary"
    if is_event_stream(exchange.content_type):
        return "events"

    texts = content.texts()
    start, has_more = next(texts, "").lstrip(), next(texts, None) is not None
    is_whole = not has_more and has_whole_body(exchange)
    if start.startswith(("{", "[")) and starts_as_json(start, is_whole=is_whole):
        return "json"

    declared = (form for form in _DECLARED_FORMS if form in _media_type(exchange))
    sniffed = (form for opening, form in _MARKUP_STARTS.items() if start[:20].lower().startswith(opening))
    return next(declared, None) or next(sniffed, "text")


def file_name_for(exchange: Exchange, form: Form) -> str:
    """The name that the server suggests, without any folder; or else one from the address."""
    message = Message()
    for header in exchange.headers:
        if header.name.lower() == "content-disposition":
            message[header.name] = header.value
    address = unquote(re.split("[?#]", exchange.request.url)[0].partition("://")[2].partition("/")[2])
    last_part = PurePosixPath((message.get_filename() or address).replace("\\", "/")).name
    name = PurePosixPath(_UNSAFE_IN_A_NAME.sub("_", last_part)[-_LONGEST_NAME:].strip(". ") or "response")

    usual = _SUFFIXES.get(form) or mimetypes.guess_extension(_media_type(exchange))
    return name.name if name.suffix else name.name + (usual or (".bin" if form == "binary" else ".txt"))
