"""httpx's Digest calculation, without its sending."""

import hashlib
from functools import partial

import httpx


class _DigestAuth(httpx.DigestAuth):
    # RFC 7616 has these two, and httpx lacks them.
    _ALGORITHM_TO_HASH_FUNCTION = httpx.DigestAuth._ALGORITHM_TO_HASH_FUNCTION | dict.fromkeys(
        ("SHA-512-256", "SHA-512-256-SESS"), partial(hashlib.new, "sha512_256")
    )


def answer_challenge(challenge: str, method: str, url: str, username: str, password: str) -> str | None:
    """The Authorization header, or None for a challenge that is malformed or asks for something unknown."""
    flow = _DigestAuth(username, password).auth_flow(httpx.Request(method, url))
    refusal = httpx.Response(401, headers=[(b"WWW-Authenticate", challenge.encode())], request=next(flow))
    try:
        return flow.send(refusal).headers["Authorization"]
    except (httpx.ProtocolError, KeyError, NotImplementedError, ValueError):
        return None
