"""OAuth 1.0a signatures (RFC 5849)."""

import hashlib
from base64 import b64encode
from secrets import token_hex
from time import time
from typing import Literal, get_args
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field

from sendoff.engine.auth.scheme import (
    Confidential,
    Credentials,
    Handshake,
    Message,
    PrivateKey,
    Signer,
    as_pem,
)
from sendoff.model.base import Text

Method = Literal[
    "HMAC-SHA1", "HMAC-SHA256", "HMAC-SHA512", "RSA-SHA1", "RSA-SHA256", "RSA-SHA512", "PLAINTEXT"
]


class OAuth1Auth(Signer):
    label = "OAuth 1"
    rare = (
        "realm",
        "callback",
        "verifier",
        "version",
        "nonce",
        "timestamp",
        "includeBodyHash",
        "includeEmptyToken",
    )
    shown_when = {"private_key": {"signatureMethod": [name for name in get_args(Method) if "RSA" in name]}}

    consumer_key: Text = ""
    consumer_secret: Confidential = ""
    token: Confidential = ""
    token_secret: Confidential = ""
    signature_method: Method = "HMAC-SHA1"
    private_key: PrivateKey = ""
    place: Literal["header", "query", "body"] = Field(default="header", alias="in", title="Add to")
    """`body` is the form of a POST or PUT, and the query of any other request."""

    realm: Text = ""
    callback: Text = ""
    verifier: Confidential = ""
    version: Text = "1.0"
    nonce: Text = ""
    timestamp: Text = ""
    include_body_hash: bool = False
    include_empty_token: bool = False

    def handshake(self, message: Message) -> Handshake:
        yield self._sign(message) if self.consumer_key else Credentials()

    def _sign(self, message: Message) -> Credentials:
        from oauthlib.oauth1.rfc5849.parameters import prepare_headers

        is_form = "x-www-form-urlencoded" in message.headers.get("content-type", "").lower()
        fields = self._protocol_fields()
        if self.include_body_hash and not is_form and self.signature_method != "PLAINTEXT":
            fields["oauth_body_hash"] = self._body_hash(message)

        form = b"".join(message.body()).decode(errors="replace") if is_form else ""
        fields["oauth_signature"] = signature = self._signature(message, form, fields)

        if self.place == "header":
            headers = dict(prepare_headers(list(fields.items()), realm=self.realm))
            return Credentials(headers=headers, derived=(signature,))
        if self.place == "body" and form and message.method in ("POST", "PUT"):
            return Credentials(form=fields, derived=(signature,))
        return Credentials(params=fields, derived=(signature,))

    def _protocol_fields(self) -> dict[str, str]:
        fields = {
            "oauth_consumer_key": self.consumer_key,
            "oauth_token": self.token,
            "oauth_signature_method": self.signature_method,
            "oauth_timestamp": self.timestamp or str(int(time())),
            "oauth_nonce": self.nonce or token_hex(12),
            "oauth_version": self.version,
            "oauth_callback": self.callback,
            "oauth_verifier": self.verifier,
        }
        always = "oauth_token" if self.include_empty_token else ""
        return {name: value for name, value in fields.items() if value or name == always}

    def _body_hash(self, message: Message) -> str:
        digest = hashlib.new(self.signature_method.partition("-")[2])
        for chunk in message.body():
            digest.update(chunk)
        return b64encode(digest.digest()).decode()

    def _signature(self, message: Message, form: str, fields: dict[str, str]) -> str:
        # `Client.sign` refuses queries and bodies that are fine on the wire, so its steps are taken singly.
        from jwt import PyJWTError
        from oauthlib.oauth1.rfc5849 import Client, signature

        given = parse_qsl(f"{urlsplit(message.url).query}&{form}", keep_blank_values=True)
        replaced = {"oauth_signature", *(fields if self.place != "header" else ())}
        pairs = [*(pair for pair in given if pair[0] not in replaced), *fields.items()]
        base = signature.signature_base_string(
            message.method, signature.base_string_uri(message.url), signature.normalize_parameters(pairs)
        )
        client = Client(
            self.consumer_key,
            self.consumer_secret,
            resource_owner_secret=self.token_secret,
            rsa_key=as_pem(self.private_key),
        )
        try:
            return str(Client.SIGNATURE_METHODS[self.signature_method](base, client))
        except (PyJWTError, AttributeError, TypeError, ValueError):
            raise self.unreadable_key() from None
