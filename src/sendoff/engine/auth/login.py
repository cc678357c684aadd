"""Login by a saved request, whose response holds the token."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from time import time
from typing import cast

from pydantic import Field

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.scheme import TokenScheme
from sendoff.engine.auth.source import Send, TokenSource, names_sent_by
from sendoff.engine.auth.tokens import Token, renewal_time
from sendoff.engine.current_values import text_in
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.model import exact_json
from sendoff.model.base import Text
from sendoff.model.documents import Auth
from sendoff.model.entries import with_values
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.templates import placeholder_for
from sendoff.model.tree import Step
from sendoff.safety.names import split_scheme

# Extracted under a credential's name, the token is masked before the login's own history is written.
_TOKEN, _EXPIRY = "login.token", "login.expiry"
_FIRST_TIMESTAMP = 1e9  # as a lifetime, this many seconds would be thirty years


class LoginAuth(TokenScheme):
    label = "Login request"

    request: Text
    collection: Text = ""
    token_from: Text = "$.access_token"
    expiry_from: Text = ""
    variables: dict[str, Text] = Field(default={}, title="Variables for the login")


class LoginSource(TokenSource):
    """Its `step` is the login request."""

    @cached_property
    def scheme(self) -> LoginAuth:
        return cast(LoginAuth, AUTH_TYPES.build("login", self.renderer().data(self.identity.auth.options)))

    @property
    def templates(self) -> dict[str, Json]:
        """A login that reads `{{username}}` gives another token for each data row."""
        request = self.step.request
        used = sorted(name for name in names_sent_by(request) if not name.startswith("$"))
        reads = {name: placeholder_for(name) for name in used}
        return super().templates | {"url": request.url.partition("?")[0], "reads": reads}

    def check(self) -> LoginAuth:
        if not any(item.pre_request_script for item in self.step.lineage):  # which might set what is missing
            self.renderer().data(self.templates)
        return self.scheme

    async def fetch(self, send: Send, previous: Token | None) -> Token:
        sources = {_TOKEN: self.scheme.token_from, _EXPIRY: self.scheme.expiry_from}
        extract = self.step.request.extract | {name: source for name, source in sources.items() if source}
        step = replace(self.step, request=self.step.request.replace(extract=extract, assertions=()))
        try:
            login = await send(step, _variables_of(self.identity.auth))
        finally:
            for name in sources:
                self.surroundings.assign("extracted", step, name, None)

        value = self._token_in(login)
        expiry = text_in(login.extracted.get(_EXPIRY, "")) or _expiry_claim(value)
        return Token(value, login.issuer, renewal_time(_lifetime(expiry)))

    def _token_in(self, login: Sent) -> str:
        subject = f'The login request "{self.step.request.name}"'
        if login.view is None:
            raise SendoffError("login_failed", f"{subject} was not sent.", "A script skipped it.")
        if login.view.status >= 400:
            hint = f"Check its credentials. Its response is in history as {login.history_id}."
            raise SendoffError("login_failed", f"{subject} was answered with {login.view.status}.", hint)

        value = split_scheme(text_in(login.extracted.get(_TOKEN, "")))[1]
        if value in ("", "null"):
            hint = f"Set tokenFrom to where it is. The response is in history as {login.history_id}."
            raise SendoffError("login_failed", f"{subject} gave no token at {self.scheme.token_from}.", hint)
        return value


def find_login(session: Session, collection: Json, request: Json) -> Step:
    if not request:
        raise UsageError("invalid_auth", "The login auth names no request.", 'Add the key "request".')
    collections = session.workspace.collections
    return collections.step(collections.find_request(str(collection or ""), str(request)))


def with_variables(login: Step, auth: Auth) -> Step:
    variables = with_values(login.request.vars, _variables_of(auth))
    return replace(login, request=login.request.replace(vars=variables))


def _variables_of(auth: Auth) -> dict[str, str]:
    written = auth.options.get("variables")
    texts = (
        {name: exact_json.text_of(value) for name, value in written.items()}
        if isinstance(written, dict)
        else {}
    )
    # `password: "{{password}}"` asks for what the login would read anyway, and is no cycle.
    return {name: text for name, text in texts.items() if text != placeholder_for(name)}


def _expiry_claim(token: str) -> str:
    if token.count(".") != 2:
        return ""
    import jwt

    with suppress(jwt.PyJWTError):
        return str(jwt.decode(token, options={"verify_signature": False}).get("exp", ""))
    return ""


def _lifetime(expiry: str) -> float | None:
    """From seconds to live, a Unix time in seconds or milliseconds, or an ISO date. Else a 401 will tell."""
    with suppress(ValueError):
        number = float(expiry)
        if number < _FIRST_TIMESTAMP:
            return number
        return (number if number < _FIRST_TIMESTAMP * 1000 else number / 1000) - time()
    with suppress(ValueError):
        moment = datetime.fromisoformat(expiry)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time()
    return None
