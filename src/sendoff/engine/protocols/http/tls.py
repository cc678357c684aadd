"""TLS: whom to trust, which certificate to present, and what the server presented."""

import hashlib
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from sendoff.model.errors import UsageError
from sendoff.model.results import Certificate
from sendoff.model.settings import ClientCertificate
from sendoff.workspace.disk import with_home


class TlsOptions(NamedTuple):
    verify: bool = True
    ca_files: tuple[str, ...] = ()
    client_certificate: ClientCertificate | None = None
    http2: bool = True


def make_context(options: TlsOptions) -> ssl.SSLContext:
    """A context that trusts the system's store and the extra CAs."""
    context = _trusting_the_system() if options.verify else _trusting_anyone()
    for file in options.ca_files:
        with _loading(f"the CA file {file}", "It must be a PEM file with one or more certificates."):
            context.load_verify_locations(with_home(file))
    if client := options.client_certificate:
        hint = "The certificate and key must be PEM files, and an encrypted key needs its passphrase."
        with_key = f" with the key {client.key}" if client.key else ""
        with _loading(f"the client certificate {client.cert}{with_key}", hint):
            key = with_home(client.key) if client.key else None
            # Always given, or OpenSSL would prompt on the terminal.
            context.load_cert_chain(with_home(client.cert), key, password=lambda: client.passphrase)
    return context


def _trusting_the_system() -> ssl.SSLContext:
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # truststore would read this same file, but anew for each connection, and slow every handshake.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.set_default_verify_paths()
        return context

    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _trusting_anyone() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


@contextmanager
def _loading(what: str, hint: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "it could not be parsed or decrypted" if isinstance(error, ssl.SSLError) else error.strerror
        raise UsageError("invalid_certificate", f"Could not load {what}: {cause}.", hint) from None


def describe_peer(connection: ssl.SSLObject, *, verified: bool) -> Certificate | None:
    encoded = connection.getpeercert(True)
    certificate = _describe(encoded, connection.version() or "", verified) if encoded else None
    if certificate is None:
        return None
    remaining = datetime.fromisoformat(certificate.not_after) - datetime.now(UTC)
    return certificate.replace(days_left=remaining.days)


@lru_cache(maxsize=64)
def _describe(encoded: bytes, protocol: str, verified: bool) -> Certificate | None:
    from cryptography import x509

    try:
        parsed = x509.load_der_x509_certificate(encoded)
        extensions = [extension.value for extension in parsed.extensions]
        subject, issuer = parsed.subject.rfc4514_string(), parsed.issuer.rfc4514_string()
    except (ValueError, x509.DuplicateExtension, x509.InvalidVersion, x509.UnsupportedGeneralNameType):
        return None  # OpenSSL accepts some certificates that cryptography will not parse
    alternatives = [names for names in extensions if isinstance(names, x509.SubjectAlternativeName)]
    return Certificate(
        subject=subject,
        issuer=issuer,
        not_before=parsed.not_valid_before_utc.isoformat(),
        not_after=parsed.not_valid_after_utc.isoformat(),
        days_left=0,
        alternative_names=[str(name.value) for names in alternatives for name in names],
        sha256=hashlib.sha256(encoded).hexdigest(),
        protocol=protocol,
        verified=verified,
    )
