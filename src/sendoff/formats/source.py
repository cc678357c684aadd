"""What is being imported, as every reader sees it: one text, and the files around it."""

import json
import os
import re
import zipfile
import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Protocol

from sendoff.model.base import as_data
from sendoff.model.errors import BrokenFileError, LimitError, RefusedError, SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.safety.paths import confine
from sendoff.workspace import disk
from sendoff.workspace.files import read_json
from sendoff.workspace.yaml_reader import read_yaml

_PASSED_OVER = ("node_modules", "__MACOSX")
_STARTS_LIKE_JSON = re.compile(r"\s*(?:\[|\{(?!\{))")
_STARTS_LIKE_YAML = re.compile(r"""(?:\s*+#.*\n)*+\s*+(?:---|%YAML|```|["']?[\w$.-]+["']?[ \t]*:\s)""")
_NAMES_A_FORMAT = re.compile(
    r"^(?:(?:openapi|swagger|arazzo|opencollection|_type):\s|type:\s+\W?\w+\.insomnia)", re.MULTILINE
)


class Files(Protocol):
    """The imported folder or archive. Locations are relative to it, and written with `/`."""

    def locations(self) -> list[str]:
        """Of every file, sorted, without what is hidden."""

    def read(self, location: str) -> bytes | None:
        """None if there is no such file. One that is outside is refused."""


@dataclass(frozen=True)
class DiskFolder:
    root: Path
    limits: Limits

    def locations(self) -> list[str]:
        found = []
        for folder, subfolders, names in os.walk(self.root):
            subfolders[:] = filter(_is_shown, subfolders)
            files = (Path(folder, name) for name in filter(_is_shown, names))
            found += [file.relative_to(self.root).as_posix() for file in files if not file.is_symlink()]
        return sorted(found)

    def read(self, location: str) -> bytes | None:
        try:
            path = confine(location, self.root.resolve(), allowed=())
        except SendoffError:
            raise outside_error(location) from None
        return disk.read_bytes(path, self.limits) if os.path.isfile(path) else None  # noqa: PTH113


class Archive:
    """A zip file, which is never unpacked to the disk."""

    def __init__(self, content: bytes, name: str, limits: Limits) -> None:
        try:
            with zipfile.ZipFile(BytesIO(content)) as archive:
                entries = [entry for entry in archive.infolist() if not entry.is_dir()]
                if sum(entry.file_size for entry in entries) > limits.file_bytes:
                    raise LimitError(f"The unpacked size of {name}", "fileBytes", limits.file_bytes)
                self._files = {entry.filename.replace("\\", "/"): archive.read(entry) for entry in entries}
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise BrokenFileError(
                name, None, f"It is not a usable zip file: {error}.", "Export it again."
            ) from None

    def locations(self) -> list[str]:
        return sorted(name for name in self._files if all(map(_is_shown, PurePosixPath(name).parts)))

    def read(self, location: str) -> bytes | None:
        return self._files.get(location)


def outside_error(location: str) -> RefusedError:
    return RefusedError(
        "path_refused",
        f'It refers to "{location}", which is outside the imported folder, or is private.',
        "Import a folder that holds all of its files.",
    )


def _looks_like_yaml(text: str) -> bool:
    """Its start counts too, since a request in a `.http` file may have YAML for a body."""
    return bool(_STARTS_LIKE_YAML.match(text) and _NAMES_A_FORMAT.search(text))


def check_folder_depth(depth: int, name: str, limits: Limits) -> None:
    """For formats whose folders are a flat list. In a nested file, each folder takes two levels."""
    if depth * 2 > limits.nesting:
        raise LimitError(f"The nesting of folders in {name}", "nesting", limits.nesting)


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in _PASSED_OVER


@dataclass
class ImportSource:
    name: str
    """How messages refer to it. Its suffix is only a hint of the format."""

    content: bytes
    limits: Limits
    files: Files | None = None
    """None for a download, or text that was pasted."""

    location: str = ""
    """Its own place among `files`. Empty when those are imported as a whole."""

    url: str = ""
    downloads: dict[str, bytes] = field(default_factory=dict)
    """The other URLs that it refers to, once a reader has asked for them with `DownloadsNeededError`."""

    @property
    def is_folder(self) -> bool:
        return self.files is not None and not self.location

    @property
    def title(self) -> str:
        """A name for what has none of its own."""
        is_named = self.files is not None or self.url
        return (is_named and PurePosixPath(self.name).name.partition(".")[0]) or "Imported"

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def file(self, location: str) -> "ImportSource | None":
        """Another of `files`, if it exists."""
        content = self.files.read(location) if self.files else None
        return None if content is None else replace(self, name=location, content=content, location=location)

    @cached_property
    def text(self) -> str:
        try:
            return self.content.decode(json.detect_encoding(self.content))
        except UnicodeDecodeError as error:
            if b"\0" in self.content:
                raise BrokenFileError(self.name, None, "It is not a text file.", "Choose another.") from None
            line = self.content.count(b"\n", 0, error.start) + 1
            raise BrokenFileError(self.name, line, "It is not UTF-8 text.", "Save it as UTF-8.") from None

    @cached_property
    def data(self) -> Json:
        """Parsed, if it is meant as JSON or YAML, and otherwise None. Numbers and dates keep their text."""
        if _STARTS_LIKE_JSON.match(self.text) or self.suffix in (".json", ".har"):
            try:
                return read_json(self.text, self.name, self.limits)
            except BrokenFileError:
                if self.suffix not in (".yaml", ".yml"):  # YAML may start with a brace too
                    raise
        elif self.suffix not in (".yaml", ".yml") and not _looks_like_yaml(self.text):
            return None
        return as_data(read_yaml(self.text, self.name, self.limits))


class DownloadsNeededError(Exception):
    """Readers do not wait. Whoever called one fetches these into `downloads`, and calls it again."""

    def __init__(self, urls: list[str]) -> None:
        super().__init__()
        self.urls = urls
