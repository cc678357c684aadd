"""The user's own certificate authority, with which the proxy decrypts HTTPS. Sendoff never installs it."""

import hashlib
import shlex
import ssl
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import certifi
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from sendoff.model.errors import UsageError
from sendoff.workspace import disk
from sendoff.workspace.home import Home

_DEBIAN_FOLDER = "/usr/local/share/ca-certificates/"
_LIFETIME = timedelta(days=3650)
_USES = (
    "digital_signature", "content_commitment", "key_encipherment", "data_encipherment", "key_agreement",
    "key_cert_sign", "crl_sign", "encipher_only", "decipher_only",
)  # fmt: skip


class Authority:
    def __init__(self, home: Home) -> None:
        self.folder = home.root / "capture"
        self.certificate_file = self.folder / "sendoff-ca.crt"
        self._key_file = self.folder / "mitmproxy-ca.pem"  # the name that mitmproxy looks for

    def certificate(self) -> x509.Certificate:
        """It is made on first use."""
        with disk.locked(self.folder / "authority.lock"), disk.writing(self.folder):
            if not (self._key_file.exists() and self.certificate_file.exists()):
                self._create()
            return x509.load_pem_x509_certificate(self.certificate_file.read_bytes())

    def fingerprint(self) -> str:
        return self.certificate().fingerprint(hashes.SHA256()).hex(":").upper()

    def ways_to_install(self) -> dict[str, str]:
        file = shlex.quote(str(self.certificate_file))
        return {
            "macOS": f"security add-trusted-cert -k ~/Library/Keychains/login.keychain-db {file}",
            "Windows": f'certutil -user -addstore Root "{self.certificate_file}"',
            "Debian, Ubuntu": f"sudo cp {file} {_DEBIAN_FOLDER} && sudo update-ca-certificates",
            "Fedora, Arch": f"sudo trust anchor {file}",
            "Firefox": "Settings > Certificates > View Certificates > Authorities > Import",
        }

    def discard(self) -> None:
        with disk.locked(self.folder / "authority.lock"), disk.writing(self.folder):
            self._key_file.unlink(missing_ok=True)
            self.certificate_file.unlink(missing_ok=True)

    def bundle(self, ca_files: Iterable[str | Path]) -> Path:
        """One file with the public authorities, the system's and these, for programs that take only one."""
        known = ssl.create_default_context().get_ca_certs(binary_form=True)
        parts = [*map(ssl.DER_cert_to_PEM_cert, known), *map(_certificates_in, (certifi.where(), *ca_files))]
        content = "".join(parts).encode()
        path = self.folder / f"trusted-{hashlib.sha256(content).hexdigest()[:12]}.pem"
        if not path.exists():
            disk.write_atomically(path, content)
        return path

    def _create(self) -> None:
        key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
        name = x509.Name.from_rfc4514_string("CN=Sendoff capture,O=Sendoff")
        uses = x509.KeyUsage(**{use: use.endswith("_sign") for use in _USES})
        builder = (
            x509.CertificateBuilder(
                name,
                name,
                key.public_key(),
                x509.random_serial_number(),
                now - timedelta(days=2),
                now + _LIFETIME,
            )
            .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
            .add_extension(uses, critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        )
        public = builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
        private = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        self.folder.chmod(0o700)
        self._key_file.touch(0o600)
        disk.write_together({self._key_file: private + public, self.certificate_file: public})
        self._key_file.chmod(0o600)


def _certificates_in(file: str | Path) -> str:
    """Only the certificates, since a file may hold a key too."""
    try:
        text = disk.with_home(file).read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise _unusable(file, error.strerror) from None
    bodies = [part.partition(ssl.PEM_FOOTER)[0] for part in text.split(ssl.PEM_HEADER)[1:]]
    if not bodies:
        raise _unusable(file, "it holds no certificate")
    return "".join(f"{ssl.PEM_HEADER}{body}{ssl.PEM_FOOTER}\n" for body in bodies)


def _unusable(file: str | Path, cause: str | None) -> UsageError:
    hint = "It must be a PEM file with one or more certificates."
    return UsageError("invalid_certificate", f"Could not load the CA file {file}: {cause}.", hint)
