"""The kinds of request body."""

from typing import Annotated, Literal

from pydantic import Discriminator, Tag

from sendoff.model.base import Model, Text
from sendoff.model.entries import Entries, Entry

DataEffect = Literal["reads", "writes", "unknown"]
"""What a request does to the server's data. It is unknown if only the server can tell."""

TextKind = Literal["json", "text", "xml", "html", "javascript"]

CONTENT_TYPES: dict[TextKind, str] = {
    "json": "application/json",
    "text": "text/plain",
    "xml": "application/xml",
    "html": "text/html",
    "javascript": "application/javascript",
}

METHODS_WITHOUT_BODY = ("GET", "HEAD", "COPY", "PURGE", "UNLOCK")
"""Those whose body Postman leaves out, as the setting `pruneBody` does."""


class TextBody(Model):
    """Text that is sent byte for byte. `type` only chooses the default Content-Type."""

    type: TextKind
    text: Text = ""


class FormBody(Model):
    type: Literal["form"]
    fields: Entries = ()


class Part(Entry):
    """One part of a multipart body: `value`, or the content of `file`."""

    file: Text | None = None
    content_type: Text = ""


class MultipartBody(Model):
    type: Literal["multipart"]
    parts: tuple[Part, ...] = ()


class FileBody(Model):
    type: Literal["file"]
    path: Text = ""


class GraphqlBody(Model):
    type: Literal["graphql"]
    query: Text = ""
    variables: Text = ""
    operation_name: Text = ""

    @property
    def operation_kind(self) -> str | None:
        from sendoff.model.graphql.documents import kind_of

        return kind_of(self.query, self.operation_name)

    @property
    def effect(self) -> DataEffect:
        kind = self.operation_kind
        return "unknown" if kind is None else "writes" if kind == "mutation" else "reads"


def text_body(text: str) -> TextBody:
    """What a bare `body:` string means: its first character tells JSON and XML from plain text."""
    start = text.lstrip()[:2]
    if start.startswith(("{", "[")) and start != "{{":
        return TextBody(type="json", text=text)
    return TextBody(type="xml" if start.startswith("<") else "text", text=text)


def _kind_of(body: object) -> str | None:
    if not isinstance(body, dict | list | Model):
        return "(bare)"
    kind = body.get("type") if isinstance(body, dict) else getattr(body, "type", None)
    return "(text)" if kind in ("json", "text", "xml", "html", "javascript") else f"({kind})"


Body = Annotated[
    Annotated[Text, Tag("(bare)")]
    | Annotated[TextBody, Tag("(text)")]
    | Annotated[FormBody, Tag("(form)")]
    | Annotated[MultipartBody, Tag("(multipart)")]
    | Annotated[FileBody, Tag("(file)")]
    | Annotated[GraphqlBody, Tag("(graphql)")],
    Discriminator(
        _kind_of,
        custom_error_type="body_kind",
        custom_error_message=(
            "Input should be text, or have a type: json, text, xml, html, javascript, form, multipart, "
            "file or graphql. To write a JSON body as YAML, use the key json instead"
        ),
    ),
]
