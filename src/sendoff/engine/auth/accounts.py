"""Logging in and out on purpose, and whether a sender could be used right now."""

from collections.abc import Callable
from contextlib import aclosing
from typing import Literal

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.authenticator import Authenticator
from sendoff.engine.auth.interactive import InteractiveLogin, Invitation
from sendoff.engine.auth.jars import forget_cookies
from sendoff.engine.auth.oauth2 import OAuth2Source
from sendoff.engine.auth.providers import Identity, identity_of, provider_step, senders_of
from sendoff.engine.auth.source import TOKEN_TYPES, TokenSource
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment
from sendoff.model.errors import SendoffError
from sendoff.model.tree import Step

# An error's own words could name a secret, so its code chooses among these.
_REASONS = {
    "unresolved_variable": "A variable or a secret that it needs has no value in this environment.",
    "not_found": "Its login request does not exist.",
}
_MISCONFIGURED = "Its auth is not valid. Sending as it will say why."


class SenderStatus(Model):
    provider: str
    name: str
    type: str
    is_default: bool
    usable: bool
    reason: str | None = None
    logged_in: bool | None = None
    """Whether it has a token that is good or can be refreshed. None for auth that fetches no token."""


class Login(Model):
    status: Literal["logged_in", "not_needed"]
    warnings: list[str] = []


def sender_statuses(
    session: Session, caller: Caller, environment: Environment | None, provider: str = ""
) -> list[SenderStatus]:
    pipeline = Pipeline(session, caller, SendOptions(environment))
    manifest = pipeline.surroundings.manifest
    return [
        _status(pipeline.delivery.authenticator, pipeline.surroundings, identity, is_default=position == 0)
        for name in ([provider] if provider else manifest.auth_providers)
        for position, identity in enumerate(senders_of(manifest, name).values())
    ]


def _status(
    authenticator: Authenticator, surroundings: Surroundings, identity: Identity, *, is_default: bool
) -> SenderStatus:
    status = SenderStatus(
        provider=identity.provider,
        name=identity.sender,
        type=identity.auth.type,
        is_default=is_default,
        usable=True,
    )
    step = provider_step(identity.provider)
    try:
        identity_of(surroundings.manifest, identity.provider, identity.sender)
        source = _source_of(authenticator, identity, step)
        if source is None:
            auth = authenticator.given_token(identity.auth, step) or identity.auth
            AUTH_TYPES.build(auth.type, surroundings.renderer(step).data(auth.options))
            return status

        token = authenticator.held(source)
        is_logged_in = token is not None and (not token.is_expired or bool(token.refresh_token))
        source.check()
    except SendoffError as error:
        return status.replace(usable=False, reason=_REASONS.get(error.problem.code, _MISCONFIGURED))

    if isinstance(source, OAuth2Source) and source.needs_a_person and not is_logged_in:
        reason = f"A person has to log in first: {source.login_command}"
        return status.replace(usable=False, reason=reason, logged_in=False)
    return status.replace(logged_in=is_logged_in)


def _source_of(authenticator: Authenticator, identity: Identity | None, step: Step) -> TokenSource | None:
    if (
        identity is None
        or identity.auth.type not in TOKEN_TYPES
        or authenticator.given_token(identity.auth, step)
    ):
        return None
    return authenticator.source(identity, step)


async def log_in(
    session: Session,
    caller: Caller,
    options: SendOptions,
    step: Step,
    invite: Callable[[Invitation], None],
    *,
    opens_browser: bool,
) -> Login:
    """Fetch a new token for the auth of `step`, which is not itself sent. Only a person may get here."""
    async with aclosing(Pipeline(session, caller, options)) as pipeline:
        authenticator = pipeline.delivery.authenticator
        sent = Sent(step, Turn(), None, session.redactor, session.limits.history_body_bytes, [])
        identity = authenticator.identity(sent, pipeline.surroundings.inherit(step).auth)
        source = _source_of(authenticator, identity, step)
        if source is None:
            return Login(status="not_needed")

        try:
            if isinstance(source, OAuth2Source) and source.needs_a_person:
                login = InteractiveLogin(source, pipeline.delivery.origins, invite, opens_browser)
                await authenticator.obtain(source, sent, login.fetch)
            else:
                await authenticator.obtain(source, sent, lambda send: source.fetch(send, None))
        finally:
            sent.warnings += pipeline.save()

    if session.tokens.is_volatile:
        sent.warnings.append("With no keyring, the token is kept only until this process ends.")
    return Login(status="logged_in", warnings=sent.warnings)


def log_out(session: Session, environment: Environment | None, provider: str = "", sender: str = "") -> int:
    """Forget a sender's tokens and own cookies, a provider's, or all. Count the tokens."""
    if provider:
        identity_of(session.workspace.manifest(), provider, sender)
    names = [
        name
        for name, token in session.tokens.read(environment).items()
        if provider in ("", token.sender[0]) and sender in ("", token.sender[1])
    ]
    session.tokens.forget(names, environment)
    forget_cookies(session, environment, provider, sender)
    return len(names)
