"""AWS Signature Version 4."""

import hashlib
from typing import Any, Literal
from urllib.parse import parse_qs, parse_qsl, quote, unquote, urlsplit

from pydantic import Field

from sendoff.engine.auth.scheme import Confidential, Credentials, Handshake, Message, Signer
from sendoff.model.base import Text

_PAYLOAD_HASH = "x-amz-content-sha256"


class AwsAuth(Signer):
    """Only the keys given here are used, never this machine's AWS profile."""

    label = "AWS Signature v4"

    access_key: Confidential = ""
    secret_key: Confidential = ""
    session_token: Confidential = ""
    region: Text = "us-east-1"
    service: Text = "execute-api"
    place: Literal["header", "query"] = Field(default="header", alias="in", title="Add to")

    def handshake(self, message: Message) -> Handshake:
        if not (self.access_key and self.secret_key):
            raise self.failure("a key is missing", "Give both accessKey and secretKey.")
        yield self._sign_headers(message) if self.place == "header" else self._sign_query(message)

    def _sign_headers(self, message: Message) -> Credentials:
        from botocore.auth import S3SigV4Auth, SigV4Auth

        request = self._request(message)
        typed = set(request.headers)
        signer = self._signer(S3SigV4Auth if self.service == "s3" else SigV4Auth, message)
        if _PAYLOAD_HASH not in typed and any(message.body()):  # OpenSearch Serverless and Glacier need it
            request.headers[_PAYLOAD_HASH] = signer.payload(request)
        signer.add_auth(request)
        headers = {name: value for name, value in request.headers.items() if name not in typed}
        return Credentials(headers=headers, derived=(self.session_token,))

    def _sign_query(self, message: Message) -> Credentials:
        from botocore.auth import S3SigV4QueryAuth, SigV4QueryAuth

        request = self._request(message)
        # botocore takes a mapping here, and reads a list in it as a repeated parameter.
        request.params = parse_qs(urlsplit(message.url).query, keep_blank_values=True)
        self._signer(S3SigV4QueryAuth if self.service == "s3" else SigV4QueryAuth, message).add_auth(request)
        query = parse_qsl(urlsplit(request.url).query)
        params = {name: value for name, value in query if name.startswith("X-Amz-")}
        return Credentials(params=params, derived=(params["X-Amz-Signature"], self.session_token))

    def _request(self, message: Message) -> Any:
        """botocore signs a URL as if it had encoded that itself, so it gets the query and S3's path anew."""
        from botocore.awsrequest import AWSRequest

        address = urlsplit(message.url)
        path = quote(unquote(address.path)) if self.service == "s3" else address.path
        headers = {
            name: value
            for name, value in message.headers.items()
            if name in ("host", "content-type", "content-md5") or name.startswith("x-amz-")
        }
        params = parse_qsl(address.query, keep_blank_values=True)
        return AWSRequest(
            message.method, f"{address.scheme}://{address.netloc}{path}", headers, params=params
        )

    def _signer(self, kind: Any, message: Message) -> Any:
        from botocore.credentials import ReadOnlyCredentials

        keys = ReadOnlyCredentials(self.access_key, self.secret_key, self.session_token or None)
        signer = kind(keys, self.service, self.region)
        if self.place == "header" or self.service != "s3":  # S3 leaves the body out of a signed URL
            payload_hash = message.headers.get(_PAYLOAD_HASH) or _hash_of_body(message)
            signer.payload = lambda request: payload_hash  # its own would need the whole body in hand
        return signer


def _hash_of_body(message: Message) -> str:
    digest = hashlib.sha256()
    for chunk in message.body():
        digest.update(chunk)
    return digest.hexdigest()
