"""What the ways of fetching a token have in common."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from sendoff.engine.auth.providers import Identity
from sendoff.engine.auth.scheme import Credentials, TokenScheme
from sendoff.engine.auth.tokens import Token
from sendoff.engine.current_values import issued_secret
from sendoff.engine.options import Row
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Renderer, Value
from sendoff.model import exact_json
from sendoff.model.calls.base import Call
from sendoff.model.documents import WHAT_IS_SENT, Auth, Request
from sendoff.model.exact_json import Json
from sendoff.model.templates import names_in
from sendoff.model.tree import Step
from sendoff.safety.secrets import Secret

TOKEN_TYPES = frozenset({"oauth2", "login"})

_PLACEMENT_KEYS = frozenset({"in", "name", "prefix"})


Send = Callable[[Step, Mapping[str, Value]], Awaitable[Sent]]
"""Sends a step through the pipeline, with values that beat every variable. It raises if no response came."""


class Presented(NamedTuple):
    credentials: Credentials
    secret: Secret


@dataclass
class TokenSource(ABC):
    """Where one request's token comes from."""

    session: Session
    surroundings: Surroundings
    identity: Identity
    step: Step
    """The step whose variables the auth reads."""

    row: Row | None = None

    @cached_property
    @abstractmethod
    def scheme(self) -> TokenScheme: ...

    @abstractmethod
    async def fetch(self, send: Send, previous: Token | None) -> Token: ...

    def check(self) -> TokenScheme:
        """Raise if something that a fetch would need is missing or wrong."""
        return self.scheme

    @property
    def templates(self) -> dict[str, Json]:
        """All that decides whose token it is."""
        return {key: value for key, value in self.identity.auth.options.items() if key not in _PLACEMENT_KEYS}

    @cached_property
    def name(self) -> str:
        """What the token is kept and allowed under. Agents may see it, so no secret's value goes into it."""
        renderer, names = self.renderer(lenient=True), self.session.redactor.names

        def public(value: Json, key: str = "") -> Json:
            if isinstance(value, dict):
                return {inner: public(item, inner) for inner, item in value.items()}
            text = exact_json.text_of(value)
            return [list(names_in(text)), "" if key in names else renderer.masked_text(text)]

        owner = [self.identity.provider, self.identity.sender]
        return ".".join(filter(None, [*owner, "token", _digest([owner, public(self.templates)])[:12]]))

    def fingerprint(self) -> str:
        return _digest(self.renderer(lenient=True).data(self.templates))

    def renderer(self, *, lenient: bool = False) -> Renderer:
        return self.surroundings.renderer(self.step, self.row, lenient=lenient)

    def secret(self, value: str, issuer: str) -> Secret:
        self.session.redactor.learn(value)
        return issued_secret(self.name, value, self.surroundings.environment, issuer)

    def present(self, token: Token) -> Presented:
        return Presented(self.scheme.presenting(token.value), self.secret(token.value, token.issuer))


def beside(step: Step, request: Request) -> Step:
    """`request` with the variables and connection settings of `step`, but no inherited auth or scripts."""
    folders = tuple(
        folder.replace(headers=(), auth=None, pre_request_script="", test_script="")
        for folder in step.ancestors
    )
    # A redirect would take the credentials somewhere that nobody wrote down.
    settings = step.request.settings.replace(follow_redirects=False)
    auth = request.auth or Auth(type="none")
    return Step(request.replace(auth=auth, vars=step.request.vars, settings=settings), folders)


def names_sent_by(request: Request) -> set[str]:
    own = request.own_keys() if isinstance(request, Call) else {}
    return set(names_in(exact_json.dumps([request.model_dump(include=set(WHAT_IS_SENT)), own])))


def _digest(data: Json) -> str:
    return sha256(exact_json.dumps(data).encode(errors="surrogatepass")).hexdigest()
