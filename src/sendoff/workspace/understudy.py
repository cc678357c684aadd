"""A stand-in for a workspace, on which a change can be tried. It copies each part as it is first reached."""

import filecmp
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sendoff.workspace import disk
from sendoff.workspace.database import Database
from sendoff.workspace.store import LOCAL_FOLDER, Store
from sendoff.workspace.workspace import STATE_FILE, Workspace

_TRASH = Path(LOCAL_FOLDER, "trash")
# These are listed, and so needed whole. Anything else comes a file at a time: a dataset may be huge, and the
# root may be a repository's.
_FOLDERS = (
    "access", "collections", "environments", "evaluations", "mocks", "monitors", "presets", "specs", "tests",
)  # fmt: skip
_COPIED_WHOLE = (*map(Path, _FOLDERS), _TRASH)


class Difference(NamedTuple):
    """None stands for no file."""

    location: str
    before: bytes | None
    after: bytes | None


class Understudy(Workspace):
    store: "_CopyingStore"

    def __init__(self, original: Workspace, folder: Path) -> None:
        self._original = original
        root = folder / original.root.name  # a workspace that has no name goes by its folder's
        super().__init__(root, original.limits, _CopyingStore(original, root))

    @cached_property
    def database(self) -> Database:
        database = _ForgetfulDatabase(
            self._original.store.local_path(STATE_FILE), notices=self._original.notices
        )
        return self._closing.enter_context(closing(database))

    def differences(self) -> list[Difference]:
        """The tracked files that are no longer as the original has them."""
        roots = (self._original.root, self.root)
        parts = (part for part in self.store.copied if part != _TRASH)
        locations = {location for part in parts for root in roots for location in _files_in(root, part)}

        found = []
        for location in sorted(locations):
            before, after = (root / location for root in roots)
            if not (before.is_file() and after.is_file() and filecmp.cmp(before, after)):
                found.append(Difference(location.as_posix(), self._content(before), self._content(after)))
        return found

    def _content(self, file: Path) -> bytes | None:
        return disk.read_bytes(file, self.limits) if file.is_file() else None


class _CopyingStore(Store):
    def __init__(self, original: Workspace, root: Path) -> None:
        root.mkdir()
        super().__init__(root, original.limits)
        self.copied: set[Path] = set()
        self._original = original.store

    def path(self, location: str) -> Path:
        part = next((whole for whole in _COPIED_WHOLE if Path(location).is_relative_to(whole)), None)
        if part is None and not Path(location).is_relative_to(LOCAL_FOLDER):
            real = self._original.path(location).resolve()
            location = real.relative_to(self._original.root).as_posix()
            part = None if real.is_dir() else Path(location)

        if part and part not in self.copied:
            self.copied.add(part)
            with disk.writing("a temporary copy of the workspace"):
                _copy(self._original.path(part.as_posix()), self.root / part)
        return super().path(location)


class _ForgetfulDatabase(Database):
    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with super().transaction() as connection:
            yield connection
            connection.rollback()


def _copy(source: Path, target: Path) -> None:
    """Links inside a folder are left out, since a write through one would reach the real file."""

    def links(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name).is_symlink()]

    if source.is_dir():
        shutil.copytree(source, target, ignore=links)
    elif source.is_file():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)


def _files_in(root: Path, part: Path) -> Iterator[Path]:
    if (root / part).is_file():
        yield part
    for folder, _, names in os.walk(root / part):
        files = (Path(folder, name) for name in names if not name.endswith(disk.TEMPORARY_SUFFIX))
        yield from (file.relative_to(root) for file in files if not file.is_symlink())
