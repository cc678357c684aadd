"""Deleted items, kept whole so that they can be put back."""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

from sendoff.model.base import Model
from sendoff.model.documents import new_id
from sendoff.model.errors import NotFoundError, SendoffError
from sendoff.workspace import disk
from sendoff.workspace.naming import free_path
from sendoff.workspace.outline import Node
from sendoff.workspace.store import Store

_RECORD = "deleted.json"


class Deleted(Model):
    trash_id: str
    kind: str
    name: str
    deleted_at: str
    locations: list[str]
    """Where its files were, relative to the workspace."""


class Trash:
    def __init__(self, store: Store) -> None:
        self._store = store

    def entries(self) -> list[Deleted]:
        """What can be restored, most recently deleted first."""
        records = self._store.local_path("trash").glob(f"*/{_RECORD}")
        found = filter(None, map(self._read, records))
        return sorted(found, key=lambda deleted: deleted.deleted_at, reverse=True)

    def put(self, node: Node) -> Deleted:
        deleted = Deleted(
            trash_id=new_id(),
            kind=node.kind,
            name=node.name,
            deleted_at=datetime.now(UTC).isoformat(),
            locations=[node.location, node.examples_file] if node.examples else [node.location],
        )
        folder = self._folder(deleted)
        with self._store.lock(), disk.writing("the trash"):
            self._store.files.write(folder / _RECORD, deleted)
            for number, location in enumerate(deleted.locations):
                (self._store.root / location).rename(folder / str(number))
        return deleted

    def restore(self, trash_id: str) -> Deleted:
        """Put an item back where it was, beside anything that has since taken its file name."""
        with self._store.lock(), disk.writing("the restored item"):
            entries = self.entries()
            deleted = next((entry for entry in entries if trash_id in (entry.trash_id, "last")), None)
            if deleted is None:
                raise NotFoundError("deleted item", trash_id, (entry.trash_id for entry in entries))

            targets = [self._store.path(location) for location in deleted.locations]
            if any(target.exists() for target in targets):
                old_stem = targets[0].stem
                stem = free_path(targets[0].parent, old_stem).name
                targets = [target.with_name(stem + target.name.removeprefix(old_stem)) for target in targets]

            folder = self._folder(deleted)
            targets[0].parent.mkdir(parents=True, exist_ok=True)
            for number, target in enumerate(targets):
                if os.path.lexists(folder / str(number)):
                    (folder / str(number)).rename(target)
            shutil.rmtree(folder)
        return deleted.replace(locations=[self._store.files.name_of(target) for target in targets])

    def _folder(self, deleted: Deleted) -> Path:
        return self._store.local_path(f"trash/{deleted.trash_id}")

    def _read(self, record: Path) -> Deleted | None:
        """None for a record that is damaged, or that `put` cannot have written, as in a cloned trash."""
        try:
            deleted = self._store.files.read(record, Deleted)
        except SendoffError:
            return None
        is_own = deleted.trash_id == record.parent.name and all(map(_is_item, deleted.locations or [""]))
        return deleted if is_own and os.path.lexists(record.with_name("0")) else None


def _is_item(location: str) -> bool:
    top, *names = Path(location).parts or ("",)
    return top == "collections" and bool(names) and not any(name.startswith(".") for name in names)
