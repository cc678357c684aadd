"""Changes to several files that all happen, or that are all taken back, also after a kill."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.workspace import disk
from sendoff.workspace.files import M
from sendoff.workspace.journal import SCRATCH_PREFIX, Journal, MadeDirectory, Moved, Written, digest_of
from sendoff.workspace.store import Store


class Rewrite(NamedTuple):
    location: str
    original: bytes
    """What the file held when `document` was derived from it."""

    document: Model
    parsed: Model | None = None
    """What `original` says, if that is known."""


class Transaction:
    def __init__(self, store: Store, journal: Journal, tidying: ExitStack) -> None:
        self._store = store
        self._journal = journal
        self._tidying = tidying

    def scratch_directory(self) -> Path:
        """An empty directory on the workspace's disk, which lasts until the transaction has ended."""
        directory = TemporaryDirectory(
            prefix=SCRATCH_PREFIX, dir=self._store.local_path(""), ignore_cleanup_errors=True
        )
        path = Path(self._tidying.enter_context(directory))
        # With a step in the journal, the next process cleans up after a kill.
        self._journal.record([MadeDirectory(location=self._location(path))])
        return path

    def move(self, source: Path, target: Path) -> None:
        """Move a file or a directory. Unlike the system's own rename, it never replaces one."""
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, f"{target.name} is in the way")
        self._make_directory(target.parent)
        self._journal.record([Moved(location=self._location(target), source=self._location(source))])
        source.rename(target)

    def write(self, path: Path, document: Model) -> None:
        files = self._store.files
        self.write_bytes(path, files.render(document, files.name_of(path), files.content_of(path)))

    def write_bytes(self, path: Path, content: bytes) -> None:
        self._make_directory(path.parent)
        original = self._store.files.content_of(path)
        if content != original:
            self._journal.record([self._written(path, original, content)])
            disk.write_atomically(path, content)

    def rewrite(self, rewrites: Sequence[Rewrite]) -> None:
        """Change many files at once. It is refused if an editor or git has changed one of them meanwhile."""
        files, contents, steps = self._store.files, {}, []
        for location, original, document, parsed in rewrites:
            path = self._store.path(location)
            contents[path] = files.render(document, location, original, parsed)
            steps.append(self._written(path, original, contents[path]))

        def refuse_if_changed() -> None:
            for location, original, *_ in rewrites:
                if files.content_of(self._store.root / location) != original:
                    message = f"{location} changed while the edit was being made, so nothing was changed."
                    raise UsageError("edit_conflict", message, "Try again.")

        self._journal.record(steps)
        disk.write_together(contents, once_ready=refuse_if_changed)

    def amend(self, location: str, model: type[M], **changes: object) -> None:
        """Set some keys of a file. A folder that has no file of its own gets one."""
        path = self._store.path(location)
        stored = self._store.files.read(path, model) if path.exists() else model()
        self.write(path, stored.replace(**changes))

    def adopt(self, folder_file: Path) -> None:
        """Count a folder that was just made, with this one file in it, among the steps to undo."""
        made = MadeDirectory(location=self._location(folder_file.parent))
        self._journal.record([made, self._written(folder_file, None, folder_file.read_bytes())])

    def _make_directory(self, directory: Path) -> None:
        if not directory.exists():
            self._make_directory(directory.parent)
            self._journal.record([MadeDirectory(location=self._location(directory))])
            directory.mkdir()

    def _written(self, path: Path, original: bytes | None, content: bytes) -> Written:
        return Written(location=self._location(path.resolve()), original=original, digest=digest_of(content))

    def _location(self, path: Path) -> str:
        return self._store.files.name_of(path)


@contextmanager
def transaction(store: Store, what: str) -> Iterator[Transaction]:
    """Hold the lock, and undo every step if the block fails. `what` completes "Could not write …".

    One transaction cannot be inside another.
    """
    with store.lock(), disk.writing(what), ExitStack() as tidying:
        journal = Journal(store.root, store.journal_file)
        try:
            yield Transaction(store, journal, tidying)
            journal.commit()
        except BaseException:
            journal.roll_back()
            raise
