"""What the requests of every protocol but plain HTTP have in common."""

from typing import ClassVar, Self

from pydantic import SerializerFunctionWrapHandler, model_serializer, model_validator

from sendoff.model.base import Document, Text
from sendoff.model.documents import DataEffect, Request
from sendoff.model.exact_json import Json

_WRITTEN_FIRST = ("id", "name", "order", "type", "description", "server", "endpoint", "target", "url")
_WRITTEN_LAST = ("auth", "vars", "extract", "assertions", "preRequestScript", "testScript", "settings")


class CallKeys(Document):
    """A protocol's own keys. A saved call and a test step both take them."""

    kind: ClassVar[str]
    noun: ClassVar[str]
    """As in "a gRPC call"."""

    marks: ClassVar[tuple[str, ...]]
    """The keys by which a file or a step without a `type` is known to be of this one."""

    unused: ClassVar[tuple[str, ...]] = ("method", "body", "json_body")
    """The fields of an HTTP request that mean nothing here."""

    json_texts: ClassVar[tuple[str, ...]] = ()
    """Fields in which a string is JSON as text, so that a variable can stand where a number goes."""

    sequences: ClassVar[tuple[str, ...]] = ()
    """Lists whose members have only their place to tell them by, so that two versions are compared whole."""

    url: Text = ""

    @model_validator(mode="after")
    def _has_no_unused_keys(self) -> Self:
        for name in self.unused:
            field = type(self).model_fields[name]
            if getattr(self, name) != field.default:
                raise ValueError(f"{self.noun} takes no {field.alias or name}")
        return self


class Call(CallKeys, Request):
    """A request in another protocol. It inherits, is saved and is checked just as one in HTTP."""

    unsent: ClassVar[tuple[str, ...]] = ()
    """Its own fields that play no part in a send."""

    @classmethod
    def own_fields(cls) -> list[str]:
        """Those that say what is sent, beyond the address, the headers and the auth."""
        names = (*(() if "method" in cls.unused else ("method",)), *cls.model_fields.keys())
        shared = {*Request.model_fields, "type", *cls.unsent} - {"method"} | set(cls.unused)
        return [name for name in dict.fromkeys(names) if name not in shared]

    @classmethod
    def family(cls) -> type[Request]:
        return Request

    @property
    def protocol(self) -> str:
        return self.kind

    @property
    def effect(self) -> DataEffect:
        return "unknown"

    def own_keys(self) -> dict[str, Json]:
        """The `own_fields`, as a file has them."""
        written = self.model_dump(include=set(self.own_fields()), exclude_defaults=True)
        return {key: value for key, value in written.items() if key != "type"}

    @model_serializer(mode="wrap")
    def _in_reading_order(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Json]:
        data: dict[str, Json] = {"type": self.kind, **serialize(self)}
        first = [key for key in _WRITTEN_FIRST if key in data]
        rest = sorted((key for key in data if key not in first), key=_WRITTEN_LAST.__contains__)
        return {key: data[key] for key in (*first, *rest)}
