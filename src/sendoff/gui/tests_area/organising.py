"""The changes that the tree of tests asks for. Each ends with the files read again."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend, Place
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.tree.places import ask_place
from sendoff.gui.tree.trash import deleted_items
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import labelled
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_organising import (
    AddToTests,
    MoveTestFile,
    Twig,
    add_to_tests,
    move_test_file,
)
from sendoff.operations.areas.organising import (
    DuplicateItem,
    Rearranged,
    RenameItem,
    duplicate_item,
    rename_item,
)
from sendoff.operations.areas.trash import DeleteItems, TrashIds, delete_items, restore_items

Creatable = Literal["folder", "flow", "suite"]

_TOP = Place(Ref(kind="test", path="tests"), ("tests",))
_EXAMPLES = {"folder": "Orders", "flow": "Checkout", "suite": "Nightly"}


class Named(NamedTuple):
    """An item of the area that is not in its tree."""

    kind: str
    name: str
    ref: Ref


def walk(twigs: Sequence[Twig]) -> Iterator[Twig]:
    """Folders and files, from the top down."""
    for twig in twigs:
        yield twig
        if twig.kind == "folder":
            yield from walk(twig.children)


def folders_among(twigs: Sequence[Twig]) -> list[Place]:
    folders = (twig.ref for twig in walk(twigs) if twig.kind == "folder")
    return [_TOP, *(Place(ref, tuple((ref.path or "").split("/"))) for ref in folders)]


async def add(parent: QWidget, backend: Backend, kind: Creatable, folder: str) -> Ref:
    name = await dialogs.ask_name(parent, f"New {kind}", _EXAMPLES[kind], f"In {folder or 'tests'}/")
    added = await backend.run(add_to_tests, AddToTests(kind=kind, name=name, folder=folder))
    await backend.refresh()
    if kind != "folder":
        backend.go_to(added.ref)
    return added.ref


class Organiser:
    """Each change gives what to select afterwards."""

    def __init__(self, parent: QWidget, backend: Backend) -> None:
        self._parent = parent
        self._backend = backend
        self._deletions: list[str] = []

    async def rename(self, twig: Twig | Named) -> Ref:
        name = text_field("Name", text=twig.name)
        followers = "Its runs" if isinstance(twig, Named) else "The suites, flows and monitors that name it"
        about = f"{followers} will follow."
        options = [CANCEL, Option("Rename", "primary")]
        dialog = Dialog(self._parent, f"Rename the {twig.kind}", about, options, [labelled("Name", name)])
        dialog.require(name)
        await dialog.choice()
        return await self._announce(
            await self._backend.run(rename_item, RenameItem(ref=twig.ref, name=name.text()))
        )

    async def duplicate(self, twig: Twig | Named) -> Ref:
        return await self._announce(await self._backend.run(duplicate_item, DuplicateItem(ref=twig.ref)))

    async def move(self, twig: Twig, twigs: Sequence[Twig]) -> Ref | None:
        path = twig.ref.path or ""
        places = [
            place
            for place in folders_among(twigs)
            if place.ref.path != posixpath.dirname(path) and not f"{place.ref.path}/".startswith(f"{path}/")
        ]
        if not places:
            self._backend.remark("There is no other folder. Make one first.")
            return None
        place = await ask_place(self._parent, f'Move "{twig.name}" to', places)
        return await self._announce(
            await self._backend.run(move_test_file, MoveTestFile(file=path, to=place.ref.path or ""))
        )

    async def delete(self, twig: Twig | Named) -> None:
        deleted = await self._backend.run(delete_items, DeleteItems(refs=[twig.ref]))
        self._deletions += deleted.trash_ids
        self._backend.removed.emit(deleted.removed)
        undo = partial(self.undo_deletion, deleted.trash_ids)
        self._backend.remark(f'Deleted "{twig.name}".', "Undo", lambda: dialogs.attempt(self._parent, undo()))
        await self._backend.refresh()

    async def undo_deletion(self, trash_ids: list[str] | None = None) -> Ref | None:
        """By default the latest that is still in the trash."""
        in_trash = {entry.trash_id for entry in await deleted_items(self._backend)}
        undoable = [it for it in trash_ids or self._deletions if it in in_trash]
        if not undoable:
            self._backend.remark("There is no deletion to undo.")
            return None
        (item,) = (await self._backend.run(restore_items, TrashIds(trash_ids=undoable[-1:]))).items
        self._backend.remark(f'Restored "{item.name}".')
        await self._backend.refresh()
        return item.ref

    async def _announce(self, change: Rearranged) -> Ref:
        for refs in change.changed_refs:
            self._backend.moved.emit(refs.old, refs.new)
        await self._backend.refresh()
        return change.items[0].ref
