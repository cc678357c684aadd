"""What every auth type provides."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from sendoff.model.base import Model, Text
from sendoff.model.errors import UsageError

Place = Literal["header", "query", "cookie"]

CONFIDENTIAL = "confidential"
MULTILINE = "multiline"

Confidential = Annotated[Text, CONFIDENTIAL]
"""A field that forms hide. Its name must end like a credential's, which is what saving goes by."""

PrivateKey = Annotated[Text, CONFIDENTIAL, MULTILINE]


@dataclass(frozen=True)
class Credentials:
    """What to add to a request. None of it follows a redirect to another origin."""

    headers: dict[str, str] = field(default_factory=dict)
    params: dict[str, str] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)
    form: dict[str, str] = field(default_factory=dict)
    derived: tuple[str, ...] = ()
    """Values to mask that a signer worked out, beyond its Authorization header."""

    @classmethod
    def of_token(cls, token: str, place: Place, name: str, prefix: str) -> "Credentials":
        """Without a `name`, it goes where RFC 6750 puts it. The prefix is for a header only."""
        if place == "header":
            return cls(headers={name or "Authorization": f"{prefix} {token}".strip()}, derived=(token,))
        pair = {name or "access_token": token}
        return cls(params=pair, derived=(token,)) if place == "query" else cls(cookies=pair, derived=(token,))


@dataclass(frozen=True)
class Message:
    """A request as its server will see it."""

    method: str
    url: str
    """Encoded as on the wire, with the host of the Host header."""

    headers: dict[str, str]
    """By lower-case name."""

    body: Callable[[], Iterator[bytes]]


Handshake = Generator[Credentials, list[str], None]
"""Yields the credentials of each attempt, and is sent the WWW-Authenticate headers of a 401 in return."""

Memory = dict[Hashable, Any]
"""What a signer has learnt from servers, kept from one request of a run to the next."""


class AuthScheme(Model):
    """The fields are the keys under `auth:`, with their variables already filled in."""

    label: ClassVar[str]
    shown_when: ClassVar[dict[str, dict[str, list[str]]]] = {}
    """For forms: the fields that matter only while another has one of some values."""

    rare: ClassVar[tuple[str, ...]] = ()
    """For forms: the keys of the fields to fold away."""

    def credentials(self) -> Credentials:
        """Those that are the same for every request."""
        return Credentials()


class NoAuth(AuthScheme):
    """Send no credentials, whatever the folder or collection has."""

    label = "No auth"


class TokenScheme(AuthScheme):
    """Auth by a token that has to be fetched first. These fields say only where the token goes."""

    rare: ClassVar[tuple[str, ...]] = ("in", "name", "prefix")

    place: Place = Field(default="header", alias="in", title="Add to")
    name: Text = Field(default="", title="Header, parameter or cookie")
    prefix: Text = "Bearer"

    def presenting(self, token: str) -> Credentials:
        return Credentials.of_token(token, self.place, self.name, self.prefix)


class Signer(AuthScheme):
    """Auth that is worked out from the request itself, and so anew for each redirect and each retry."""

    needs_own_connection: ClassVar[bool] = False

    @abstractmethod
    def handshake(self, message: Message) -> Handshake: ...

    def recall(self, memory: Memory) -> None:
        """Called before the handshake. Most signers have nothing to remember."""

    def failure(self, cause: str, hint: str) -> UsageError:
        """A library's own words could quote a key, so they are never passed on."""
        return UsageError("invalid_auth", f"In the {self.label} auth: {cause}.", hint)

    def unreadable_key(self) -> UsageError:
        hint = "Give the whole key as unencrypted PEM, of the kind that the algorithm takes."
        return self.failure("the private key cannot be used", hint)


def as_pem(key: str) -> str:
    """CI variables and JSON key files often hold a key on one line, with its line breaks written out."""
    return key.replace("\\n", "\n")
