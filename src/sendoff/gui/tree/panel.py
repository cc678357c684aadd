"""The Collections area: the tree, its filter and its commands."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Actions, Command, Submenu
from sendoff.gui.assist.offers import open_task
from sendoff.gui.backend import Backend, Place
from sendoff.gui.deploying.menu import show_new_monitor, show_pipeline
from sendoff.gui.destination import Destination
from sendoff.gui.tests_area.commands import generate_flows, save_as_test
from sendoff.gui.tree.organising import Organiser
from sendoff.gui.tree.view import CollectionTree
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.panel import Panel
from sendoff.model.links import link_to
from sendoff.model.refs import Ref

_RUNNING = (Command.RUN, Command.SET_UP_RUN)
_NEW_CALLS = {
    Command.NEW_GRAPHQL: "GQL",
    Command.NEW_GRPC: "GRPC",
    Command.NEW_CONNECTION: "WS",
    Command.NEW_MCP_CALL: "MCP",
    Command.NEW_PROMPT: "LLM",
}
_CREATING = (Command.NEW_REQUEST, *_NEW_CALLS, Command.NEW_FOLDER, Command.NEW_COLLECTION)
_TIDYING = (Command.COLLAPSE_ALL, Command.SHOW_TRASH)
_ASSISTING_A_PLACE = (Command.WRITE_REQUEST, Command.PROPOSE_FLOW)
_ASSISTING_A_REQUEST = (Command.SUGGEST_CHECKS, Command.EXPLAIN_RESPONSE)
_AUTOMATING = (Command.NEW_MONITOR, Command.RUN_IN_CI, Command.SAVE_AS_TEST, Command.GENERATE_FLOWS)
_REVIEWING = (Command.SHOW_HEALTH, Command.SHOW_VARIABLE_FLOW, Command.TIDY, Command.REVIEW_SECURITY)
_FOR_A_PLACE = (
    (Command.NEW_REQUEST_HERE, Command.NEW_FOLDER),
    (*_RUNNING, Command.LOAD_TEST),
    (Submenu("Automate", (*_AUTOMATING, *_ASSISTING_A_PLACE)), Submenu("Review", _REVIEWING)),
    (Command.OPEN_PLACE, Command.REPLACE, Command.EXPORT, Command.UPDATE_FROM_SPEC),
)
_FOR_ANY_ITEM = (
    (Command.RENAME, Command.DUPLICATE, Command.SHOW_COMMITS, Command.COPY_LINK),
    (Command.MOVE_UP, Command.MOVE_DOWN, Command.MOVE_TO),
    (Command.DELETE,),
)


class CollectionsPanel(Panel):
    def __init__(self, backend: Backend, actions: Actions) -> None:
        tree = CollectionTree()
        run = IconButton("play", "Run the selected collection or folder")
        add, more = IconButton("plus", "Add"), IconButton("dots-three-bold", "More for the collections")
        super().__init__("Collections", [run, add, more], tree)
        self.tree = tree
        self._run = run
        self._add = add
        self._backend = backend
        self._actions = actions
        self._organiser = Organiser(tree, backend)
        self._last_current: Ref | None = None

        run.setToolTip(f"{run.toolTip()} ({Command.SET_UP_RUN.shortcut})")
        add.setMenu(actions.menu(add, _CREATING, (Command.IMPORT,)))
        more.setMenu(actions.menu(more, _TIDYING))
        self._menu_for_nothing = actions.menu(self, (Command.NEW_COLLECTION, Command.IMPORT), _TIDYING)
        self._menu_for_a_place = actions.menu(self, *_FOR_A_PLACE, *_FOR_ANY_ITEM)
        self._menu_for_a_request = actions.menu(
            self,
            (Command.COMPARE_ACROSS, Command.LOAD_TEST, Command.SAVE_AS_TEST),
            _ASSISTING_A_REQUEST,
            *_FOR_ANY_ITEM,
        )
        self._menu_for_items = actions.menu(self, *_FOR_ANY_ITEM)
        self._connect()
        self._bind_commands()

    @property
    def selected_place(self) -> Ref | None:
        """The selected collection or folder, or the one around the selected request, or else the first."""
        return self._place().ref if self.tree.outline.collections else None

    @property
    def open_folders(self) -> list[Ref]:
        return self.tree.open_folders

    def reopen(self, refs: list[Ref]) -> None:
        """Open these collections and folders, and close the rest."""
        self.tree.reopen(refs)

    def reveal(self, ref: Ref) -> None:
        """Follow the current tab, unless a name is being typed or a menu is open on the selection."""
        is_busy = self.tree.is_renaming or QApplication.activePopupWidget() is not None
        if not is_busy and ref not in self.tree.selection:
            self.tree.select(ref)

    def showEvent(self, event: QShowEvent) -> None:
        self._enable_commands()

    def hideEvent(self, event: QHideEvent) -> None:
        self._enable_commands()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the filter, Down goes to the matches and Esc clears it."""
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Down:
            self._go_to_matches()
        elif event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_Escape:
            event.setAccepted(bool(self.filter.text()))
            self.filter.clear()
        else:
            return False
        return True

    def _connect(self) -> None:
        tree, backend, organiser = self.tree, self._backend, self._organiser
        tree.opened.connect(backend.go_to)
        tree.renamed.connect(organiser.rename)
        tree.dropped.connect(organiser.move)
        tree.menu_wanted.connect(self._open_menu)
        tree.itemSelectionChanged.connect(self._follow_selection)
        organiser.made.connect(self.filter.clear)
        backend.moved.connect(tree.follow_move)
        backend.refreshed.connect(self._show)
        backend.added.connect(self._show_added)
        self._run.clicked.connect(self._actions[Command.SET_UP_RUN].trigger)
        self.filter.textChanged.connect(self._narrow)
        self.filter.returnPressed.connect(self._go_to_matches)
        self.filter.installEventFilter(self)

    def _begin_call(self, label: str) -> None:
        wanted = Destination(screen="new request", ref=self.selected_place, protocol=label)
        self._backend.destination_wanted.emit(wanted)

    def _assist(self, command: Command) -> None:
        is_for_a_place = command in _ASSISTING_A_PLACE
        open_task(self._backend, command, self.selected_place if is_for_a_place else self._selected_request)

    def _bind_commands(self) -> None:
        tree, backend, organiser, actions = self.tree, self._backend, self._organiser, self._actions
        actions.bind(
            {
                Command.NEW_REQUEST_HERE: lambda: backend.go_to(self.selected_place, "new request"),
                **{command: partial(self._begin_call, label) for command, label in _NEW_CALLS.items()},
                Command.NEW_FOLDER: lambda: organiser.new_folder(self._place()),
                Command.NEW_COLLECTION: organiser.new_collection,
                Command.UPDATE_FROM_SPEC: lambda: backend.go_to(self._place_collection, "update"),
                Command.EXPORT: lambda: backend.go_to(self.selected_place, "export"),
                Command.LOAD_TEST: lambda: backend.go_to(
                    self._selected_request or self.selected_place, "load test"
                ),
                Command.RUN_IN_CI: lambda: show_pipeline(self, backend, self.selected_place),
                Command.NEW_MONITOR: lambda: show_new_monitor(self, backend, self.selected_place),
                Command.OPEN_PLACE: lambda: backend.go_to(self.selected_place),
                Command.SHOW_HEALTH: lambda: backend.go_to(self.selected_place, "health"),
                Command.COMPARE_ACROSS: lambda: backend.go_to(self._selected_request, "across environments"),
                Command.SHOW_COMMITS: lambda: backend.go_to(
                    self._selected_request or self.selected_place, "commits"
                ),
                Command.SAVE_AS_TEST: lambda: save_as_test(
                    self, backend, self._selected_request or self.selected_place
                ),
                Command.GENERATE_FLOWS: lambda: generate_flows(self, backend, self.selected_place),
                **{it: partial(self._assist, it) for it in (*_ASSISTING_A_PLACE, *_ASSISTING_A_REQUEST)},
                Command.COLLAPSE_ALL: lambda: tree.reopen([]),
            }
        )
        actions.bind(
            {
                Command.RENAME: lambda: tree.begin_renaming(tree.selection[0]),
                Command.DUPLICATE: lambda: organiser.duplicate(tree.selection),
                Command.MOVE_UP: lambda: organiser.step(tree.selection, -1),
                Command.MOVE_DOWN: lambda: organiser.step(tree.selection, 1),
                Command.MOVE_TO: lambda: organiser.move_elsewhere(tree.selection),
                Command.COPY_LINK: self._copy_links,
                Command.DELETE: lambda: organiser.delete(tree.selection),
            },
            within=tree,
        )
        Actions(self).bind({Command.FIND: self.filter.setFocus}, within=tree)

        # After the last collection has gone there is no tree to have the focus.
        actions.bind({Command.UNDO_DELETE: organiser.undo_deletion}, within=self)
        actions[Command.UNDO_DELETE].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    @property
    def _selected_request(self) -> Ref | None:
        current = self._last_current and self.tree.latest(self._last_current)
        return current if current and current.kind == "request" and current in self.tree.outline else None

    @property
    def _place_collection(self) -> Ref:
        return Ref(kind="collection", collection_id=self._place().ref.collection_id)

    def _show_added(self, refs: list[Ref]) -> None:
        if first := next((ref for ref in refs if ref in self.tree.outline), None):
            self.filter.clear()
            self.tree.select(first)

    def _place(self) -> Place:
        outline, current = self.tree.outline, self._last_current and self.tree.latest(self._last_current)
        lineage = outline.lineage(current) if current and current in outline else []
        places = [ref for ref in lineage if ref.kind != "request"] or [outline.collections[0].ref]
        return Place(places[-1], tuple(outline[ref].name for ref in places))

    def _show(self) -> None:
        self.tree.show_collections(self._backend.collections)
        self._show_whether_empty()
        self._enable_commands()

    def _narrow(self, text: str) -> None:
        self.tree.filter(text)
        self._show_whether_empty()
        if not text and self._last_current:
            self.tree.select(self._last_current)

    def _show_whether_empty(self) -> None:
        if self._backend.collections:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            detail = "Press + to create or import one."
            self.placeholder.say("stack", "No collections yet", detail, keys=Command.NEW_COLLECTION.shortcut)

        is_empty = not self.tree.topLevelItemCount()
        if is_empty and self.tree.hasFocus():
            self._add.setFocus()
        self.set_empty(is_empty)

    def _go_to_matches(self) -> None:
        if shown := self.tree.shown:
            self.tree.setFocus()
            if self.filter.text():
                self.tree.select(next((ref for ref in shown if ref.kind == "request"), shown[-1]))

    def _follow_selection(self) -> None:
        """What the filter hides for a while is still where the person is."""
        if current := self.tree.current:
            self._last_current = current.ref
        self._enable_commands()

    def _enable_commands(self) -> None:
        has_collections = bool(self.tree.outline.collections)
        self._run.setVisible(has_collections)
        for command in (
            *_RUNNING,
            *_AUTOMATING,
            *_ASSISTING_A_PLACE,
            Command.NEW_FOLDER,
            Command.OPEN_PLACE,
            Command.SHOW_HEALTH,
            Command.EXPORT,
            Command.UPDATE_FROM_SPEC,
            Command.COLLAPSE_ALL,
        ):
            self._actions[command].setEnabled(has_collections)
        for command in (Command.COMPARE_ACROSS, *_ASSISTING_A_REQUEST):
            self._actions[command].setEnabled(self._selected_request is not None)

        # The palette must not change a selection that is out of sight.
        refs = self.tree.selection if self.isVisible() else []
        are_sound = bool(refs) and not any(self.tree.outline[ref].problem for ref in refs)
        are_possible = {
            Command.RENAME: are_sound and len(refs) == 1,
            Command.DUPLICATE: are_sound,
            Command.MOVE_UP: are_sound,
            Command.MOVE_DOWN: are_sound,
            Command.MOVE_TO: are_sound and all(ref.kind != "collection" for ref in refs),
            Command.COPY_LINK: bool(refs),
            Command.DELETE: bool(refs),
        }
        for command, is_possible in are_possible.items():
            self._actions[command].setEnabled(is_possible)

    def _open_menu(self, point: QPoint) -> None:
        match self.tree.selection:
            case []:
                self._menu_for_nothing.popup(point)
            case [ref] if ref.kind != "request":
                self._menu_for_a_place.popup(point)
            case [_]:
                self._menu_for_a_request.popup(point)
            case _:
                self._menu_for_items.popup(point)

    def _copy_links(self) -> None:
        links = [link_to(ref, self._backend.workspace_id) for ref in self.tree.selection]
        QApplication.clipboard().setText("\n".join(links))
        self._backend.remark("Copied the link." if len(links) == 1 else "Copied the links.")
