"""The Collections area."""

from collections.abc import Awaitable
from pathlib import Path

from PySide6.QtCore import QPoint, Qt

from sendoff.gui import dialogs
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend, Place
from sendoff.gui.tree import organising
from sendoff.gui.tree.view import CollectionTree
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.panel import Panel
from sendoff.model.refs import Ref


class CollectionsPanel(Panel):
    def __init__(self, backend: Backend, actions: Actions) -> None:
        tree = CollectionTree()
        run, add = IconButton("play", "Run the selected collection or folder"), IconButton("plus", "Add")
        super().__init__("Collections", [run, add], tree)
        self.tree = tree
        self._run = run
        self._backend = backend
        self._actions = actions

        run.setToolTip(f"{run.toolTip()} ({Command.SET_UP_RUN.shortcut})")
        creating = (Command.NEW_REQUEST, Command.NEW_FOLDER, Command.NEW_COLLECTION)
        add.setMenu(actions.menu(add, creating, (Command.IMPORT,)))
        self._context_menu = actions.menu(
            self,
            (Command.RUN, Command.SET_UP_RUN),
            (Command.NEW_REQUEST_HERE, Command.NEW_FOLDER),
            (Command.DELETE,),
        )

        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._open_context_menu)
        self.tree.currentItemChanged.connect(self._enable_commands)
        self._run.clicked.connect(actions[Command.SET_UP_RUN].trigger)
        self.filter.textChanged.connect(self._show)
        self.tree.opened.connect(lambda item: backend.go_to(item.ref))
        backend.refreshed.connect(self._show)

        actions.bind({Command.DELETE: lambda: dialogs.attempt(self, self._delete())}, within=self.tree)
        actions.bind(
            {
                Command.NEW_REQUEST_HERE: lambda: backend.go_to(self.selected_place, "new request"),
                Command.NEW_FOLDER: lambda: self._add(organising.new_folder(self, backend, self._place())),
                Command.NEW_COLLECTION: lambda: self._add(organising.new_collection(self, backend)),
                Command.IMPORT: lambda: self._add(organising.import_postman(self, backend)),
            },
        )

    @property
    def selected_place(self) -> Ref | None:
        """The selected collection or folder, or the one around the selected request, or else the first."""
        return self._place().ref if self._backend.collections else None

    @property
    def open_folders(self) -> list[Ref]:
        return self.tree.open_folders

    def reopen(self, refs: list[Ref]) -> None:
        """Open these collections and folders, and close the rest."""
        self.tree.reopen(refs)

    def reveal(self, ref: Ref) -> None:
        """Follow the current tab."""
        self.tree.select(ref)

    def import_file(self, file: Path) -> None:
        self._add(organising.import_postman(self, self._backend, file))

    def _place(self) -> Place:
        places, selected = self._backend.places(), self.tree.current_place
        return next((place for place in places if place.ref == selected), places[0])

    def _add(self, making: Awaitable[Ref | None]) -> None:
        async def add() -> None:
            made = await making
            await self._backend.refresh()
            if made:
                self.tree.select(made)

        dialogs.attempt(self, add())

    async def _delete(self) -> None:
        if item := self.tree.current:
            self._backend.removed.emit(await organising.delete(self._backend, item.ref))
            await self._backend.refresh()

    def _show(self) -> None:
        self.tree.show_collections(self._backend.collections)
        self.tree.filter(self.filter.text())
        if self._backend.collections:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say("stack", "No collections yet", "Press + to create or import one.")
        self.set_empty(not self.tree.shows_anything)
        self._enable_commands()

    def _enable_commands(self) -> None:
        has_collections, current = bool(self._backend.collections), self.tree.current
        self._run.setVisible(has_collections)
        self._actions[Command.RUN].setEnabled(has_collections)
        self._actions[Command.SET_UP_RUN].setEnabled(has_collections)
        self._actions[Command.NEW_FOLDER].setEnabled(has_collections)
        self._actions[Command.DELETE].setVisible(current is not None and current.ref.kind != "collection")

    def _open_context_menu(self, position: QPoint) -> None:
        if self.tree.itemAt(position):
            self._context_menu.popup(self.tree.viewport().mapToGlobal(position))
