"""HTTP Digest auth (RFC 7616)."""

import re
from typing import Literal

from pydantic import Field

from sendoff.engine.auth.scheme import Confidential, Credentials, Handshake, Message, Signer
from sendoff.model.base import Text

# One header may hold several challenges (RFC 9110, section 11.6.1).
_PARAMETER = r'[\w*-]+=(?:"(?:[^"\\]|\\.)*+"|[^\s,"]*+)'
_CHALLENGE = re.compile(rf"(?:^|,)\s*(Digest +{_PARAMETER}(?:\s*,\s*{_PARAMETER})*+)", re.IGNORECASE)


class DigestAuth(Signer):
    """With `realm` and `nonce`, the first attempt already answers the challenge that they describe."""

    label = "Digest"

    username: Text = ""
    password: Confidential = ""
    realm: Text = ""
    nonce: Text = ""
    algorithm: Literal["MD5", "MD5-sess", "SHA-256", "SHA-256-sess", "SHA-512-256", "SHA-512-256-sess"] = (
        "MD5"
    )
    qop: Text = Field(default="", title="Quality of protection")
    opaque: Text = ""
    answers_challenge: bool = Field(default=True, title="Answer the server's challenge")

    def handshake(self, message: Message) -> Handshake:
        is_known = self.realm and self.nonce
        offers = yield self._answer([self._given_challenge()], message) if is_known else Credentials()

        challenges = [challenge for offer in offers for challenge in _CHALLENGE.findall(offer)]
        if challenges and self.answers_challenge:
            yield self._answer(challenges, message)

    def _given_challenge(self) -> str:
        parts = self.model_dump(include={"realm", "nonce", "algorithm", "qop", "opaque"})
        return "Digest " + ", ".join(f'{name}="{value}"' for name, value in parts.items() if value)

    def _answer(self, challenges: list[str], message: Message) -> Credentials:
        from sendoff.engine.protocols.http.digest import answer_challenge

        for challenge in challenges:
            if header := answer_challenge(
                challenge, message.method, message.url, self.username, self.password
            ):
                return Credentials(headers={"Authorization": header})
        hint = "Sendoff answers with MD5, SHA-256 or SHA-512-256, and qop=auth but not auth-int."
        raise self.failure("the challenge is malformed, or of a kind that cannot be answered", hint)
