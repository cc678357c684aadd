"""A JSON Web Token (RFC 7519) that Sendoff signs for each request."""

import warnings
from base64 import urlsafe_b64decode
from time import time
from typing import Annotated, Literal, get_args

from pydantic import Field

from sendoff.engine.auth.scheme import (
    MULTILINE,
    Confidential,
    Credentials,
    Handshake,
    Message,
    PrivateKey,
    Signer,
    as_pem,
)
from sendoff.model import exact_json
from sendoff.model.base import Data, Text
from sendoff.model.exact_json import Json

Algorithm = Literal[
    "HS256", "HS384", "HS512", "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"
]
JsonObject = Annotated[Data, MULTILINE]
"""A mapping, or JSON as text, where a variable can stand for a number."""

_WITH_SECRET = ["HS256", "HS384", "HS512"]


class JwtAuth(Signer):
    label = "Signed JWT"
    rare = ("header", "in", "name", "prefix")
    shown_when = {
        "secret": {"algorithm": _WITH_SECRET},
        "is_secret_base64_encoded": {"algorithm": _WITH_SECRET},
        "private_key": {"algorithm": [name for name in get_args(Algorithm) if name not in _WITH_SECRET]},
    }

    algorithm: Algorithm = "HS256"
    secret: Confidential = ""
    is_secret_base64_encoded: bool = Field(
        default=False, alias="isSecretBase64Encoded", title="The secret is in base64"
    )
    private_key: PrivateKey = ""
    payload: JsonObject = None
    header: JsonObject = None
    lifetime: int = Field(default=0, ge=0, title="Lifetime in seconds")
    """When given, `iat` and `exp` are added to the payload, unless it has them."""

    place: Literal["header", "query"] = Field(default="header", alias="in", title="Add to")
    name: Text = Field(default="", title="Header or parameter")
    prefix: Text = "Bearer"

    def handshake(self, message: Message) -> Handshake:
        name = self.name or ("token" if self.place == "query" else "")
        yield Credentials.of_token(self._token(), self.place, name, self.prefix)

    def _token(self) -> str:
        import jwt

        claims = self._object(self.payload, "payload")
        if self.lifetime:
            now = int(time())
            claims = {"iat": now, "exp": now + self.lifetime} | claims
        header = self._object(self.header, "header") | {"alg": self.algorithm}

        try:
            with warnings.catch_warnings(action="ignore"):  # how long a key should be is the API's business
                return jwt.api_jws.encode(
                    exact_json.dumps(claims).encode(), self._key(), self.algorithm, header
                )
        except jwt.InvalidTokenError:
            raise self.failure("the header is not valid", 'Its "kid" must be text.') from None
        except (jwt.PyJWTError, AttributeError, TypeError, ValueError):
            if self.algorithm in _WITH_SECRET:
                hint = "Give a shared secret, in base64 only if isSecretBase64Encoded is true."
                raise self.failure("the secret cannot be used", hint) from None
            raise self.unreadable_key() from None

    def _key(self) -> str | bytes:
        if self.algorithm not in _WITH_SECRET:
            return as_pem(self.private_key)
        if not self.secret:
            raise self.failure("the secret is empty", "Give one, or choose an algorithm with a private key.")
        return urlsafe_b64decode(self.secret + "==") if self.is_secret_base64_encoded else self.secret

    def _object(self, written: Json, name: str) -> dict[str, Json]:
        try:
            value = (
                exact_json.loads(written) if isinstance(written, str) and written.strip() else written or {}
            )
        except ValueError:
            value = None
        if not isinstance(value, dict):
            raise self.failure(f"the {name} is not a JSON object", 'Write it like {"sub": "ada"}.')
        return value
