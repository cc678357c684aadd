"""The user's own folder: settings, known workspaces, caches, and what they granted to each workspace."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import platformdirs

from sendoff.model.base import Model
from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits, UserSettings
from sendoff.workspace import disk
from sendoff.workspace.files import DocumentFiles

_REMEMBERED_WORKSPACES = 50


class KnownWorkspace(Model):
    name: str
    path: str


class _Recent(Model):
    workspaces: tuple[KnownWorkspace, ...] = ()


class Home:
    def __init__(self, root: Path | None = None) -> None:
        chosen = root or os.environ.get("SENDOFF_HOME")
        self.root = Path(chosen or platformdirs.user_data_path("sendoff", appauthor=False)).resolve()
        self.cache = (
            self.root / "cache" if chosen else platformdirs.user_cache_path("sendoff", appauthor=False)
        )
        self.settings_file = self.root / "settings.yaml"
        self.files = DocumentFiles(self.root, Limits())

    @cached_property
    def settings(self) -> UserSettings:
        return (
            self.files.read(self.settings_file, UserSettings)
            if self.settings_file.exists()
            else UserSettings()
        )

    def folder_for(self, workspace: Path) -> Path:
        """Keyed by path, not by id: a cloned workspace chooses its own id."""
        return self.root / "workspaces" / hashlib.sha256(os.fsencode(workspace.resolve())).hexdigest()[:20]

    def known_workspaces(self) -> tuple[KnownWorkspace, ...]:
        """Most recently opened first."""
        try:
            return self.files.read(self.root / "recent.json", _Recent).workspaces
        except SendoffError:
            return ()

    def remember(self, name: str, root: Path) -> None:
        """Note a workspace as the last one opened. This is a convenience, so failing to is no error."""
        opened = KnownWorkspace(name=name, path=str(root))
        with suppress(SendoffError), disk.locked(self.root / "recent.lock"):
            others = [known for known in self.known_workspaces() if known.path != opened.path]
            recent = _Recent(workspaces=(opened, *others)[:_REMEMBERED_WORKSPACES])
            disk.write_atomically(self.root / "recent.json", recent.model_dump_json(indent=2).encode())
