"""OAuth 2 (RFC 6749): its options, and the requests to a token endpoint."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal, TypeVar, cast
from urllib.parse import parse_qsl

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.scheme import Confidential, Credentials, TokenScheme
from sendoff.engine.auth.source import Send, TokenSource, beside
from sendoff.engine.auth.tokens import Token, renewal_time
from sendoff.engine.sent import Sent
from sendoff.engine.variables import Value
from sendoff.model import exact_json
from sendoff.model.base import Text
from sendoff.model.bodies import FormBody
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import entries_of
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.templates import placeholder_for

ENDPOINT_KEYS = ("tokenUrl", "refreshUrl", "authUrl", "deviceUrl")

Grant = Literal["client_credentials", "password", "authorization_code", "device_code"]
ReplyT = TypeVar("ReplyT", bound="Reply")

_NEEDED: dict[Grant, tuple[str, ...]] = {
    "client_credentials": ("tokenUrl", "clientId"),
    "password": ("tokenUrl", "username"),
    "authorization_code": ("tokenUrl", "clientId", "authUrl"),
    "device_code": ("tokenUrl", "clientId", "deviceUrl"),
}


class OAuth2Auth(TokenScheme):
    label = "OAuth 2"
    rare = ("refreshUrl", "clientAuth", "tokenParams", "authParams", "accessToken", *TokenScheme.rare)
    shown_when = {
        "username": {"grant": ["password"]},
        "password": {"grant": ["password"]},
        "auth_url": {"grant": ["authorization_code"]},
        "redirect_uri": {"grant": ["authorization_code"]},
        "device_url": {"grant": ["device_code"]},
        "auth_params": {"grant": ["authorization_code", "device_code"]},
    }

    grant: Grant = "client_credentials"
    token_url: Text = Field(default="", title="Token URL")
    client_id: Text = Field(default="", title="Client ID")
    client_secret: Confidential = ""
    scope: Text = ""
    username: Text = ""
    password: Confidential = ""
    auth_url: Text = Field(default="", title="Authorisation URL")
    redirect_uri: Text = Field(default="", title="Redirect URI")
    device_url: Text = Field(default="", title="Device authorisation URL")
    refresh_url: Text = Field(default="", title="Refresh URL")
    client_auth: Literal["header", "body"] = Field(default="header", title="Send the client secret in")
    token_params: dict[str, Text] = Field(default={}, title="More token parameters")
    auth_params: dict[str, Text] = Field(default={}, title="More authorisation parameters")
    access_token: Confidential = ""
    """One that was obtained elsewhere. It is sent as it is, and no other is fetched."""

    def credentials(self) -> Credentials:
        return self.presenting(self.access_token) if self.access_token else Credentials()


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)


class _Issued(Reply):
    access_token: str = Field(min_length=1)
    expires_in: float | None = None
    refresh_token: str | None = None


class GrantError(SendoffError):
    """The authorisation server said no. `reason` is its error code (RFC 6749, section 5.2)."""

    def __init__(self, answer: Sent, status: int, fields: Mapping[str, Json]) -> None:
        self.reason, self.status = str(fields.get("error") or ""), status
        said = ": ".join(str(fields[key])[:300] for key in ("error", "error_description") if fields.get(key))
        outcome = f"said {said.rstrip('.')}" if said else "gave no token"
        super().__init__(
            "oauth_failed",
            f"The authorisation server answered {status} and {outcome}.",
            f"Check the OAuth 2 options. The response is in history as {answer.history_id}.",
        )


class OAuth2Source(TokenSource):
    @cached_property
    def scheme(self) -> OAuth2Auth:
        options = self.renderer().data(self.identity.auth.options)
        scheme = cast(OAuth2Auth, AUTH_TYPES.build("oauth2", options))
        if missing := [key for key in _NEEDED[scheme.grant] if not options.get(key)]:
            message = f"In the oauth2 auth: the {scheme.grant} grant needs {' and '.join(missing)}."
            raise UsageError(
                "invalid_auth", message, "Add that, or give an accessToken that you already have."
            )
        return scheme

    @property
    def needs_a_person(self) -> bool:
        return self.scheme.grant in ("authorization_code", "device_code")

    async def fetch(self, send: Send, previous: Token | None) -> Token:
        if previous and previous.refresh_token and (token := await self._refresh(send, previous)):
            return token
        if self.needs_a_person:
            hint = f"A person can log in from the app, or by running: {self.login_command}"
            raise SendoffError("login_required", "This auth needs a person to log in.", hint)

        fields = {"grant_type": self.scheme.grant, "scope": self.written("scope")}
        if self.scheme.grant == "password":
            fields |= {"username": self.written("username"), "password": self.written("password")}
        return await self.request_token(send, fields)

    @property
    def login_command(self) -> str:
        environment, identity = self.surroundings.environment, self.identity
        if identity.provider:
            target = [identity.provider, "--as", identity.sender]
        else:
            collection = ["--collection", self.step.ancestors[0].name] if self.step.ancestors else []
            target = [*collection, "--request", self.step.request.name if self.step.ref else "REQUEST"]
        return shlex.join(
            ["sendoff", "auth", "login", *target, "-e", environment.name if environment else ""]
        )

    def written(self, key: str) -> str:
        """An option with its variables still in it, so that the pipeline knows which secrets it sends."""
        return exact_json.text_of(self.identity.auth.options.get(key) or "")

    def written_params(self, key: str) -> dict[str, str]:
        params = self.identity.auth.options.get(key) or {}
        return {name: exact_json.text_of(value) for name, value in params.items()}

    async def request_token(
        self, send: Send, fields: dict[str, str], issued: Mapping[str, Value] = {}, url_key: str = "tokenUrl"
    ) -> Token:
        answer = await self.post(send, url_key, self.written_params("tokenParams") | fields, issued)
        reply = read_reply(answer, _Issued)
        # Some servers say 0 for a token that does not expire.
        renew_at = renewal_time(reply.expires_in or None)
        return Token(reply.access_token, answer.issuer, renew_at, reply.refresh_token or "")

    async def post(
        self, send: Send, url_key: str, fields: dict[str, str], issued: Mapping[str, Value] = {}
    ) -> Sent:
        """`fields` are templates. `issued` are more fields, from a server, in which braces mean nothing."""
        for credential in (self.scheme.client_secret, self.scheme.password):
            self.session.redactor.learn(credential)

        client, auth = (
            {"client_id": self.written("clientId"), "client_secret": self.written("clientSecret")},
            None,
        )
        if not self.scheme.client_secret:
            del client["client_secret"]
        elif self.scheme.client_auth == "header":
            pair = {"username": client.pop("client_id"), "password": client.pop("client_secret")}
            auth = Auth.model_validate({"type": "basic", **pair})

        values = {f"oauth2.{name}": value for name, value in issued.items()}
        form = fields | client | dict(zip(issued, map(placeholder_for, values), strict=True))
        request = Request(
            name="OAuth 2",
            method="POST",
            url=self.written(url_key),
            headers=entries_of({"Accept": "application/json"}),
            auth=auth,
            body=FormBody(
                type="form", fields=entries_of({name: text for name, text in form.items() if text})
            ),
        )
        return await send(beside(self.step, request), values)

    async def _refresh(self, send: Send, previous: Token) -> Token | None:
        """None when the server no longer takes the refresh token."""
        issued = {"refresh_token": self.secret(previous.refresh_token, previous.issuer)}
        url_key = "refreshUrl" if self.scheme.refresh_url else "tokenUrl"
        try:
            token = await self.request_token(send, {"grant_type": "refresh_token"}, issued, url_key)
        except GrantError as error:
            if error.status >= 500 or error.status == 429:  # that is no verdict on the token
                raise
            self.session.tokens.forget([self.name], self.surroundings.environment)
            return None
        return replace(token, refresh_token=token.refresh_token or previous.refresh_token)


def read_reply(answer: Sent, model: type[ReplyT]) -> ReplyT:
    view = answer.view
    assert view is not None, "no script can skip a token request"
    fields = view.json if isinstance(view.json, dict) else dict(parse_qsl(view.text))
    try:
        if view.status < 300:
            return model.model_validate(fields)
    except ValidationError:
        pass  # some servers report an error under the status 200
    raise GrantError(answer, view.status, fields)
