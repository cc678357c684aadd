"""From the flags of `sendoff run-collection` to the operation's arguments."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sendoff.cli.newman_spelling import Reporting, reporting
from sendoff.cli.running import Presentation
from sendoff.cli.runs import ConsoleReporter
from sendoff.cli.terminal import is_file, locate_file
from sendoff.model.settings import ClientCertificate, HttpSettings
from sendoff.operations.run_arguments import Export, RunFromTerminal
from sendoff.operations.sources import Location, url_in


@dataclass(frozen=True)
class Choices:
    collection: str
    preset: str
    environment: str | None
    globals: str | None
    iteration_data: str | None
    query: str
    env_var: tuple[tuple[str, str], ...]
    global_var: tuple[tuple[str, str], ...]
    postman_api_key: str
    working_dir: str
    insecure_file_read: bool
    cookie_jar: str | None
    sender: str
    trust_scripts: bool

    iteration_count: int | None
    folders: tuple[str, ...]
    requests: tuple[str, ...]
    bail: str
    parallel: int | None
    shard: str
    rerun_failed: bool
    retries: int | None
    delay_request: int | None
    timeout: int | None
    timeout_request: int | None
    timeout_script: int | None
    require_checks: bool

    ignore_redirects: bool
    insecure: bool
    ssl_client_cert: str | None
    ssl_client_key: str | None
    ssl_client_passphrase: str
    ssl_client_cert_list: str | None
    ssl_extra_ca_certs: str | None

    reporters: tuple[str, ...]
    reporter_flags: dict[str, str]
    export_environment: str | None
    export_globals: str | None
    export_collection: str | None
    export_cookie_jar: str | None
    suppress_exit_code: bool
    silent: bool
    verbose: bool
    color: str
    disable_unicode: bool

    allow_production: bool
    block_private_networks: bool
    allowed_hosts: tuple[str, ...]
    workspace: str | None
    as_json: bool

    def arguments(self) -> RunFromTerminal:
        return RunFromTerminal(
            **self._chosen(),
            preset=self.preset,
            collection=self.collection,
            collection_source=self._postman_source(self.collection, "collections"),
            environment_source=self._postman_source(self.environment, "environments"),
            globals_source=self._source(self.globals),
            data_source=self._source(self.iteration_data),
            variables=dict(self.env_var),
            global_variables=dict(self.global_var),
            postman_api_key=self.postman_api_key,
            working_folder=Path(self.working_dir),
            stays_in_working_folder=not self.insecure_file_read,
            cookie_jar=self._file(self.cookie_jar),
            trust_scripts=self.trust_scripts,
            folders=self.folders,
            bail_at_error="folder" in self._bail_modifiers,
            shard=self.shard,
            rerun_failed=self.rerun_failed,
            timeout_ms=self.timeout or 0,
            script_timeout_ms=self.timeout_script or 0,
            settings=self._settings(),
            certificate_list=self._file(self.ssl_client_cert_list),
            reports=self._reporting.files,
            exports=self._exports(),
            allow_production=self.allow_production,
        )

    def presentation(self, arguments: RunFromTerminal) -> Presentation:
        without_effect = {
            "--export-collection has no effect on a workspace's collection.": (
                self.export_collection and not arguments.collection_source
            ),
            "--working-dir has no effect on a workspace's collection.": (
                self.working_dir != "." and not arguments.collection_source
            ),
            "--ssl-client-key has no effect without --ssl-client-cert.": (
                self.ssl_client_key and not self.ssl_client_cert
            ),
            f"--bail {self.bail} has no effect. Its modifiers are failure and folder.": (
                self.bail and not (arguments.bail or arguments.bail_at_error)
            ),
        }
        return Presentation(
            console=ConsoleReporter(self._reporting.switches, self.color, self.disable_unicode, self.verbose),
            shows_run=self._reporting.uses_console and not self.silent,
            shows_warnings=not self.silent,
            warnings=[
                *self._reporting.warnings,
                *(text for text, applies in without_effect.items() if applies),
            ],
            suppresses_exit_code=self.suppress_exit_code,
        )

    def _chosen(self) -> dict[str, Any]:
        """Of the choices that a preset can make, those that a flag has made."""
        choices = {
            "requests": self.requests or None,
            "environment": self.environment,
            "iterations": self.iteration_count,
            "query": self.query or None,
            "sender": self.sender or None,
            "bail": "failure" in self._bail_modifiers if self.bail else None,
            "delay_ms": self.delay_request,
            "retries": self.retries,
            "parallel": self.parallel,
            "require_checks": self.require_checks or None,
        }
        return {name: value for name, value in choices.items() if value is not None}

    @cached_property
    def _reporting(self) -> Reporting:
        return reporting(self.reporters, self.reporter_flags)

    @property
    def _bail_modifiers(self) -> list[str]:
        return self.bail.split(",")

    def _file(self, given: str | None) -> Path | None:
        return locate_file(given, self.workspace) if given else None

    def _source(self, given: str | None) -> Location | None:
        return url_in(given or "", "", api_key="") or self._file(given)

    def _postman_source(self, given: str | None, kind: str) -> Location | None:
        """None when `given` names something in the workspace instead."""
        if url := url_in(given or "", kind, self.postman_api_key):
            return url
        path = self._file(given)
        return path if path and (is_file(path) or path.suffix.lower() == ".json") else None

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
            verify_tls=False if self.insecure else None,
            ca_files=(str(self._file(self.ssl_extra_ca_certs)),) if self.ssl_extra_ca_certs else None,
            client_certificates=(certificate,) if certificate.cert else None,
        )

    def _exports(self) -> dict[Export, Path]:
        paths: dict[Export, str | None] = {
            "environment": self.export_environment,
            "globals": self.export_globals,
            "collection": self.export_collection,
            "cookie-jar": self.export_cookie_jar,
        }
        return {kind: Path(path).expanduser() for kind, path in paths.items() if path}
