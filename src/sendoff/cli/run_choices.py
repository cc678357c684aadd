"""From the flags of `sendoff run-collection` to the operation's arguments."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sendoff.cli.running import Presentation
from sendoff.cli.shared_choices import SharedChoices
from sendoff.cli.terminal import is_file
from sendoff.model.validation import refusing_invalid
from sendoff.operations.run_arguments import Export, RunFromTerminal
from sendoff.operations.sources import Location, url_in
from sendoff.workspace.disk import with_home


@dataclass(frozen=True)
class Choices(SharedChoices):
    collection: str
    preset: str
    globals: str | None
    iteration_data: str | None
    env_var: tuple[tuple[str, str], ...]
    global_var: tuple[tuple[str, str], ...]
    postman_api_key: str
    working_dir: str
    insecure_file_read: bool
    cookie_jar: str | None

    iteration_count: int | None
    folders: tuple[str, ...]
    requests: tuple[str, ...]
    bail: str
    parallel: int | None
    rerun_failed: bool
    delay_request: int | None

    export_environment: str | None
    export_globals: str | None
    export_collection: str | None
    export_cookie_jar: str | None

    @refusing_invalid(RunFromTerminal, noun="argument")
    def arguments(self) -> RunFromTerminal:
        return RunFromTerminal(
            **self._chosen(),
            **self._conduct(),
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
            folders=self.folders,
            bail_at_error="folder" in self._bail_modifiers,
            shard=self.shard,
            rerun_failed=self.rerun_failed,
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
            f"--bail {self.bail} has no effect. Its modifiers are failure and folder.": (
                self.bail and not (arguments.bail or arguments.bail_at_error)
            ),
        }
        return self._presentation(without_effect)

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

    @property
    def _bail_modifiers(self) -> list[str]:
        return self.bail.split(",")

    def _source(self, given: str | None) -> Location | None:
        return url_in(given or "", "", api_key="") or self._file(given)

    def _postman_source(self, given: str | None, kind: str) -> Location | None:
        """None when `given` names something in the workspace instead."""
        if url := url_in(given or "", kind, self.postman_api_key):
            return url
        path = self._file(given)
        return path if path and (is_file(path) or path.suffix.lower() == ".json") else None

    def _exports(self) -> dict[Export, Path]:
        paths: dict[Export, str | None] = {
            "environment": self.export_environment,
            "globals": self.export_globals,
            "collection": self.export_collection,
            "cookie-jar": self.export_cookie_jar,
        }
        return {kind: with_home(path) for kind, path in paths.items() if path}
