"""A message to send over a connection, in its full form."""

from base64 import b64decode
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sendoff.model import exact_json
from sendoff.model.base import Data, Document, Text
from sendoff.model.bodies import text_body
from sendoff.model.entries import Entries
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json

Format = Literal["text", "json", "base64", "args"]
Qos = Annotated[int, Field(ge=0, le=2)]

FORMATS: dict[Format, str] = {"text": "text", "json": "json_data", "base64": "base64", "args": "args"}
"""The keys that may hold its content, each with its field."""

JSON_TEXTS = ("json", "args")


class Outbound(Document):
    """It has at most one of `text`, `json`, `base64` and `args`."""

    name: Text = ""
    topic: Text = ""
    event: Text = ""
    text: Text | None = None
    json_data: Data = Field(default=None, alias="json")
    """Data, or a string that is JSON as text, in which a variable can stand where a number goes."""

    base64: Text | None = None
    args: Data = None
    """Socket.IO: a list, for an event with several arguments."""

    after: int | None = Field(default=None, ge=1)
    """On connecting, it is held back until this many messages have come in all."""

    ack: bool | None = None
    qos: Qos | None = None
    retain: bool = False
    key: Text | None = None
    partition: int | None = Field(default=None, ge=0)
    headers: Entries = ()
    """A Kafka record's headers, or MQTT 5's user properties."""

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if sum(getattr(self, field) is not None for field in FORMATS.values()) > 1:
            raise ValueError("a message takes one of text, json, base64 and args")
        return self

    @classmethod
    def of(cls, payload: Json) -> Self:
        """An entry of `send`, which is all content whatever keys it has."""
        if payload is None:
            return cls(json_data="null")
        return cls(text=payload) if isinstance(payload, str) else cls(json_data=payload)

    @classmethod
    def typed(cls, text: str) -> Self:
        """From an argument or a line, which is JSON if it looks so. Either way its text is sent as it is."""
        return cls(json_data=text) if text_body(text).type == "json" else cls(text=text)

    @property
    def format(self) -> Format | None:
        return next((key for key, field in FORMATS.items() if getattr(self, field) is not None), None)

    @property
    def as_text(self) -> str:
        """Its content as it is typed."""
        return exact_json.text_of(getattr(self, FORMATS[self.format])) if self.format else ""

    def payload(self) -> str | bytes:
        """What goes on the wire, once its variables are filled in."""
        if self.base64 is None:
            return self.as_text
        try:
            return b64decode("".join(self.base64.split()), validate=True)
        except ValueError:
            hint = "Use the standard alphabet, with its padding, or send it as text."
            raise UsageError("invalid_message", "A message's base64 is not valid.", hint) from None
