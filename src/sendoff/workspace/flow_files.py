"""The test files and suites under `tests/`: finding, reading and changing them."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from glob import has_magic
from pathlib import Path, PurePosixPath
from typing import TypeVar

from sendoff.model.errors import NotFoundError, SendoffError, UsageError
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.settings import Limits
from sendoff.workspace import disk
from sendoff.workspace.flow_places import FOLDER, NOT_TESTS, SUFFIXES, files_below, in_path_order
from sendoff.workspace.flow_reading import FlowFile, is_suite, read_flow_file
from sendoff.workspace.naming import distinct
from sendoff.workspace.outline import pick
from sendoff.workspace.store import Store

_ENDING = re.compile(r"(?:\.suite)?\.(?:ya?ml|json)$", re.IGNORECASE)

D = TypeVar("D", Flow, Suite)


class FlowFiles:
    """A file is known by its location, which starts with `tests/`."""

    def __init__(self, store: Store, limits: Limits, folder: str = FOLDER) -> None:
        """A `folder` of "" is for files that lie in no workspace."""
        self.root = store.root
        self._store = store
        self._limits = limits
        self._folder = folder
        self._read: dict[str, FlowFile] = {}

    def locations(self, below: str | None = None) -> list[str]:
        """In the order of their paths."""
        top = self._store.path(self._folder if below is None else below)
        return in_path_order(found for found, _ in files_below(top, top.relative_to(self.root).as_posix()))

    def folders(self, below: str | None = None) -> list[str]:
        """Empty ones too, in the order of their paths."""
        top = self._store.path(self._folder if below is None else below)
        found: list[str] = []
        for parent, names, _ in os.walk(top):
            names[:] = [it for it in names if _is_looked_into(it) and not Path(parent, it).is_symlink()]
            found += (Path(parent, name).relative_to(self.root).as_posix() for name in names)
        return in_path_order(found)

    def exists(self, location: str) -> bool:
        return os.path.lexists(self._store.path(location))

    def files(self) -> list[FlowFile]:
        """Every one, also those that are broken."""
        self._read = {location: self.read(location) for location in self.locations()}
        return list(self._read.values())

    def read(self, location: str) -> FlowFile:
        """It is parsed again only if its bytes have changed."""
        try:
            content = disk.read_bytes(self._store.path(location), self._limits)
        except SendoffError as error:
            return FlowFile(location, unreadable=error.problem)
        if location not in self._read or self._read[location].content != content:
            self._read[location] = read_flow_file(content, location, self._limits)
        return self._read[location]

    def find(self, name: str, beside: str = "") -> FlowFile:
        """By its path from the workspace, from `tests/` or from the file `beside`; or else by its name."""
        for location in self._candidates(name, beside):
            for spelling in (location, *(location + suffix for suffix in SUFFIXES)):
                if self._is_file(spelling):
                    return self.read(spelling)
        try:
            return pick(name, self.files(), "test file", identity=_identity, aliases=_aliases)
        except NotFoundError:
            raise NotFoundError("test file", name, map(self.short, self.locations())) from None

    def expand(self, name: str, beside: str = "", *, with_suites: bool = False) -> list[str]:
        """The files that a path, a folder or a pattern stands for. A suite has to be named by itself."""
        for location in self._candidates(name, beside):
            if self._is_file(location):
                return [location]
            if os.path.isdir(self.root / location):  # noqa: PTH112  (unlike Path.is_dir, it never raises)
                return [found for found in self.locations(location) if with_suites or not is_suite(found)]
            if has_magic(location) and (matches := self._matching(location)):
                return [found for found in matches if with_suites or not is_suite(found)]
        return [self.find(name, beside).location]

    def folder_called(self, name: str) -> str | None:
        """The location of a folder inside `tests/`, if this is the path of one."""
        return next((it for it in self._candidates(name, "") if it in self.folders()), None)

    def meant_by(self, name: str, beside: str = "") -> str | None:
        """The file, the folder or the pattern that `expand` takes a name for, from the workspace."""
        for location in self._candidates(name, beside):
            is_pattern = has_magic(location) and self._matching(location)
            if is_pattern or self._is_file(location) or os.path.isdir(self.root / location):  # noqa: PTH112
                return location
        with suppress(UsageError):
            return self.find(name, beside).location
        return None

    def short(self, location: str) -> str:
        """As people speak of it, from `tests/`."""
        return location.removeprefix(f"{self._folder}/")

    def location_for(self, name: str) -> str:
        """Where a file that is to be written under this path goes."""
        location = self.folder_for(name)
        if location == self._folder:
            raise _no_place(name)
        return location if location.lower().endswith(SUFFIXES) else f"{location}.yaml"

    def folder_for(self, name: str) -> str:
        """The location of a folder with this path, which need not exist. No path stands for `tests/`."""
        path = posixpath.normpath(name.strip().replace("\\", "/"))
        if path in (".", self._folder):
            return self._folder
        location = posixpath.join(self._folder, self.short(path))
        if not self._is_within(location) or not all(map(_is_looked_into, location.split("/"))):
            raise _no_place(name)
        return location

    def free_location(self, wanted: str) -> str:
        """`wanted`, numbered if need be so that no file system takes it for one that is there."""
        (stem, suffix), folder = split_name(wanted), posixpath.dirname(wanted)
        beside = (split_name(f"{folder}/{path.name}") for path in self._store.path(folder).glob("*"))
        taken = (other for other, ending in beside if ending.lower() == suffix.lower())
        return distinct(stem, taken, "-") + suffix

    def edit(self, location: str, model: type[D], change: Callable[[D], D]) -> FlowFile:
        """Apply `change` to what the file holds now. Only the text of what it changes is written anew."""
        with self._store.lock():
            file = self.read(location)
            document = file.flow if model is Flow else file.document
            if not isinstance(document, model):
                file.refuse_if_broken()
                raise UsageError(
                    "wrong_kind", f"{location} is no suite.", "A suite's name ends in .suite.yaml."
                )
            self._store.write(location, change(document))
            return self.read(location)

    def write(self, location: str, content: bytes) -> FlowFile:
        with self._store.lock():
            disk.write_atomically(self._store.path(location), content)
            return self.read(location)

    def _candidates(self, name: str, beside: str) -> Iterator[str]:
        self._store.path(self._folder)  # a rehearsal copies the folder when it is first asked for
        path = name.strip().replace("\\", "/")
        for start in (*([posixpath.dirname(beside)] if beside else []), "", self._folder):
            location = posixpath.normpath(posixpath.join(start, path))
            if self._is_within(location):
                yield location

    def _is_within(self, location: str) -> bool:
        parts = PurePosixPath(location).parts
        is_hidden = any(part.startswith((".", "/")) or "\0" in part or ":" in part for part in parts)
        return not is_hidden and (not self._folder or parts[:1] == (self._folder,))

    def _is_file(self, location: str) -> bool:
        path = self.root / location
        return location.lower().endswith(SUFFIXES) and os.path.isfile(path) and not path.is_symlink()  # noqa: PTH113

    def _matching(self, pattern: str) -> list[str]:
        with suppress(ValueError, OSError):
            found = {path.relative_to(self.root).as_posix() for path in self.root.glob(_to_files(pattern))}
            return [it for it in self.locations() if it in found]
        return []


def split_name(location: str) -> tuple[str, str]:
    """Into what comes before a test file's ending, and that: `.yaml`, `.suite.yaml`, or nothing."""
    ending = _ENDING.search(location)
    return (location[: ending.start()], ending[0]) if ending else (location, "")


def is_test_location(location: str) -> bool:
    """Whether a file there, from the workspace, would be read as a test file or a suite."""
    top, *rest = location.split("/")
    return top == FOLDER and location.lower().endswith(SUFFIXES) and all(map(_is_looked_into, rest))


def _is_looked_into(name: str) -> bool:
    return not name.startswith(".") and name not in NOT_TESTS


def _no_place(name: str) -> UsageError:
    hint = f"Give a path under {FOLDER}/, such as orders/create.yaml."
    return UsageError("path_refused", f'"{name}" is no place for a test file.', hint)


def _to_files(pattern: str) -> str:
    """Before Python 3.13, a last `**` matches only folders."""
    return f"{pattern}/*" if pattern.endswith("**") else pattern


def _identity(file: FlowFile) -> tuple[str, str]:
    return file.location, file.name


def _aliases(file: FlowFile) -> tuple[str, ...]:
    file_name = posixpath.basename(file.location)
    return file.location, file_name, file_name.partition(".")[0]
