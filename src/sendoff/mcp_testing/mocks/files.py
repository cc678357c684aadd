"""The mocks under `mocks/`: finding, reading and writing them."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from sendoff.mcp_testing.mocks.document import Mock
from sendoff.mcp_testing.mocks.flaws import flaws_of
from sendoff.model.errors import BrokenFileError, Problem, SendoffError, UsageError
from sendoff.workspace import disk
from sendoff.workspace.files import decoded
from sendoff.workspace.naming import slug
from sendoff.workspace.outline import pick
from sendoff.workspace.workspace import Workspace
from sendoff.workspace.yaml_reader import line_of

FOLDER = "mocks"
SUFFIX = ".mcp-mock.yaml"
_ENDING = re.compile(r"\.mcp-mock\.(?:ya?ml|json)$", re.IGNORECASE)


@dataclass(frozen=True)
class MockFile:
    location: str
    content: bytes
    reading: Mock | Problem

    @property
    def stem(self) -> str:
        return _ENDING.sub("", PurePosixPath(self.location).name)

    @property
    def name(self) -> str:
        return (isinstance(self.reading, Mock) and self.reading.name) or self.stem

    @property
    def mock(self) -> Mock:
        if isinstance(self.reading, Problem):
            raise UsageError.of(self.reading)
        return self.reading


class MockFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._store = workspace.store
        self._limits = workspace.limits
        self._read: dict[str, MockFile] = {}

    def files(self) -> list[MockFile]:
        """By name. A broken one is listed with its problem."""
        paths = (it for it in self._store.path(FOLDER).glob("[!.]*") if _ENDING.search(it.name))
        found = (self.read(f"{FOLDER}/{path.name}") for path in paths)
        return sorted(found, key=lambda file: (file.name.casefold(), file.location))

    def find(self, name: str) -> MockFile:
        return pick(
            name,
            self.files(),
            "MCP mock",
            identity=lambda file: (file.location, file.name),
            aliases=lambda file: (file.stem, PurePosixPath(file.location).name),
        )

    def read(self, location: str, path: Path | None = None) -> MockFile:
        """It is parsed again only if its bytes have changed. `path` is for a file outside the workspace."""
        try:
            content = disk.read_bytes(path or self._store.path(location), self._limits)
        except SendoffError as error:
            return MockFile(location, b"", error.problem)
        if location not in self._read or self._read[location].content != content:
            self._read[location] = self.parse(content, location)
        return self._read[location]

    def parse(self, content: bytes, location: str) -> MockFile:
        try:
            mock = self._store.files.parse(content, location, Mock)
        except SendoffError as error:
            return MockFile(location, content, error.problem)
        if flaw := next(flaws_of(mock), None):
            line = line_of(decoded(content, location), flaw.location)
            return MockFile(
                location, content, BrokenFileError(location, line, flaw.message, flaw.hint).problem
            )
        return MockFile(location, content, mock)

    def location_for(self, name: str) -> str:
        """That of the mock which is called so, or else of a new one."""
        stem = slug(_ENDING.sub("", name.removeprefix(f"{FOLDER}/")))
        called_so = (it for it in self.files() if stem in (slug(it.name), slug(it.stem)))
        return next((it.location for it in called_so), f"{FOLDER}/{stem}{SUFFIX}")

    def exists(self, location: str) -> bool:
        return self._store.path(location).exists()

    def write(self, location: str, content: bytes) -> MockFile:
        """One that could not be served is refused."""
        file = self.parse(content, location)
        _ = file.mock
        with self._store.lock():
            disk.write_atomically(self._store.path(location), content)
        return file
