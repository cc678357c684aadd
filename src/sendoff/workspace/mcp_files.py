"""The mcp.json files at and above a folder. They may lie outside a workspace, and need none."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ConfigDict, ValidationError

from sendoff.model.base import Model
from sendoff.model.errors import BrokenFileError, NotFoundError, Problem, SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.mcp.servers import McpServer
from sendoff.model.refs import Ref
from sendoff.model.settings import Limits
from sendoff.model.validation import explain
from sendoff.workspace import disk
from sendoff.workspace.files import DocumentFiles, decoded, read_json
from sendoff.workspace.yaml_reader import line_of

OWN_FILE = "mcp.json"
_FILES = (OWN_FILE, ".mcp.json", ".testpilot/mcp.json")
_SECTION = "mcpServers"
_SECTIONS = (_SECTION, "servers")  # the second is VS Code's

Entries = dict[str, Json]


class _AnyKeys(Model):
    model_config = ConfigDict(extra="allow")


@dataclass(frozen=True)
class McpFile:
    folder: Path
    """Where its servers' commands start, and what trust in them is kept for."""

    location: str

    @property
    def path(self) -> Path:
        return self.folder / self.location


@dataclass(frozen=True)
class KnownServer:
    name: str
    file: McpFile
    content: McpServer | Problem

    @property
    def ref(self) -> Ref:
        return Ref(kind="mcp", path=self.name)

    @property
    def is_usable(self) -> bool:
        return not isinstance(self.content, Problem)

    @property
    def server(self) -> McpServer:
        if isinstance(self.content, Problem):
            raise UsageError.of(self.content)
        return self.content


class McpFiles:
    def __init__(self, start: Path, limits: Limits, *, is_workspace: bool = True) -> None:
        self.start = start
        self._limits = limits
        self._is_workspace = is_workspace

    def places(self) -> list[McpFile]:
        """Where one may be, nearest first. The search ends at the root of a git repository."""
        folders, last = [self.start, *self.start.parents], self._git_root()
        searched = folders[: folders.index(last) + 1] if last else folders
        return [McpFile(folder, location) for folder in searched for location in _FILES]

    def found(self) -> list[McpFile]:
        # `Path.is_file` would raise in a folder above that is closed to this user.
        return [file for file in self.places() if os.path.isfile(file.path)]  # noqa: PTH113

    def for_new_servers(self) -> McpFile:
        """The nearest mcp.json. Other clients' files are not added to."""
        folder = self.start if self._is_workspace else self._git_root() or self.start
        return next((it for it in self.found() if it.location == OWN_FILE), McpFile(folder, OWN_FILE))

    def survey(self) -> tuple[list[KnownServer], list[Problem]]:
        """Of two with one name, the nearer. Beside them, what is wrong with files that cannot be read."""
        servers: dict[str, KnownServer] = {}
        problems = []
        for file in self.found():
            try:
                servers |= {it.name: it for it in self._servers_in(file) if it.name not in servers}
            except SendoffError as error:
                problems.append(error.problem)
        return list(servers.values()), problems

    def servers(self) -> list[KnownServer]:
        return self.survey()[0]

    def find(self, name: str) -> KnownServer:
        """A broken file stops the search, since it may hold the one that is meant."""
        seen: list[KnownServer] = []
        for file in self.found():
            seen += self._servers_in(file)
            if exact := next((it for it in seen if it.name == name), None):
                return exact
        if alike := next((it for it in seen if it.name.casefold() == name.strip().casefold()), None):
            return alike
        advice = "A person adds one with `sendoff mcp add`."
        raise NotFoundError("MCP server", name, (it.name for it in seen), advice)

    def save(self, file: McpFile, name: str, server: McpServer, former_name: str = "") -> KnownServer:
        """The caller holds the file's lock, as for `remove`."""

        def change(entries: Entries) -> Entries:
            renamed = {name if key == former_name else key: entry for key, entry in entries.items()}
            return renamed | {name: server.laid_over(renamed.get(name))}

        self._edit(file, change)
        return KnownServer(name, file, server)

    def remove(self, known: KnownServer) -> None:
        self._edit(known.file, lambda entries: {key: it for key, it in entries.items() if key != known.name})

    def label(self, file: McpFile) -> str:
        """Its path from where the search began."""
        return "../" * (len(self.start.parts) - len(file.folder.parts)) + file.location

    def _git_root(self) -> Path | None:
        folders = (self.start, *self.start.parents)
        return next((folder for folder in folders if os.path.lexists(folder / ".git")), None)

    def _content(self, file: McpFile) -> bytes | None:
        content = disk.read_bytes(file.path, self._limits) if file.path.exists() else b""
        return content if decoded(content, self.label(file)).strip() else None

    def _parse(self, content: bytes | None, file: McpFile) -> tuple[Entries, str]:
        """All that it holds, and the key under which the servers are."""
        label = self.label(file)
        data = {} if content is None else read_json(decoded(content, label), label, self._limits)
        section = next((key for key in _SECTIONS if key in data), None) if isinstance(data, dict) else None
        is_usable = isinstance(data[section], dict | None) if section else _has_no_servers(data)
        if not is_usable:
            hint = f'Write it like {{"{_SECTION}": {{"NAME": {{"command": "…"}}}}}}.'
            raise BrokenFileError(label, None, f'Its servers are not under "{_SECTION}", by name.', hint)
        return data, section or _SECTION

    def _servers_in(self, file: McpFile) -> list[KnownServer]:
        content = self._content(file)
        data, section = self._parse(content, file)

        def read(name: str, entry: Json) -> McpServer | Problem:
            try:
                return McpServer.model_validate(entry, by_name=False)
            except ValidationError as error:
                complaint, label = explain(error, McpServer, whole=f'The server "{name}"'), self.label(file)
                line = line_of(decoded(content or b"", label), (section, name, *complaint.location))
                return BrokenFileError(label, line, complaint.message, complaint.hint).problem

        return [KnownServer(name, file, read(name, it)) for name, it in (data.get(section) or {}).items()]

    def _edit(self, file: McpFile, change: Callable[[Entries], Entries]) -> None:
        original = self._content(file)
        data, section = self._parse(original, file)
        document = _AnyKeys.model_validate(data | {section: change(data.get(section) or {})})
        content = DocumentFiles(file.folder, self._limits).render(document, self.label(file), original)
        if content != original:
            disk.write_atomically(file.path, content)


def _has_no_servers(data: Json) -> bool:
    """Without the usual key it may be a new file, but servers that stand elsewhere must not go unnoticed."""

    def holds_one(value: Json) -> bool:
        if not isinstance(value, dict):
            return False
        return "command" in value or "url" in value or any(map(holds_one, value.values()))

    return isinstance(data, dict) and not holds_one(data)
