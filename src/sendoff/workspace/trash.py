"""Deleted items, kept whole so that they can be put back."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError, SendoffError
from sendoff.model.refs import Ref
from sendoff.workspace import disk
from sendoff.workspace.naming import free_stem
from sendoff.workspace.store import Store
from sendoff.workspace.transaction import Transaction

_RECORD = "deleted.json"
_HOMES = {"environment": "environments", "test": "tests", "test folder": "tests", "evaluation": "evaluations"}


class Deleted(Model):
    trash_id: str
    kind: Literal[
        "collection", "folder", "request", "environment", "variable", "test", "test folder", "evaluation"
    ]
    name: str
    deleted_at: str
    locations: list[str]
    """Where its files were, relative to the workspace."""

    parent: Ref | None = None
    trail: list[str] = []
    """The names of the collection and the folders that it was in."""

    method: str = ""
    requests: int = 0


class Trash:
    def __init__(self, store: Store) -> None:
        self._store = store

    def entries(self) -> list[Deleted]:
        """What can be restored, most recently deleted first."""
        records = self._store.local_path("trash").glob(f"*/{_RECORD}")
        found = filter(None, map(self._read, records))
        return sorted(found, key=lambda deleted: deleted.deleted_at, reverse=True)

    def find(self, trash_ids: Iterable[str]) -> list[Deleted]:
        """`last` stands for the most recent."""
        entries = self.entries()
        known = {entry.trash_id: entry for entry in entries} | ({"last": entries[0]} if entries else {})
        try:
            return [known[trash_id] for trash_id in dict.fromkeys(trash_ids)]
        except KeyError as error:
            raise NotFoundError("deleted item", error.args[0], known) from None

    def put(self, change: Transaction, deleted: Deleted) -> None:
        folder = self._folder(deleted)
        change.write(folder / _RECORD, deleted)
        for number, location in enumerate(deleted.locations):
            change.move(self._store.root / location, folder / str(number))

    def keep(self, change: Transaction, deleted: Deleted, part: Model) -> None:
        """For what was a part of a file, and so has none of its own to move."""
        change.write(self._folder(deleted) / _RECORD, deleted)
        change.write(self.content_of(deleted), part)

    def take_out(self, change: Transaction, deleted: Deleted, directory: str) -> str:
        """Move an item into `directory`, beside whatever has taken its file name. Returns its location."""
        main, target = Path(deleted.locations[0]), self._store.path(directory)
        old_stem = main.name if deleted.kind in ("collection", "folder") else main.stem
        stem = free_stem(target, old_stem)
        names = [stem + Path(location).name.removeprefix(old_stem) for location in deleted.locations]
        for number, name in enumerate(names):
            if os.path.lexists(kept := self._folder(deleted) / str(number)):
                change.move(kept, target / name)
        return f"{directory}/{names[0]}"

    def take_back(self, change: Transaction, deleted: Deleted, location: str) -> None:
        """For an item that is one file or one directory."""
        change.move(self.content_of(deleted), self._store.path(location))

    def content_of(self, deleted: Deleted) -> Path:
        return self._folder(deleted) / "0"

    def discard(self, entries: Iterable[Deleted]) -> None:
        """Remove them for good."""
        with self._store.lock(), disk.writing("the trash"):
            for deleted in entries:
                shutil.rmtree(self._folder(deleted))

    def _folder(self, deleted: Deleted) -> Path:
        return self._store.local_path(f"trash/{deleted.trash_id}")

    def _read(self, record: Path) -> Deleted | None:
        """None for a record that is damaged, or that `put` cannot have written, as in a cloned trash."""
        try:
            deleted = self._store.files.read(record, Deleted)
        except SendoffError:
            return None
        is_own = deleted.trash_id == record.parent.name and _has_places_of_its_kind(deleted)
        return deleted if is_own and os.path.lexists(record.with_name("0")) else None


def _has_places_of_its_kind(deleted: Deleted) -> bool:
    home = _HOMES.get(deleted.kind, "collections")

    def is_item(location: str) -> bool:
        top, *names = Path(location).parts or ("",)
        return top == home and bool(names) and not any(name.startswith(".") for name in names)

    return all(map(is_item, deleted.locations or [""]))
