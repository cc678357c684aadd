"""Locked access to the files under a workspace's root."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sendoff.model.base import Model
from sendoff.model.errors import RefusedError, SendoffError, StorageError
from sendoff.model.settings import Limits
from sendoff.workspace import disk
from sendoff.workspace.files import DocumentFiles, M
from sendoff.workspace.journal import Journal

LOCAL_FOLDER = ".sendoff"
_LONGEST_NAME = 255


class Store:
    def __init__(self, root: Path, limits: Limits) -> None:
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")  # noqa: PTH118
        self.files = DocumentFiles(self.root, limits)

    def path(self, location: str) -> Path:
        """A path of the workspace's own, which no symlink may take elsewhere."""
        if len(location) > _LONGEST_NAME and max(map(len, location.split("/"))) > _LONGEST_NAME:
            raise RefusedError("path_refused", "That name is too long for a file.", "Choose a shorter one.")
        path = self.root / location
        # On text, since pathlib would take as long as parsing each of thousands of small files.
        if not os.path.join(os.path.realpath(path), "").startswith(self._prefix):  # noqa: PTH118
            raise RefusedError(
                "path_refused", f"{location} leads out of the workspace.", "Replace the link with a copy."
            )
        return path

    def local_path(self, name: str) -> Path:
        """A path in the folder of local state, which keeps itself out of git."""
        ignore = self.path(LOCAL_FOLDER) / ".gitignore"
        if not ignore.exists():
            with suppress(StorageError):  # a read-only workspace can still be run
                disk.write_atomically(ignore, b"*\n")
        return self.path(f"{LOCAL_FOLDER}/{name}")

    @property
    def journal_file(self) -> Path:
        """It exists only while a transaction is under way, or after one was cut off."""
        return self.path(LOCAL_FOLDER) / "journal.jsonl"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Exclude other writers. Never hold it across an `await`: it is reentrant within a thread."""
        path = self.local_path("write.lock")
        with disk.locked(path):
            if disk.file_lock(path).lock_counter == 1 and os.path.lexists(self.journal_file):
                Journal(self.root, self.journal_file).recover()
            yield

    def settle(self) -> None:
        """For a reader: let a change to several files finish, or undo it if its process has died."""
        with suppress(SendoffError):  # a read-only workspace can still be run
            if os.path.lexists(self.journal_file):
                with self.lock():
                    pass

    def read(self, location: str, model: type[M]) -> M:
        return self.files.read(self.path(location), model)

    def write(self, location: str, document: Model) -> None:
        with self.lock():
            path = self.path(location)
            disk.remove_leftovers(path.parent)
            self.files.write(path, document)

    def edit(self, location: str, model: type[M], change: Callable[[M], M]) -> M:
        """Apply `change` to what the file holds now, so that no other process's edit is lost."""
        with self.lock():
            changed = change(self.read(location, model))
            self.write(location, changed)
        return changed
