"""What a person has allowed one workspace to do. It is kept outside the workspace, which cannot grant it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from sendoff.model.base import Model
from sendoff.model.documents import Environment
from sendoff.model.monitors import MonitorLeave
from sendoff.model.publishing import ApiLeave
from sendoff.safety.secrets import PREFIX, supplied_variables
from sendoff.workspace import disk
from sendoff.workspace.home import Home

ISSUED = "*"
"""The key of the origins that an environment's captured tokens and cookies may reach."""


class Slot(NamedTuple):
    """Whose list of origins: an environment's id, or "" for the workspace, and a secret's key."""

    owner_id: str
    key: str

    @classmethod
    def of(cls, owner: Environment | None, key: str) -> "Slot":
        return cls(owner.id if owner else "", key)


FIRST_START = Slot("", "(first start)")
"""Belongs to no secret. Its being bound records that a server has started here before."""


class Granted(Model):
    origins: dict[str, dict[str, list[str]]] = {}
    environment_variables: list[str] = []
    paths: list[str] = []
    scripts: list[str] = []
    """The fingerprints of the trusted ones."""

    servers: list[str] = []
    """The fingerprints of the trusted entries of this folder's mcp.json."""

    monitors: dict[str, MonitorLeave] = {}
    """By file, those that were saved or turned on here."""

    published: dict[str, ApiLeave] = {}
    """By the collection's id, the providers whose endpoints are tools."""

    revision: str = ""
    """Changes with every write, which tells other processes that a secret's value may have too."""

    def origins_of(self, slot: Slot) -> list[str] | None:
        """None when the secret has never been bound, which differs from being bound to nothing."""
        return self.origins.get(slot.owner_id, {}).get(slot.key)

    def unseen_variables(self) -> dict[str, Slot]:
        """The SENDOFF_SECRET_ variables of this process that no server has started with before."""
        slots = {variable: Slot("", variable.removeprefix(PREFIX)) for variable in supplied_variables()}
        return {variable: slot for variable, slot in slots.items() if self.origins_of(slot) is None}

    def with_origins(self, slot: Slot, origins: Iterable[str] | None) -> "Granted":
        owned = {key: value for key, value in self.origins.get(slot.owner_id, {}).items() if key != slot.key}
        if origins is not None:
            owned[slot.key] = sorted(set(origins))
        return self.replace(origins=self.origins | {slot.owner_id: owned})


class Grants:
    def __init__(self, home: Home, workspace: Path) -> None:
        self._home = home
        self._path = home.folder_for(workspace) / "grants.json"

    def read(self) -> Granted:
        return self._home.files.read(self._path, Granted) if self._path.exists() else Granted()

    def edit(self, change: Callable[[Granted], Granted]) -> None:
        with disk.writing(self._path):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with disk.locked(self._path.with_suffix(".lock")):
            granted = change(self.read()).replace(revision=token_hex(6))
            disk.write_atomically(self._path, granted.model_dump_json(indent=2).encode())

    def bind_once(self, origins: Mapping[Slot, Iterable[str]]) -> None:
        """Give each secret its first origins. One that has been bound before is left as it is."""

        def bind(granted: Granted) -> Granted:
            for slot, first in origins.items():
                if granted.origins_of(slot) is None:
                    granted = granted.with_origins(slot, first)
            return granted

        self.edit(bind)

    def widen(self, slot: Slot, origins: Iterable[str]) -> None:
        self.edit(lambda granted: granted.with_origins(slot, [*(granted.origins_of(slot) or ()), *origins]))
