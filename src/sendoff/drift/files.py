"""The tracked files in baselines/, one for each upstream. They change only when a person asks."""

from collections.abc import Callable
from typing import NamedTuple

from sendoff.model.drift import BASELINES_FOLDER, BaselineFile
from sendoff.model.errors import BrokenFileError
from sendoff.workspace import disk
from sendoff.workspace.naming import free_path
from sendoff.workspace.survey import YAML_SUFFIXES
from sendoff.workspace.workspace import Workspace


class Tracked(NamedTuple):
    location: str
    content: BaselineFile


class BaselineFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._store = workspace.store
        self._parsed: dict[str, tuple[bytes, BaselineFile]] = {}

    def read(self) -> dict[str, Tracked]:
        """By upstream. A broken one raises, since to go on without it would let its drift pass."""
        found: dict[str, Tracked] = {}
        for path in sorted(self._store.path(BASELINES_FOLDER).glob("[!.]*")):
            if path.suffix.lower() in YAML_SUFFIXES:
                file = self._read(self._store.files.name_of(path))
                if (other := found.setdefault(file.content.upstream.lower(), file)) is not file:
                    cause = f"It is of the same upstream as {other.location}."
                    raise BrokenFileError(file.location, None, cause, "Delete one, or join them.")
        return found

    def edit(self, upstream: str, change: Callable[[BaselineFile], BaselineFile]) -> str:
        """Gives the file's location. Its entries are kept in order, and a file without any is deleted."""
        store = self._store
        with store.lock():
            location, content = self.read().get(upstream) or (
                store.files.name_of(free_path(store.path(BASELINES_FOLDER), upstream, ".yaml")),
                BaselineFile(upstream=upstream),
            )
            changed = change(content)
            if changed.baselines or changed.accepted:
                by_path = sorted(changed.baselines.items(), key=lambda it: (it[0].split()[1], it[0]))
                accepted = dict(sorted(changed.accepted.items()))
                store.write(location, changed.replace(baselines=dict(by_path), accepted=accepted))
            else:
                with disk.writing(location):
                    store.path(location).unlink(missing_ok=True)
        return location

    def _read(self, location: str) -> Tracked:
        files = self._store.files
        content = files.content_of(self._store.path(location)) or b""
        if location not in self._parsed or self._parsed[location][0] != content:
            self._parsed[location] = content, files.parse(content, location, BaselineFile)
        return Tracked(location, self._parsed[location][1])
