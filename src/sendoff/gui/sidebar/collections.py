"""The Collections area."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame

from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.sidebar.panel import lay_out_panel
from sendoff.gui.sidebar.tree import CollectionTree
from sendoff.gui.widgets.controls import FilterField, IconButton
from sendoff.gui.widgets.layouts import Switch
from sendoff.gui.widgets.notices import Placeholder


class CollectionsPanel(QFrame):
    def __init__(self, backend: Backend, actions: Actions) -> None:
        super().__init__()
        self.tree = CollectionTree()
        self._backend = backend
        self._actions = actions
        self._filter = FilterField("Filter the collections")
        self._nothing = Placeholder()
        self._switch = Switch(self.tree, self._nothing)

        self._run = IconButton("play", "Run the selected collection or folder")
        self._run.setToolTip(f"{self._run.toolTip()} ({Command.RUN.shortcut})")
        add = IconButton("plus", "Add")
        creating = (Command.NEW_REQUEST, Command.NEW_FOLDER, Command.NEW_COLLECTION)
        add.setMenu(actions.menu(add, creating, (Command.IMPORT,)))
        self._context_menu = actions.menu(
            self, (Command.RUN,), (Command.NEW_REQUEST_HERE, Command.NEW_FOLDER), (Command.DELETE,)
        )
        lay_out_panel(self, "Collections", [self._run, add], self._filter, self._switch)

        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._open_context_menu)
        self.tree.currentItemChanged.connect(self._enable_commands)
        self._run.clicked.connect(actions[Command.RUN].trigger)
        self._filter.textChanged.connect(self._show)
        self._filter.returnPressed.connect(self.tree.setFocus)
        backend.refreshed.connect(self._show)

    def _show(self) -> None:
        self.tree.show_collections(self._backend.collections)
        self.tree.filter(self._filter.text())
        if self._backend.collections:
            self._nothing.say("magnifying-glass", "Nothing matches")
        else:
            self._nothing.say("stack", "No collections yet", "Create or import one with the + above.")
        self._switch.show_only(self.tree if self.tree.shows_anything else self._nothing)
        self._enable_commands()

    def _enable_commands(self) -> None:
        has_collections, current = bool(self._backend.collections), self.tree.current
        self._run.setVisible(has_collections)
        self._actions[Command.RUN].setEnabled(has_collections)
        self._actions[Command.NEW_FOLDER].setEnabled(has_collections)
        self._actions[Command.DELETE].setVisible(current is not None and current.ref.kind != "collection")

    def _open_context_menu(self, position: QPoint) -> None:
        if self.tree.itemAt(position):
            self._context_menu.popup(self.tree.viewport().mapToGlobal(position))
