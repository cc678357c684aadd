"""JSON Web Tokens (RFC 7519): what one says, and whether a key signed it."""

import warnings
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self

import jwt
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import load_pem_public_key
from jwt.algorithms import get_default_algorithms
from jwt.utils import base64url_decode

from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.safety.names import split_scheme

Key = bytes | PublicKeyTypes

_SHARED_SECRET_ALGORITHMS = {"HS256", "HS384", "HS512"}
_PUBLIC_KEY_ALGORITHMS = get_default_algorithms().keys() - _SHARED_SECRET_ALGORITHMS - {"none"}


@dataclass(frozen=True)
class WebToken:
    text: str = field(repr=False)
    header: dict[str, Json]
    claims: dict[str, Json]

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """`text` may start with `Bearer`. PyJWT would round the numbers in claims, so it only verifies."""
        text = split_scheme(text.strip())[1]
        try:
            header, claims, _ = map(base64url_decode, text.split("."))
            parts = exact_json.loads(header), exact_json.loads(claims)
        except ValueError:
            return None
        is_token = all(isinstance(part, dict) for part in parts) and isinstance(parts[0].get("alg"), str)
        return cls(text, *parts) if is_token else None

    @property
    def has_signature(self) -> bool:
        return self.header["alg"].lower() != "none" and not self.text.endswith(".")

    def moment(self, claim: str) -> datetime | None:
        """The time in `exp`, `nbf` or `iat`. None if the claim is absent, or is not a time."""
        if exact_json.decimal_of(self.claims.get(claim)) is None:
            return None
        try:
            return datetime.fromtimestamp(self.claims[claim], UTC)
        except (OverflowError, OSError, ValueError):
            return None

    def seconds_left(self) -> float | None:
        expiry = self.moment("exp")
        return (expiry - datetime.now(UTC)).total_seconds() if expiry else None

    def is_signed_with(self, key: Key) -> bool:
        # The key chooses the algorithms. If the token did, a public key could serve as a shared secret.
        algorithms = _SHARED_SECRET_ALGORITHMS if isinstance(key, bytes) else _PUBLIC_KEY_ALGORITHMS
        try:
            with warnings.catch_warnings(action="ignore"):  # a short key is for the issuer to mend
                jwt.PyJWS().decode(self.text, key, list(algorithms))  # type: ignore[arg-type]
        except (jwt.PyJWTError, TypeError):  # the second is for a key of another family
            return False
        return True


def load_key(text: str) -> Key:
    """A shared secret, or a public key or certificate in PEM."""
    try:
        if "-----BEGIN CERTIFICATE" in text:
            return x509.load_pem_x509_certificate(text.encode()).public_key()
        if "-----BEGIN" in text or not text.strip() or '"kty"' in text:
            return load_pem_public_key(text.encode())
    except (ValueError, UnsupportedAlgorithm):
        hint = "Give the shared secret, or a public key or certificate in PEM. A variable may be empty."
        raise UsageError("invalid_check", "The key cannot verify a signature.", hint) from None
    return text.encode()
