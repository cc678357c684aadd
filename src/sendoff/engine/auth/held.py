"""The token that a request would be sent with: how it stands, and forgetting it."""

from typing import Literal

from sendoff.engine.auth.oauth2 import OAuth2Source
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.caller import Caller
from sendoff.model.tree import Step


class TokenStatus(Model):
    state: Literal["not_needed", "missing", "valid", "expired"]
    renew_at: float | None = None
    """In seconds since the epoch. None if the issuer gave it no lifetime."""

    can_refresh: bool = False
    needs_a_person: bool = False


class HeldToken:
    def __init__(self, session: Session, caller: Caller, options: SendOptions, step: Step) -> None:
        pipeline = Pipeline(session, caller, options)
        sent = Sent(step, Turn(), None, session.redactor, session.limits.history_body_bytes, [])
        self._session = session
        self._environment = options.environment
        self._authenticator = pipeline.delivery.authenticator
        self._source = self._authenticator.plan(sent, pipeline.surroundings.inherit(step)).source

    def status(self) -> TokenStatus:
        if self._source is None:
            return TokenStatus(state="not_needed")
        needs_a_person = isinstance(self._source, OAuth2Source) and self._source.needs_a_person
        token = self._authenticator.held(self._source)
        if token is None:
            return TokenStatus(state="missing", needs_a_person=needs_a_person)
        return TokenStatus(
            state="expired" if token.is_expired else "valid",
            renew_at=token.renew_at,
            can_refresh=bool(token.refresh_token),
            needs_a_person=needs_a_person,
        )

    def forget(self) -> int:
        """Count the tokens that were forgotten."""
        if self._source is None or self._source.name not in self._session.tokens.read(self._environment):
            return 0
        self._session.tokens.forget([self._source.name], self._environment)
        return 1
