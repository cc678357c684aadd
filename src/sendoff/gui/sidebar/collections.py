"""The Collections area."""

from PySide6.QtCore import QPoint, Qt

from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.sidebar.panel import Panel
from sendoff.gui.sidebar.tree import CollectionTree
from sendoff.gui.widgets.controls import IconButton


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
        backend.refreshed.connect(self._show)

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
