"""Reads and writes that either complete or change nothing, with the system's errors put plainly."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sendoff.model.errors import LimitError, StorageError, UsageError
from sendoff.model.settings import Limits

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK_WAIT_SECONDS = 20
TEMPORARY_SUFFIX = ".sendoff-tmp"
_WRITERS = 4


def disk_full(what: object) -> StorageError:
    return StorageError(
        "disk_full",
        f"There is no room left on the disk to write {what}.",
        "Free some space and try again. What was already saved is unchanged.",
    )


@contextmanager
def writing(what: object) -> Iterator[None]:
    """Translate the errors of a write to `what`."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise disk_full(what) from error
        raise StorageError(
            "write_failed",
            f"Could not write {what}: {error.strerror or error}.",
            "Check that the folder exists and that you may write to it.",
        ) from error


def with_home(path: str | Path) -> Path:
    """`Path.expanduser`, but a name such as `~draft` that is no user's stays as it is, and does not raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: Path, limits: Limits) -> bytes:
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > limits.file_bytes:
                raise LimitError(f"The size of {path.name}", "fileBytes", limits.file_bytes)
            return file.read()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> UsageError:
    return UsageError(
        "unreadable_file", f"Could not read {path}: {error.strerror}.", "Check the path and its permissions."
    )


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path`, so that a reader, or a crash, finds either the old content or the new."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes], once_ready: Callable[[], object] = tuple) -> None:
    """Replace each file atomically, and none before all are on the disk, which may fill up on the way."""
    targets = {path: _target_of(path) for path in contents}
    waiting = {
        path: target.with_name(f".{secrets.token_hex(6)}{TEMPORARY_SUFFIX}")
        for path, target in targets.items()
    }

    def prepare(path: Path, content: bytes) -> None:
        with writing(path):
            _write_stand_in(waiting[path], targets[path], content)

    try:
        if len(contents) == 1:
            prepare(*next(iter(contents.items())))
        else:
            _for_each(prepare, contents.items())
        once_ready()
        for path, target in targets.items():
            with writing(target):
                waiting[path].replace(target)
            del waiting[path]
    finally:
        for temporary in waiting.values():
            with suppress(OSError):
                temporary.unlink()


def _target_of(path: Path) -> Path:
    with writing(path):
        return path.resolve()  # write through a symlink, not over it


def write_new(files: Iterable[tuple[Path, bytes]]) -> None:
    """Into a folder that nobody reads yet. The disk takes each file while the next is being made."""
    _for_each(lambda path, content: _write_stand_in(path, path, content), files)


def _for_each(write: Callable[[Path, bytes], None], files: Iterable[tuple[Path, bytes]]) -> None:
    """Several at a time, since most of a write is waiting for the disk. None goes on after this ends."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_WRITERS) as writers:
        for written in [writers.submit(write, *file) for file in files]:
            written.result()


def _write_stand_in(temporary: Path, target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    with suppress(FileNotFoundError):
        shutil.copymode(target, temporary)


def remove_leftovers(folder: Path) -> None:
    """Remove the temporary files of killed writers. The caller holds the lock that live ones take."""
    with suppress(OSError):
        for leftover in folder.glob(f".*{TEMPORARY_SUFFIX}"):
            leftover.unlink()


@cache
def file_lock(path: Path) -> "BaseFileLock":
    """The process's one lock object for `path`, which makes the lock reentrant within a thread."""
    from filelock import FileLock

    return FileLock(path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock that other processes respect. The system releases it if this one dies."""
    lock = file_lock(path)
    with writing(path):
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS, poll_interval=0.005)
        except TimeoutError:
            raise StorageError(
                "locked",
                f"Another Sendoff process has held {path} for {LOCK_WAIT_SECONDS} s.",
                "Let it finish, or close it, and try again.",
            ) from None
    try:
        yield
    finally:
        lock.release()
