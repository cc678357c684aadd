"""The flags that `sendoff run-collection` and `sendoff test` have in common, and what they come to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sendoff.cli.newman_spelling import Reporting, reporting
from sendoff.cli.running import Presentation
from sendoff.cli.runs import ConsoleReporter
from sendoff.cli.terminal import locate_file
from sendoff.model.caller import NetworkPolicy
from sendoff.model.settings import ClientCertificate, HttpSettings


@dataclass(frozen=True)
class SharedChoices:
    environment: str | None
    query: str
    sender: str
    trust_scripts: bool
    shard: str
    retries: int | None
    timeout: int | None
    timeout_request: int | None
    timeout_script: int | None
    require_checks: bool

    ignore_redirects: bool
    traceparent: bool
    insecure: bool
    ssl_client_cert: str | None
    ssl_client_key: str | None
    ssl_client_passphrase: str
    ssl_client_cert_list: str | None
    ssl_extra_ca_certs: str | None

    reporters: tuple[str, ...]
    reporter_flags: dict[str, str]
    suppress_exit_code: bool
    otlp: str | None
    silent: bool
    verbose: bool
    color: str
    disable_unicode: bool

    allow_production: bool
    network: NetworkPolicy
    workspace: str | None
    as_json: bool

    def _conduct(self) -> dict[str, Any]:
        """The fields of `TerminalConduct`."""
        return {
            "trust_scripts": self.trust_scripts,
            "timeout_ms": self.timeout or 0,
            "script_timeout_ms": self.timeout_script or 0,
            "settings": self._settings(),
            "certificate_list": self._file(self.ssl_client_cert_list),
            "reports": self._reporting.files,
        }

    def _presentation(self, without_effect: Mapping[str, object]) -> Presentation:
        """`without_effect` has a command's own warnings, each with whether it applies."""
        lone_key = self.ssl_client_key and not self.ssl_client_cert
        warnings = {**without_effect, "--ssl-client-key has no effect without --ssl-client-cert.": lone_key}
        return Presentation(
            as_json=self.as_json,
            console=ConsoleReporter(self._reporting.switches, self.color, self.disable_unicode, self.verbose),
            is_silent=self.silent,
            uses_console=self._reporting.uses_console,
            warnings=[*self._reporting.warnings, *(text for text, applies in warnings.items() if applies)],
            collector=self.otlp,
            suppresses_exit_code=self.suppress_exit_code,
        )

    @cached_property
    def _reporting(self) -> Reporting:
        return reporting(self.reporters, self.reporter_flags)

    def _file(self, given: str | None) -> Path | None:
        return locate_file(given, self.workspace) if given else None

    def _settings(self) -> HttpSettings:
        certificate = ClientCertificate(
            host="*",
            cert=str(self._file(self.ssl_client_cert) or ""),
            key=str(self._file(self.ssl_client_key) or ""),
            passphrase=self.ssl_client_passphrase,
        )
        return HttpSettings(
            timeout=self.timeout_request,
            follow_redirects=False if self.ignore_redirects else None,
            traceparent=self.traceparent or None,
            verify_tls=False if self.insecure else None,
            ca_files=(str(self._file(self.ssl_extra_ca_certs)),) if self.ssl_extra_ca_certs else None,
            client_certificates=(certificate,) if certificate.cert else None,
        )
