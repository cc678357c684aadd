"""HTTP Digest auth (RFC 7616)."""

import re
from contextlib import suppress
from email.utils import unquote
from typing import TYPE_CHECKING, Literal

from pydantic import Field, PrivateAttr

from sendoff.engine.auth.scheme import Confidential, Credentials, Handshake, Memory, Message, Signer
from sendoff.model.base import Text
from sendoff.model.origins import origin_of

if TYPE_CHECKING:
    from sendoff.engine.protocols.http.digest import Answerer

# One header may hold several challenges (RFC 9110, section 11.6.1).
_PARAMETER = r'[\w*-]+ *= *(?:"(?:[^"\\]|\\.)*+"|[^\s,"]*+)'
_CHALLENGE = re.compile(rf"(?:^|,)\s*(Digest +{_PARAMETER}(?:\s*,\s*{_PARAMETER})*+)", re.IGNORECASE)


class DigestAuth(Signer):
    """With `realm` and `nonce`, the first attempt already answers the challenge that they describe."""

    label = "Digest"
    rare = ("realm", "nonce", "algorithm", "qop", "opaque", "answersChallenge")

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

    _memory: Memory = PrivateAttr(default_factory=dict)

    def recall(self, memory: Memory) -> None:
        self._memory = memory

    def handshake(self, message: Message) -> Handshake:
        """A nonce is used again until its server refuses it, which saves a round trip for each request."""
        server = origin_of(message.url), self.username, self.password, self.nonce
        if server not in self._memory and self.realm and self.nonce:
            given = self.model_dump(include={"realm", "nonce", "algorithm", "qop", "opaque"})
            self._memory[server] = self._answerer([given])
        known = self._memory.get(server)
        offers = yield _answer(known, message) if known else Credentials()

        challenges = [_parts_of(challenge) for offer in offers for challenge in _CHALLENGE.findall(offer)]
        if challenges and self.answers_challenge:
            self._memory[server] = self._answerer(challenges)
            yield _answer(self._memory[server], message)

    def _answerer(self, challenges: list[dict[str, str]]) -> "Answerer":
        from sendoff.engine.protocols.http.digest import Answerer

        for challenge in challenges:
            with suppress(LookupError):
                return Answerer(challenge, self.username, self.password)
        hint = "Sendoff answers with MD5, SHA-256 or SHA-512-256, and qop=auth or auth-int."
        raise self.failure("the challenge is malformed, or of a kind that cannot be answered", hint)


def _answer(answerer: "Answerer", message: Message) -> Credentials:
    return Credentials(
        headers={"Authorization": answerer.answer(message.method, message.url, message.body())}
    )


def _parts_of(challenge: str) -> dict[str, str]:
    pairs = (parameter.split("=", 1) for parameter in re.findall(_PARAMETER, challenge))
    return {name.strip().lower(): unquote(value.strip()) for name, value in pairs}
