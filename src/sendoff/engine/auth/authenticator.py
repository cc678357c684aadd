"""Decide whose auth a request gets, and see that its token is there and fresh."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.providers import Identity, ProviderAuth, identity_of, senders_of
from sendoff.engine.auth.source import TOKEN_TYPES, Send, TokenSource
from sendoff.engine.auth.tokens import Token
from sendoff.engine.options import Row
from sendoff.engine.protocols.http.cookies import Jar
from sendoff.engine.provisions import Provisions
from sendoff.engine.sent import Sent
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Renderer, Scope, Value
from sendoff.model.documents import Auth, Request
from sendoff.model.errors import NotFoundError, StorageError, UsageError
from sendoff.model.tree import Step

if TYPE_CHECKING:
    from sendoff.engine.delivery import SendAside

_SENDS_NOTHING = Auth.model_construct(type="bearer")  # unlike `none`, it also rules out the URL's password
_GIVEN_TOKEN_KEYS = ("accessToken", "in", "name", "prefix")


class Plan(NamedTuple):
    auth: Auth | None
    source: TokenSource | None = None


class Authenticator:
    """Serves one pipeline, which sends one request at a time."""

    def __init__(
        self,
        provisions: Provisions,
        surroundings: Surroundings,
        send_aside: "SendAside",
        jar_of: Callable[[Sent], AbstractContextManager[Jar]],
    ) -> None:
        self._session = provisions.session
        self._options = provisions.options
        self._surroundings = surroundings
        self._send_aside = send_aside
        self._jar_of = jar_of
        # A jar that starts empty has to get the cookies of a token's login, which `token` sees to.
        self._tokens = {} if provisions.options.is_isolated else provisions.tokens
        self._logins = provisions.logins
        self._being_fetched: dict[str, Identity] = {}
        self._errand_values: Mapping[str, Value] = {}

    def renderer(self, sent: Sent) -> Renderer:
        """For a request that fetches a token, what its auth gave it beats every variable."""
        lenient = self._options.as_newman
        if not self._errand_values:
            return self._surroundings.renderer(sent.step, sent.turn.row, lenient=lenient)
        scopes = self._surroundings.scopes(sent.step, sent.turn.row)
        scopes = replace(scopes, layers=[*scopes.layers, Scope("auth", self._errand_values)])
        return Renderer(scopes, self._session.redactor, self._session.limits, lenient=lenient)

    def plan(self, sent: Sent, request: Request) -> Plan:
        """`request` has inherited its auth already."""
        identity = self.identity(sent, request.auth)
        if identity is None or identity.auth.type not in TOKEN_TYPES:
            return Plan(identity.auth if identity else None)
        if given := self.given_token(identity.auth, sent.step, sent.turn.row):
            return Plan(given)
        if self._options.as_newman:
            sent.warnings.append("Its auth holds no access token. As in Newman, none was fetched.")
            return Plan(_SENDS_NOTHING)

        source = self.source(identity, sent.step, sent.turn.row)
        is_the_login = identity.auth.type == "login" and source.step.ref == sent.step.ref
        return Plan(_SENDS_NOTHING, None if is_the_login or _has_typed_token(request, identity) else source)

    def identity(self, sent: Sent, auth: Auth | None) -> Identity | None:
        if provided := self.provided(sent, auth):
            return provided
        if self._wanted and not _wants_none(sent, auth):
            self._warn_of_unused_sender(sent, self._wanted.rpartition("/")[2])
        return Identity(auth) if auth else None

    def provided(self, sent: Sent, auth: Auth | None) -> Identity | None:
        """The sender that it goes as, if a provider supplies its auth."""
        if _wants_none(sent, auth):
            return None

        manifest = self._surroundings.manifest
        provider, _, sender = self._wanted.rpartition("/")
        if provider and not _stands_apart(sent.step):
            return identity_of(manifest, provider, sender)
        if auth and auth.type == "provider":
            named = cast(ProviderAuth, AUTH_TYPES.build("provider", self.renderer(sent).data(auth.options)))
            return identity_of(manifest, named.name, sender or named.sender)
        return None

    @property
    def is_fetching(self) -> bool:
        return bool(self._being_fetched)

    @property
    def logging_in(self) -> Identity | None:
        """The provider's sender whose token is being fetched, if any."""
        return next(
            (identity for identity in reversed(self._being_fetched.values()) if identity.provider), None
        )

    @property
    def _wanted(self) -> str:
        return "" if self._being_fetched else self._options.sender

    def given_token(self, auth: Auth, step: Step, row: Row | None = None) -> Auth | None:
        """An OAuth 2 auth that already holds its token, without the secrets that it will not send."""
        renderer = self._surroundings.renderer(step, row, lenient=True)
        if auth.type != "oauth2" or not renderer.data(auth.options.get("accessToken")):
            return None
        options = {key: value for key, value in auth.options.items() if key in _GIVEN_TOKEN_KEYS}
        return Auth.model_validate(options | {"type": "oauth2"})

    def source(self, identity: Identity, step: Step, row: Row | None = None) -> TokenSource:
        if identity.auth.type == "oauth2":
            from sendoff.engine.auth.oauth2 import OAuth2Source

            return OAuth2Source(self._session, self._surroundings, identity, step, row)

        from sendoff.engine.auth.login import LoginSource, find_login, with_variables

        options = identity.auth.options
        named = str(options.get("collection") or ""), str(options.get("request") or "")
        if named not in self._logins:
            self._logins[named] = find_login(self._session, *named)
        login = with_variables(self._logins[named], identity.auth)
        return LoginSource(self._session, self._surroundings, identity, login, row)

    def held(self, source: TokenSource) -> Token | None:
        """The token that is at hand, which may have expired."""
        token = self._tokens.get(source.name)
        return token if token and token.fingerprint == source.fingerprint() else None

    async def token(
        self, source: TokenSource, sent: Sent, refused: Token | None = None
    ) -> tuple[Token, bool]:
        """A token other than the `refused` one, and whether it was issued just now."""

        def is_good(token: Token) -> bool:
            return not token.is_expired and token != refused

        if (token := self.held(source)) and is_good(token):
            return token, False

        # Only the outermost fetch locks, or two pipelines could each wait for the other.
        async with nullcontext() if self._being_fetched else self._session.tokens.locks[source.name]:
            if kept := self._session.tokens.read(self._options.environment).get(source.name):
                self._tokens[source.name] = kept
            if (token := self.held(source)) and is_good(token):
                with self._jar_of(sent) as jar:
                    jar.add(token.cookies)
                return token, False
            return await self.obtain(source, sent, lambda send: source.fetch(send, token)), True

    async def obtain(
        self, source: TokenSource, sent: Sent, fetch: Callable[[Send], Awaitable[Token]]
    ) -> Token:
        """Fetch a token on behalf of `sent`, and keep it."""
        if source.name in self._being_fetched:
            message = f'The login request "{source.step.request.name}" depends on its own token.'
            raise UsageError("login_cycle", message, "Give one of the logins the auth type none.")

        self._tokens.pop(source.name, None)
        with self._jar_of(sent) as jar:
            before = jar.as_stored()
            self._being_fetched[source.name] = source.identity
            try:
                token = await fetch(partial(self._run_errand, source, sent))
            finally:
                self._being_fetched.pop(source.name, None)
            cookies = dict(jar.as_stored().items() - before.items())

        sender = source.identity.provider, source.identity.sender
        token = replace(token, sender=sender, fingerprint=source.fingerprint(), cookies=cookies)
        self._tokens[source.name] = token
        try:
            self._session.tokens.keep(source.name, token, self._options.environment)
        except StorageError as error:
            sent.warnings.append(f"The token was not saved. {error} {error.problem.hint}")
        return token

    async def _run_errand(
        self, source: TokenSource, sent: Sent, step: Step, values: Mapping[str, Value]
    ) -> Sent:
        # A script can change the request's own auth, and so put there any secret that it has read.
        carrying = sent.held_to if source.identity.auth is sent.step.request.auth else []
        outer_values, self._errand_values = self._errand_values, values
        try:
            errand = await self._send_aside(sent, step, carrying)
        finally:
            self._errand_values = outer_values

        sent.warnings += errand.warnings
        if errand.error:
            raise errand.error
        return errand

    def _warn_of_unused_sender(self, sent: Sent, sender: str) -> None:
        manifest = self._surroundings.manifest
        known = [name for provider in manifest.auth_providers for name in senders_of(manifest, provider)]
        if sender not in known:
            raise NotFoundError("sender", sender, known)
        sent.warnings.append(f'It was not sent as "{sender}", because its auth names no provider.')


def _wants_none(sent: Sent, auth: Auth | None) -> bool:
    return not sent.step.request.takes_credentials or (auth is not None and auth.type == "none")


def _stands_apart(step: Step) -> bool:
    """Whether it only borrows a collection's variables, as a script's request does. It may go to anyone."""
    return step.ref is None and bool(step.ancestors) and not any(folder.auth for folder in step.ancestors)


def _has_typed_token(request: Request, identity: Identity) -> bool:
    """A typed header would win, so a token would be fetched for nothing."""
    options = identity.auth.options
    name = str(options.get("name") or "Authorization").lower()
    typed = (header.name.lower() for header in request.headers if header.enabled)
    return options.get("in", "header") == "header" and name in typed
