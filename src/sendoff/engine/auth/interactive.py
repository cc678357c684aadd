"""The OAuth 2 grants that need a person: a code with PKCE (RFC 7636), and a device code (RFC 8628)."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from secrets import token_urlsafe
from threading import Thread
from typing import NamedTuple

from pydantic import AliasChoices, Field

from sendoff.engine.auth.oauth2 import GrantError, OAuth2Source, Reply, read_reply
from sendoff.engine.auth.source import Send
from sendoff.engine.auth.tokens import Token
from sendoff.engine.destinations import destinations_of
from sendoff.engine.variables import Value, Verbatim
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.origins import origin_of, with_scheme
from sendoff.model.settings import HttpSettings
from sendoff.model.targets import is_web_address
from sendoff.safety.guards import OriginGuard

_BROWSER_SECONDS = 300
_SLOW_DOWN_SECONDS = 5  # RFC 8628, section 3.5


class Invitation(NamedTuple):
    """Where a person has to go, and what to type there. It is a server's text, to be shown as text."""

    url: str
    user_code: str = ""


class _DeviceOffer(Reply):
    device_code: str
    user_code: str
    verification_uri: str = Field(validation_alias=AliasChoices("verification_uri", "verification_url"))
    expires_in: float = 900
    interval: float = 5


@dataclass(frozen=True)
class InteractiveLogin:
    source: OAuth2Source
    origins: OriginGuard
    invite: Callable[[Invitation], None]
    opens_browser: bool

    async def fetch(self, send: Send) -> Token:
        is_for_device = self.source.scheme.grant == "device_code"
        return await (self._by_device_code(send) if is_for_device else self._by_browser(send))

    async def _by_browser(self, send: Send) -> Token:
        from sendoff.engine.auth.callback import Callback

        source, verifier = self.source, token_urlsafe(64)
        async with Callback(source.scheme.redirect_uri) as callback:
            url = await self._authorisation_url(callback.uri, callback.state, verifier)
            self.invite(Invitation(url))
            if self.opens_browser:
                Thread(target=webbrowser.open, args=(url,), daemon=True).start()  # it may not return for long
            async with _waiting(_BROWSER_SECONDS):
                answer = await callback.answer

        if "code" not in answer:
            said = ": ".join(answer[key][:300] for key in ("error", "error_description") if key in answer)
            message = f"The login was not granted: {said.rstrip('.') or 'no code came back'}."
            raise SendoffError("login_failed", message, "Try again, or check the client's registration.")

        issuer = origin_of(with_scheme(source.scheme.token_url)) or ""
        proofs = {
            "code": source.secret(answer["code"], issuer),
            "code_verifier": source.secret(verifier, issuer),
        }
        issued: dict[str, Value] = {**proofs, "redirect_uri": Verbatim(callback.uri)}
        return await source.request_token(send, {"grant_type": "authorization_code"}, issued)

    async def _authorisation_url(self, redirect_uri: str, state: str, verifier: str) -> str:
        from oauthlib.oauth2 import WebApplicationClient

        from sendoff.engine.protocols.http import urls

        source, renderer = self.source, self.source.renderer()
        url = renderer.text(source.written("authUrl"))
        if not is_web_address(url):  # the system would open any scheme
            hint = "Write it like https://login.example.com/authorize."
            raise UsageError("invalid_auth", "The authUrl is not an HTTP address.", hint)

        written = {"client_id": source.written("clientId"), "scope": source.written("scope")}
        params = renderer.data(source.written_params("authParams") | written) | {
            "response_type": "code",
            "redirect_uri": redirect_uri,
            "state": state,
            "code_challenge": WebApplicationClient(source.scheme.client_id).create_code_challenge(
                verifier, "S256"
            ),
            "code_challenge_method": "S256",
        }
        await self.origins.admit(renderer.secrets, destinations_of(url, (), HttpSettings(), proxy=""))
        pairs = [f"{urls.encode(name)}={urls.encode(value)}" for name, value in params.items() if value]
        return urls.with_query(url, pairs)

    async def _by_device_code(self, send: Send) -> Token:
        source = self.source
        fields = source.written_params("authParams") | {"scope": source.written("scope")}
        answer = await source.post(send, "deviceUrl", fields)
        offer = read_reply(answer, _DeviceOffer)
        self.invite(Invitation(offer.verification_uri, offer.user_code))

        grant = {"grant_type": "urn:ietf:params:oauth:grant-type:device_code"}
        issued = {"device_code": source.secret(offer.device_code, answer.issuer)}
        interval = max(offer.interval, 1)
        async with _waiting(offer.expires_in):
            while True:
                await asyncio.sleep(interval)
                try:
                    return await source.request_token(send, grant, issued)
                except GrantError as error:
                    if error.reason == "slow_down":
                        interval += _SLOW_DOWN_SECONDS
                    elif error.reason != "authorization_pending":
                        raise


@asynccontextmanager
async def _waiting(seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        message = f"Nobody finished the login within {seconds:,.0f} seconds."
        raise SendoffError("login_failed", message, "Start it again.") from None
