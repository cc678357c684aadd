"""Changes to several files that all happen, or that are all taken back."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sendoff.model.base import Model
from sendoff.model.errors import SendoffError
from sendoff.workspace import disk
from sendoff.workspace.files import M
from sendoff.workspace.store import Store


class Transaction:
    def __init__(self, store: Store, undoing: ExitStack, tidying: ExitStack) -> None:
        self._store = store
        self._undoing = undoing
        self._tidying = tidying

    def scratch_directory(self) -> Path:
        """An empty directory on the workspace's disk, which lasts until the transaction has ended."""
        directory = TemporaryDirectory(dir=self._store.local_path(""), ignore_cleanup_errors=True)
        return Path(self._tidying.enter_context(directory))

    def move(self, source: Path, target: Path) -> None:
        """Move a file or a directory. Unlike the system's own rename, it never replaces one."""
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, f"{target.name} is in the way")
        self._make_directory(target.parent)
        source.rename(target)
        self._on_failure(lambda: target.rename(source))

    def write(self, path: Path, document: Model) -> None:
        self._make_directory(path.parent)
        original = path.read_bytes() if path.exists() else None
        if self._store.files.write(path, document):
            self._on_failure(
                path.unlink if original is None else lambda: disk.write_atomically(path, original)
            )

    def amend(self, location: str, model: type[M], **changes: object) -> None:
        """Set some keys of a file. A folder that has no file of its own gets one."""
        path = self._store.path(location)
        stored = self._store.files.read(path, model) if path.exists() else model()
        self.write(path, stored.replace(**changes))

    def adopt(self, folder_file: Path) -> None:
        """Count a folder that was just made, with this one file in it, among the steps to undo."""
        self._on_failure(folder_file.parent.rmdir)
        self._on_failure(folder_file.unlink)

    def _make_directory(self, directory: Path) -> None:
        if not directory.exists():
            self._make_directory(directory.parent)
            directory.mkdir()
            self._on_failure(directory.rmdir)

    def _on_failure(self, undo: Callable[[], object]) -> None:
        def try_to_undo() -> None:
            with suppress(OSError, SendoffError):  # the first error is the one to report
                undo()

        self._undoing.callback(try_to_undo)


@contextmanager
def transaction(store: Store, what: str) -> Iterator[Transaction]:
    """Hold the lock, and undo every step if the block fails. `what` completes "Could not write …"."""
    with store.lock(), disk.writing(what), ExitStack() as tidying, ExitStack() as undoing:
        yield Transaction(store, undoing, tidying)
        undoing.pop_all()
