"""httpx's Digest calculation, without its sending, and with the parts of RFC 7616 that it lacks."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import httpx
from httpx._auth import _DigestAuthChallenge


class Answerer(httpx.DigestAuth):
    """Answers one challenge, as often as asked, and counts the uses of its nonce."""

    _ALGORITHM_TO_HASH_FUNCTION = httpx.DigestAuth._ALGORITHM_TO_HASH_FUNCTION | dict.fromkeys(
        ("SHA-512-256", "SHA-512-256-SESS"), partial(hashlib.new, "sha512_256")
    )

    def __init__(self, challenge: Mapping[str, str], username: str, password: str) -> None:
        """Raises LookupError for a challenge that lacks a part, or asks for something unknown."""
        super().__init__(username, password)
        algorithm = challenge.get("algorithm", "MD5")
        self._hash = self._ALGORITHM_TO_HASH_FUNCTION[algorithm.upper()]

        offered = re.findall(r"[\w-]+", challenge.get("qop", "").lower())
        qop = next((name.encode() for name in ("auth", "auth-int") if name in offered), None)
        if offered and not qop:
            raise LookupError("qop")
        realm, nonce, opaque = challenge["realm"], challenge["nonce"], challenge.get("opaque", "")
        self._challenge = _DigestAuthChallenge(
            realm.encode(), nonce.encode(), algorithm, opaque.encode(), qop
        )

    def answer(self, method: str, url: str, body: Iterable[bytes]) -> str:
        """The Authorization header."""
        self._target = covered = httpx.URL(url).raw_path
        if self._challenge.qop == b"auth-int":  # the body's hash follows the target (section 3.4.3)
            digest = self._hash(b"")
            for chunk in body:
                digest.update(chunk)
            covered += b":" + digest.hexdigest().encode()

        request: Any = SimpleNamespace(method=method, url=SimpleNamespace(raw_path=covered))
        return self._build_auth_header(request, self._challenge)

    def _resolve_qop(self, qop: bytes | None, request: httpx.Request) -> bytes | None:
        return qop

    def _get_header_value(self, header_fields: dict[str, bytes]) -> str:
        fields = header_fields | {"uri": self._target}
        if self._challenge.qop:
            fields["qop"] = self._challenge.qop
        escaped = {name: re.sub(rb'["\\]', rb"\\\g<0>", value) for name, value in fields.items()}
        return super()._get_header_value(escaped)
