"""A workspace's files at one moment, and the documents in them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Self

from sendoff.model.base import Model
from sendoff.model.documents import Environment, Examples, Folder, Manifest, Request
from sendoff.model.errors import SendoffError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.monitors import Monitor
from sendoff.model.settings import Limits
from sendoff.model.setups import Preset
from sendoff.model.versions import FileKind
from sendoff.workspace.files import DocumentFiles
from sendoff.workspace.flow_files import is_test_location
from sendoff.workspace.flow_reading import is_suite, read_flow_file
from sendoff.workspace.outline import COLLECTION_FILE, EXAMPLES_SUFFIX, FOLDER_FILE
from sendoff.workspace.survey import YAML_SUFFIXES
from sendoff.workspace.workspace import MANIFEST

_PLAIN_MODE = "100644"
_UNSTORED = "unstored:"
_FLAT_FOLDERS: dict[str, FileKind] = {
    "environments": "environment",
    "presets": "preset",
    "monitors": "monitor",
    "evaluations": "evaluation",
}
_MODELS: dict[FileKind, type[Model]] = {
    "workspace": Manifest,
    "collection": Folder,
    "folder": Folder,
    "request": Request,
    "examples": Examples,
    "environment": Environment,
    "preset": Preset,
    "test": Flow,
    "monitor": Monitor,
    "evaluation": Evaluation,
}


@dataclass(frozen=True)
class Blob:
    """A file's content, which is read only if it is wanted."""

    id: str
    mode: str
    read: Callable[[], bytes] = field(compare=False, repr=False)

    @classmethod
    def of(cls, content: bytes, mode: str = _PLAIN_MODE) -> Self:
        return cls(_UNSTORED + sha256(content).hexdigest(), mode, lambda: content)

    @property
    def is_stored(self) -> bool:
        return not self.id.startswith(_UNSTORED)

    @property
    def is_file(self) -> bool:
        """The others are symbolic links and submodules."""
        return self.mode.startswith("100")

    def text(self) -> str | None:
        """None for what git would call binary."""
        if not self.is_file or b"\0" in (content := self.read()):
            return None
        return content.decode("utf-8-sig", errors="replace")


Snapshot = Mapping[str, Blob]
"""By path, relative to the workspace."""


def differing(before: Snapshot, after: Snapshot) -> list[str]:
    return sorted(path for path in {*before, *after} if before.get(path) != after.get(path))


def with_companions(paths: Iterable[str], groups: Sequence[set[str]]) -> set[str]:
    """And every file that shares a group with one of them, or with such a file in turn."""
    found = set(paths)
    while joining := [files for files in groups if files & found and not files <= found]:
        found = found.union(*joining)
    return found


def kind_of(path: str) -> FileKind:
    *folders, name = parts = path.split("/")
    if path == MANIFEST:
        return "workspace"
    if is_test_location(path):
        return "test"
    if not name.lower().endswith(YAML_SUFFIXES) or any(part.startswith(".") for part in parts):
        return "file"
    if len(folders) == 1:
        return _FLAT_FOLDERS.get(folders[0], "file")
    if folders[:1] != ["collections"]:
        return "file"
    if path == own_file_of("/".join(folders)):
        return "collection" if name == COLLECTION_FILE else "folder"
    return "examples" if name.endswith(EXAMPLES_SUFFIX) else "request"


def own_file_of(directory: str) -> str:
    """The file that describes a collection or a folder."""
    return f"{directory}/{COLLECTION_FILE if directory.count('/') == 1 else FOLDER_FILE}"


def examples_file_of(request: str) -> str:
    return request.rpartition(".")[0] + EXAMPLES_SUFFIX


class Reader:
    """Parses each version of a document once."""

    def __init__(self, limits: Limits) -> None:
        self.files = DocumentFiles(Path(), limits)
        self._limits = limits
        self._parsed: dict[tuple[str, type[Model]], Model | None] = {}

    def document(self, path: str, blob: Blob | None) -> Model | None:
        """None for a file that is absent, is not Sendoff's, or is broken."""
        model = _MODELS.get(kind_of(path))
        if model is None or blob is None or not blob.is_file:
            return None
        model = Suite if model is Flow and is_suite(path) else model
        if (blob.id, model) not in self._parsed:
            self._parsed[blob.id, model] = self._parse(blob.read(), path, model)
        return self._parsed[blob.id, model]

    def id_in(self, path: str, blob: Blob | None) -> str:
        return getattr(self.document(path, blob), "id", "")

    def _parse(self, content: bytes, path: str, model: type[Model]) -> Model | None:
        if model is Flow:  # which may be written as one step
            return read_flow_file(content, path, self._limits).document
        try:
            return self.files.parse(content, path, model)
        except SendoffError:
            return None
