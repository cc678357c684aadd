"""The steps of a transaction, written down before they are taken, so that they can be undone after a kill."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from sendoff.model.base import Model
from sendoff.model.errors import StorageError
from sendoff.workspace import disk

SCRATCH_PREFIX = "scratch-"

_BOUNDS = re.compile(
    rf"workspace\.json|(?:collections|environments|evaluations|monitors|presets|specs|tests|"
    rf"\.sendoff/(?:trash|{SCRATCH_PREFIX}\w+))"
    r"(?:/[^./\0][^/\0]*)*"
)
"""All that a recovery may touch, with no hidden name on the way. A journal may have come with a clone."""


def digest_of(content: bytes) -> str:
    return sha256(content).hexdigest()


class Written(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    step: Literal["written"] = "written"
    location: str
    original: bytes | None
    digest: str
    """Of the new content. A file that holds anything else was never reached, or has been edited since."""

    def undo(self, root: Path) -> None:
        path = root / self.location
        if not path.is_file() or digest_of(path.read_bytes()) != self.digest:
            return
        if self.original is None:
            path.unlink()
        else:
            disk.write_atomically(path, self.original)


class Moved(Model):
    step: Literal["moved"] = "moved"
    location: str
    source: str

    def undo(self, root: Path) -> None:
        path, source = root / self.location, root / self.source
        if os.path.lexists(path) and not os.path.lexists(source):
            source.parent.mkdir(parents=True, exist_ok=True)
            path.rename(source)


class MadeDirectory(Model):
    step: Literal["made directory"] = "made directory"
    location: str

    def undo(self, root: Path) -> None:
        disk.remove_leftovers(root / self.location)
        with suppress(OSError):  # something else has been put there since
            (root / self.location).rmdir()


Step = Written | Moved | MadeDirectory


class Journal:
    """A line of JSON for each step. Whoever uses it holds the workspace's lock."""

    def __init__(self, root: Path, file: Path) -> None:
        self._root = root
        self._file = file
        self._steps: list[Step] = []
        self._stream: BinaryIO | None = None

    def record(self, steps: Sequence[Step]) -> None:
        self._stream = self._stream or self._file.open("xb")
        self._steps += steps
        self._stream.writelines(step.model_dump_json().encode() + b"\n" for step in steps)
        self._stream.flush()
        os.fsync(self._stream.fileno())

    def commit(self) -> None:
        """From here on, the steps stand."""
        if self._stream:
            self._stream.close()
            self._file.unlink()

    def roll_back(self) -> None:
        """Where that fails too, the journal stays, and the next one to take the lock tries again."""
        if self._stream:
            with suppress(OSError):  # it may hold what a full disk refused
                self._stream.close()
            with suppress(OSError, StorageError):
                self._undo(reversed(self._steps))

    def recover(self) -> None:
        """Undo what a process that died left half done."""
        try:
            with disk.writing("a file back"):
                # Each is judged only at its turn, since the one before may have moved a link into its way.
                self._undo(filter(self._is_within_bounds, reversed(self._read())))
        except StorageError as error:
            raise StorageError(
                "recovery_failed",
                f"A change to several files was interrupted, and cannot be undone yet. {error}",
                f"{error.problem.hint} To keep the files as they are, delete {self._file}.",
            ) from error
        for scratch in self._file.parent.glob(f"{SCRATCH_PREFIX}*"):
            shutil.rmtree(scratch, ignore_errors=True)

    def _read(self) -> list[Step]:
        """A last line that is cut short is of a step that was never taken."""
        if self._file.is_symlink():
            return []
        reader = TypeAdapter[Step](Annotated[Step, Field(discriminator="step")])
        steps = []
        with suppress(ValidationError), self._file.open("rb") as lines:
            for line in lines:
                steps.append(reader.validate_json(line))  # noqa: PERF401
        return steps

    def _undo(self, steps: Iterable[Step]) -> None:
        """Undoing twice does no harm, so this may be interrupted in its turn."""
        swept: set[Path] = set()
        for step in steps:
            if (folder := (self._root / step.location).parent) not in swept:
                swept.add(folder)
                disk.remove_leftovers(folder)
            step.undo(self._root)
        self._file.unlink()

    def _is_within_bounds(self, step: Step) -> bool:
        if isinstance(step, Moved):
            return self._may_touch(step.location) and self._may_touch(step.source)
        return self._may_touch(step.location) and not (self._root / step.location).is_symlink()

    def _may_touch(self, location: str) -> bool:
        path = self._root / location
        try:
            names = (path.parent.resolve() / path.name).relative_to(self._root).parts
        except (ValueError, OSError, RuntimeError):
            return False
        return _BOUNDS.fullmatch("/".join(names)) is not None
