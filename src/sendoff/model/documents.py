"""The files of a workspace."""

import string
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from math import prod
from random import Random, SystemRandom
from typing import Annotated, Self, cast

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    model_validator,
)

from sendoff.model import exact_json
from sendoff.model.base import Data, Document, Model, Text, as_data, is_blank
from sendoff.model.bodies import Body, GraphqlBody
from sendoff.model.bodies import DataEffect as DataEffect
from sendoff.model.entries import Entries
from sendoff.model.exact_json import Json
from sendoff.model.origins import with_scheme
from sendoff.model.settings import DriftSettings, HttpSettings, RedactionRules

FORMAT = 1

Keyword = Annotated[Text, AfterValidator(str.strip), AfterValidator(str.lower)]


_SYSTEM_RANDOM = SystemRandom()
_ID_SOURCE = ContextVar[Random]("id_source", default=_SYSTEM_RANDOM)


def new_id(length: int = 8) -> str:
    """A random id. It starts with a letter, so that YAML never needs to quote it."""
    alphabets = [string.ascii_lowercase, *[string.ascii_lowercase + string.digits] * (length - 1)]
    number = _ID_SOURCE.get().randrange(prod(map(len, alphabets)))  # one draw, since each is a system call
    characters = []
    for alphabet in alphabets:
        number, index = divmod(number, len(alphabet))
        characters.append(alphabet[index])
    return "".join(characters)


@contextmanager
def repeatable_ids(seed: int) -> Iterator[None]:
    """A change that is made twice with one seed, first as a rehearsal, gives its items the same ids."""
    token = _ID_SOURCE.set(Random(seed))
    try:
        yield
    finally:
        _ID_SOURCE.reset(token)


class Pluggable(Model):
    """A `type` with options of its own. The engine's class for that type validates the options."""

    model_config = ConfigDict(extra="allow")

    type: Keyword

    @property
    def options(self) -> dict[str, Json]:
        return self.model_extra or {}


class Auth(Pluggable):
    """How a request authenticates. `none` stops inheritance; `inherit` is the same as no `auth` key."""

    @model_validator(mode="before")
    @classmethod
    def _read_nulls(cls, data: object) -> object:
        """Other unquoted words keep their spelling, since `True` may be a password."""
        return exact_json.map_strings(data, lambda text: None if is_blank(text) else text)


class Check(Pluggable):
    name: Text = ""
    enabled: bool = True


Checks = tuple[Annotated[Check, BeforeValidator(as_data)], ...]


class Item(Document):
    """Something with a place in a list. Without an `id` or a `name`, its path supplies them."""

    id: Text = ""
    name: Text = ""
    order: Text = ""


SAFE_METHODS = frozenset({"GET", "HEAD", "OPTIONS", "TRACE", "QUERY"})


class Request(Item):
    """An HTTP request. Those of other protocols, in `model/calls/`, are its subclasses."""

    model_config = ConfigDict(polymorphic_serialization=True)

    description: Text = ""
    operation: Text = ""
    """The method and path, such as `GET /pets/{id}`, that it stands for in its collection's `spec`."""

    method: Annotated[Text, AfterValidator(str.strip), AfterValidator(str.upper)] = "GET"
    url: Text
    path_params: Entries = ()
    params: Entries = ()
    headers: Entries = ()
    cookies: Entries = ()
    auth: Auth | None = None
    body: Body | None = None
    json_body: Data = Field(default=None, alias="json")
    vars: Entries = ()
    extract: dict[str, Text] = {}
    assertions: Checks = ()
    pre_request_script: Text = ""
    test_script: Text = ""
    settings: HttpSettings = HttpSettings()

    @property
    def protocol(self) -> str:
        return "http"

    @property
    def takes_credentials(self) -> bool:
        """Whether auth and headers that are meant for an API apply to it."""
        return True

    @property
    def label(self) -> str:
        """What stands before it in a list: its method, or its protocol."""
        return self.method

    @property
    def address(self) -> str:
        """Where it goes, as a list shows that."""
        return self.url

    @property
    def effect(self) -> DataEffect:
        if self.method == "POST" and isinstance(self.body, GraphqlBody):
            return self.body.effect
        return "reads" if self.method in SAFE_METHODS else "writes"

    def with_scheme(self, url: str) -> str:
        """What its filled-in `url` means, if that names no scheme."""
        return with_scheme(url)

    @classmethod
    def kind_for(cls, written: Json) -> type[Self]:
        if cls is not Request or not isinstance(written, dict) or written.keys() <= _keys_of_http():
            return cls
        from sendoff.model.calls import call_type_of  # which are subclasses of this

        return cast(type[Self], call_type_of(written) or cls)

    @model_validator(mode="wrap")
    @classmethod
    def _read_as_its_kind(cls, written: Json, read: ModelWrapValidatorHandler[Self]) -> Self:
        kind = cls.kind_for(written)
        if kind is not cls:
            return kind.model_validate(written)
        if isinstance(written, dict) and "type" in written:  # which has done its job
            if cls is Request and str(written["type"]).strip().lower() != "http":
                from sendoff.model.calls import advice_on_type

                complaint = "its type should be http, graphql, grpc, websocket, mcp or llm"
                raise ValueError(f"{complaint}. {advice_on_type(written['type'])}".rstrip(". "))
            written = {key: value for key, value in written.items() if key != "type"}
        return read(written)

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        if self.body is not None and self.json_body is not None:
            raise ValueError("a request takes body or json, not both")
        return self


@cache
def _keys_of_http() -> set[str]:
    return {key for name, field in Request.model_fields.items() for key in (name, field.alias or name)}


WHAT_IS_SENT = ("method", "url", "path_params", "params", "headers", "cookies", "auth", "body", "json_body")
"""The keys of a request that a server sees."""


class Folder(Item):
    """A folder or a collection: what the requests inside it inherit."""

    docs: Text = ""
    spec: Text = ""
    """The OpenAPI document in the workspace that a collection was made from."""

    variables: Entries = ()
    headers: Entries = ()
    auth: Auth | None = None
    pre_request_script: Text = ""
    test_script: Text = ""
    settings: HttpSettings = HttpSettings()


class Example(Document):
    """A saved response, with the request that produced it."""

    name: Text = ""
    status: int | None = None
    status_text: Text = ""
    headers: Entries = ()
    body: Text = ""
    request: Request | None = None


class Examples(Document):
    examples: tuple[Example, ...] = ()


class Environment(Item):
    production: bool = False
    variables: Entries = ()
    secrets: tuple[Text, ...] = ()


class AuthProvider(Document):
    """A way to authenticate that requests share by name."""

    description: Text = ""
    auth: Auth
    senders: dict[str, dict[str, Json]] = {}
    """Identities, each with the keys of `auth` that are its own. The first is the default."""


class Manifest(Document):
    """`workspace.json`."""

    format: int
    id: Text = ""
    name: Text = ""
    variables: Entries = ()
    secrets: tuple[Text, ...] = ()
    settings: HttpSettings = HttpSettings()
    redact: RedactionRules = RedactionRules()
    drift: DriftSettings = DriftSettings()
    auth_providers: dict[str, AuthProvider] = {}
