"""The user's own folder: settings, known workspaces, caches, and what they granted to each workspace."""

import hashlib
import os
from collections.abc import Callable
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
    id: str = ""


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

    def edit_settings(self, change: Callable[[UserSettings], UserSettings]) -> None:
        with disk.locked(self.root / "settings.lock"):
            self.files.write(self.settings_file, change(self.reread_settings()))
        self.reread_settings()

    def reread_settings(self) -> UserSettings:
        self.settings = Home(self.root).settings
        return self.settings

    def folder_for(self, workspace: Path) -> Path:
        """Keyed by path, not by id: a cloned workspace chooses its own id."""
        return self.root / "workspaces" / hashlib.sha256(os.fsencode(workspace.resolve())).hexdigest()[:20]

    def known_workspaces(self) -> tuple[KnownWorkspace, ...]:
        """Most recently opened first."""
        try:
            return self.files.read(self.root / "recent.json", _Recent).workspaces
        except SendoffError:
            return ()

    def remember(self, opened: KnownWorkspace) -> None:
        """Note a workspace as the last one opened."""
        self._rewrite_recent(opened.path, opened)

    def forget(self, path: str) -> None:
        self._rewrite_recent(path)

    def _rewrite_recent(self, dropped: str, *first: KnownWorkspace) -> None:
        """This is a convenience, so failing to is no error."""
        with suppress(SendoffError), disk.locked(self.root / "recent.lock"):
            others = [known for known in self.known_workspaces() if known.path != dropped]
            recent = _Recent(workspaces=(*first, *others)[:_REMEMBERED_WORKSPACES])
            disk.write_atomically(self.root / "recent.json", recent.model_dump_json(indent=2).encode())
