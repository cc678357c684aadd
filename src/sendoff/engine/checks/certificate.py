"""The check of a server's TLS certificate."""

from datetime import UTC, datetime

from sendoff.engine.checks.assertion import Assertion, Count, Evidence, Finding
from sendoff.model.wording import counted


class CertificateLasts(Assertion):
    """The response came over TLS, and the server's certificate is valid for at least `min` more days."""

    example = "{type: certificate, min: 14}"

    min: Count = 14

    @property
    def subject(self) -> str:
        return "certificate"

    @property
    def expectation(self) -> str:
        return f"has at least {counted(self.min, 'day')} left"

    def examine(self, evidence: Evidence) -> Finding:
        certificate = evidence.certificate
        if certificate is None:
            return Finding(False, "no certificate: the response did not come over TLS, or it is unreadable")
        # The handshake rules out the next two, unless verification was turned off.
        if datetime.fromisoformat(certificate.not_before) > datetime.now(UTC):
            return Finding(False, f"one that is not valid until {certificate.not_before}")
        if certificate.days_left < 0:
            return Finding(False, f"one that expired at {certificate.not_after}")
        left = f"{counted(certificate.days_left, 'day')}, until {certificate.not_after}"
        return Finding(certificate.days_left >= self.min, left)
