"""NTLM v2, which logs in a connection in three round trips."""

import re
from base64 import b64decode, b64encode
from struct import error as struct_error
from urllib.parse import urlsplit

from sendoff.engine.auth.scheme import Confidential, Credentials, Handshake, Message, Signer
from sendoff.model.base import Text

_OFFER = re.compile(r"(?:^|,)\s*(NTLM|Negotiate)(?: +([A-Za-z0-9+/]+=*))?\s*(?=,|$)", re.IGNORECASE)


class NtlmAuth(Signer):
    label = "NTLM"
    needs_own_connection = True

    username: Text = ""
    password: Confidential = ""
    domain: Text = ""

    def handshake(self, message: Message) -> Handshake:
        offered = _tokens_by_scheme((yield Credentials()))
        scheme = next((name for name in ("NTLM", "Negotiate") if name.lower() in offered), None)
        if scheme is None:
            return
        if not (self.username and self.password):  # or the library would look for this machine's own
            raise self.failure("the username or the password is missing", "Give both.")

        import spnego
        from spnego.exceptions import SpnegoError

        context = spnego.client(
            f"{self.domain}\\{self.username}" if self.domain else self.username,
            self.password,
            hostname=urlsplit(message.url).hostname or "",
            service="HTTP",
            protocol="ntlm",
            options=spnego.NegotiateOptions.use_ntlm,
        )
        challenge = _tokens_by_scheme((yield _presenting(scheme, context.step()))).get(scheme.lower())
        if not challenge:
            return
        try:
            answer = context.step(b64decode(challenge))
        except (SpnegoError, LookupError, ValueError, struct_error):
            hint = "Check that the server takes NTLM v2, and not Kerberos alone."
            raise self.failure("the server's challenge cannot be read", hint) from None
        yield _presenting(scheme, answer)


def _tokens_by_scheme(offers: list[str]) -> dict[str, str]:
    return {scheme.lower(): token for offer in offers for scheme, token in _OFFER.findall(offer)}


def _presenting(scheme: str, token: bytes | None) -> Credentials:
    return Credentials(headers={"Authorization": f"{scheme} {b64encode(token or b'').decode()}"})
