"""Who may call: the Host and the Origin, the secret, and how often."""

import hmac
import math
from collections import deque
from collections.abc import Callable, Collection
from http import HTTPStatus
from time import monotonic
from typing import Literal

from starlette.datastructures import Headers

from sendoff.model.errors import Problem
from sendoff.model.origins import address_in
from sendoff.webhooks.replies import RefusalError

Proof = Literal["secret", "signature"]

_SECRET_HEADERS = ("x-webhook-secret", "x-gitlab-token")
_SIGNATURE_HEADER = "x-hub-signature-256"
_MINUTE = 60
_MOST_KEYS = 10_000


def refuse_foreign(headers: Headers, names: Collection[str]) -> None:
    """A web page can reach this server under a name of its own, or with a form. Neither gets in."""
    authority = headers.get("host", "").lower()
    name, colon, port = authority.rpartition(":")
    host = name if colon and port.isdigit() else authority
    if not (address_in(host) or host == "localhost" or host in names):
        hint = "Start it with --public-host NAME to be called by another name."
        problem = Problem("unknown_host", "This server does not go by that name.", hint)
        raise RefusalError(HTTPStatus.MISDIRECTED_REQUEST, problem)
    if "origin" in headers and headers["origin"].lower().partition("://")[2] != authority:
        raise RefusalError(
            HTTPStatus.FORBIDDEN, Problem("foreign_origin", "A web page may not call this.", "")
        )


def proof_of(secret: str, headers: Headers, body: bytes) -> Proof:
    """How the call shows that it knows the secret. It raises if it does not."""
    key = secret.encode()
    scheme, _, token = headers.get("authorization", "").partition(" ")
    offered = [token if scheme.lower() == "bearer" else "", *(headers.get(it, "") for it in _SECRET_HEADERS)]
    if any(_is_same(key, text) for text in offered):
        return "secret"
    signature = "sha256=" + hmac.new(key, body, "sha256").hexdigest()
    if _is_same(signature.encode(), headers.get(_SIGNATURE_HEADER, "").lower()):
        return "signature"

    hint = "Send it as a bearer token or in X-Webhook-Secret, or sign the body in X-Hub-Signature-256."
    challenge = {"WWW-Authenticate": 'Bearer realm="sendoff"'}  # RFC 6750, section 3
    raise RefusalError(
        HTTPStatus.UNAUTHORIZED, Problem("unauthorized", "The secret is missing or wrong.", hint), challenge
    )


def _is_same(expected: bytes, header: str) -> bool:
    return hmac.compare_digest(expected, header.strip().encode("latin-1"))  # the bytes as they came


class Rate:
    """So many in any minute, for each key."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._times: dict[str, deque[float]] = {}

    def insist_on_room(self, key: str) -> None:
        times, now = self._times.get(key, deque()), self._clock()
        while times and times[0] <= now - _MINUTE:
            times.popleft()
        if len(times) >= self._per_minute:
            wait = math.ceil(times[0] + _MINUTE - now) if times else _MINUTE
            message = f"There were more than {self._per_minute:,} calls in a minute (webhookCallsPerMinute)."
            problem = Problem("limit_exceeded", message, f"Try again in {wait} s.")
            raise RefusalError(HTTPStatus.TOO_MANY_REQUESTS, problem, {"Retry-After": str(wait)})

    def count(self, key: str) -> None:
        self._times[key] = times = self._times.pop(key, deque())
        times.append(self._clock())
        if len(self._times) > _MOST_KEYS:
            del self._times[next(iter(self._times))]
