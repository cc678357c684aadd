"""The tokens that auth has fetched, kept per environment like any other issued secret."""

import asyncio
import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from time import time

from sendoff.model.documents import Environment
from sendoff.safety.redaction import Redactor
from sendoff.safety.sealed import SealedShelf

_LONGEST_MARGIN_SECONDS = 30


@dataclass(frozen=True)
class Token:
    value: str = field(repr=False)
    issuer: str
    renew_at: float | None = None
    refresh_token: str = field(default="", repr=False)
    sender: tuple[str, str] = ("", "")
    """The provider and the sender that it is for, if any."""

    fingerprint: str = field(default="", repr=False)
    """Of the credentials that earned it, so that it is not used once they have changed."""

    cookies: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    """Those that its login set, for a parallel iteration that takes the token without logging in."""

    @property
    def is_expired(self) -> bool:
        return self.renew_at is not None and self.renew_at <= time()


def renewal_time(lifetime: float | None) -> float | None:
    """A little before a token expires, so that it does not do so on its way."""
    return None if lifetime is None else time() + lifetime - min(lifetime / 10, _LONGEST_MARGIN_SECONDS)


class TokenStore:
    def __init__(self, shelf: SealedShelf, redactor: Redactor) -> None:
        self._shelf = shelf
        self._redactor = redactor
        self.locks = defaultdict[str, asyncio.Lock](asyncio.Lock)
        """By token, so that parallel iterations log in once, and spend a refresh token once."""

    @property
    def is_volatile(self) -> bool:
        return self._shelf.is_volatile

    def read(self, environment: Environment | None) -> dict[str, Token]:
        tokens = {}
        for name, content in self._shelf.read(_id_of(environment)).items():
            stored = json.loads(content)
            tokens[name] = Token(**stored | {"sender": tuple(stored["sender"])})
            self._protect(name, tokens[name], environment)
        return tokens

    def keep(self, name: str, token: Token, environment: Environment | None) -> None:
        self._protect(name, token, environment)
        self._shelf.write({name: json.dumps(asdict(token))}, _id_of(environment))

    def forget(self, names: list[str], environment: Environment | None) -> None:
        self._shelf.write(dict.fromkeys(names), _id_of(environment))

    def _protect(self, name: str, token: Token, environment: Environment | None) -> None:
        self._redactor.learn(token.value, slot=("token", _id_of(environment), name))
        self._redactor.learn(token.refresh_token, slot=("refresh token", _id_of(environment), name))


def _id_of(environment: Environment | None) -> str:
    return environment.id if environment else ""
