"""The Tests area: the tree of test files, its filter and its commands."""

import posixpath
from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QMenu

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.deploying.menu import add_deploy_actions
from sendoff.gui.destination import Destination
from sendoff.gui.evaluations.section import EvaluationsSection
from sendoff.gui.tests_area.organising import Creatable, Organiser, add
from sendoff.gui.tests_area.tree import TwigTree
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.menus import passing_menu
from sendoff.gui.widgets.panel import Panel
from sendoff.model.links import link_to
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_organising import Twig, get_test_tree
from sendoff.operations.arguments import Arguments

_CREATABLE: tuple[Creatable, ...] = ("flow", "suite", "folder")
_ORGANISING = (Command.RENAME, Command.DUPLICATE, Command.MOVE_TO)
_HOW_TO_BEGIN = "Press + for a flow, or choose “Save as test…” in the menu of a request or a folder."


class TestsPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        tree = TwigTree()
        run, new = IconButton("play", "Run all tests"), IconButton("plus", "Add to the tests")
        super().__init__("Tests", [run, new], tree)
        self._backend = backend
        self._tree = tree
        self._run = run
        self._organiser = Organiser(self, backend)
        self._evaluations = EvaluationsSection(backend, self._organiser)
        self.add_below_content(self._evaluations)
        self._actions = Actions(self)
        self._reading = tasks.Reading(self, self._read, self.show_problem)
        self._wanted: Ref | None = None

        new.setMenu(QMenu(new))
        self._offer_creating(new.menu())
        new.menu().addAction("New evaluation", self._evaluations.create_one)
        new.menu().addAction("Import Arazzo…", self._import_arazzo)
        run.clicked.connect(lambda: backend.go_to(screen="test runner"))
        tree.opened.connect(backend.go_to)
        tree.menu_wanted.connect(self._open_menu)
        self.filter.textChanged.connect(self._narrow)
        backend.history_changed.connect(self._reload)  # which also follows every reading of the files
        backend.moved.connect(tree.follow_move)
        backend.destination_wanted.connect(self._follow_destination)
        self._bind_commands()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _import_arazzo(self) -> None:
        from sendoff.gui.apis.arazzo import bring_in

        dialogs.attempt(self, bring_in(self, self._backend))

    def _bind_commands(self) -> None:
        organiser, tree = self._organiser, self._tree
        changes: dict[Command, Callable[[Twig], Awaitable[Ref | None]]] = {
            Command.RENAME: organiser.rename,
            Command.DUPLICATE: organiser.duplicate,
            Command.MOVE_TO: lambda twig: organiser.move(twig, tree.twigs),
            Command.DELETE: organiser.delete,
        }
        self._actions.bind(
            {command: partial(self._on_current, it) for command, it in changes.items()}, within=tree
        )
        self._actions.bind(
            {Command.FIND: self.filter.setFocus, Command.COPY_LINK: self._copy_link}, within=tree
        )

        # After the last file has gone there is no tree to have the focus.
        self._actions.bind({Command.UNDO_DELETE: lambda: self._make(organiser.undo_deletion())}, within=self)
        self._actions[Command.UNDO_DELETE].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def _reload(self) -> None:
        self._reading.ask(now=self.isVisible())

    async def _read(self) -> None:
        self._tree.show_twigs((await self._backend.run(get_test_tree, Arguments())).twigs)
        await self._evaluations.read()
        self._show_whether_empty()
        if self._wanted and not self._reading.is_due:
            self._tree.select(self._wanted)
            self._wanted = None

    def _narrow(self, text: str) -> None:
        self._tree.filter(text)
        self._evaluations.narrow(text)
        self._show_whether_empty()

    def _show_whether_empty(self) -> None:
        if self._tree.twigs:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say("flow-arrow", "No tests yet", _HOW_TO_BEGIN)
        self._run.setVisible(bool(self._tree.twigs))
        self.set_empty(not self._tree.topLevelItemCount())

    def _follow_destination(self, destination: Destination) -> None:
        ref = destination.ref
        if ref and ref.kind == "test" and not ref.step:
            self._select(ref)

    def _select(self, ref: Ref) -> None:
        """A file that was just made has no row until the reading has ended."""
        self._tree.select(ref)
        self._wanted = ref if self._reading.is_going or self._reading.is_due else None

    def _on_current(self, change: Callable[[Twig], Awaitable[Ref | None]]) -> None:
        twig = self._tree.current
        if twig and twig.kind != "step":
            self._make(change(twig))

    def _make(self, change: Awaitable[Ref | None]) -> None:
        async def make() -> None:
            if ref := await change:
                self.filter.clear()
                self._select(ref)

        dialogs.attempt(self, make())

    def _open_menu(self, point: QPoint) -> None:
        menu, twig, backend = passing_menu(self), self._tree.current, self._backend
        if twig is None or twig.kind == "folder":
            self._offer_creating(menu)
        else:
            menu.addAction("Open", lambda: backend.go_to(twig.ref))
        if twig and twig.kind in ("flow", "step"):
            menu.addAction("Show its history", lambda: backend.go_to(twig.ref, "test history"))
        if twig and twig.kind != "step":
            menu.addAction("Run…", lambda: backend.go_to(twig.ref, "test runner"))
            menu.addSeparator()
            add_deploy_actions(menu, backend, twig.ref)
            menu.addSeparator()
            menu.addActions([self._actions[command] for command in _ORGANISING])
        if twig:
            menu.addAction(self._actions[Command.COPY_LINK])
        if twig and twig.kind != "step":
            menu.addSeparator()
            menu.addAction(self._actions[Command.DELETE])
        menu.popup(point)

    def _offer_creating(self, menu: QMenu) -> None:
        for kind in _CREATABLE:
            menu.addAction(f"New {kind}", partial(self._create, kind))

    def _create(self, kind: Creatable) -> None:
        """In the selected folder, or beside the selected file."""
        twig = self._tree.current
        path = (twig and twig.ref.path) or ""
        folder = path if twig and twig.kind == "folder" else posixpath.dirname(path)
        self._make(add(self, self._backend, kind, folder))

    def _copy_link(self) -> None:
        if twig := self._tree.current:
            QApplication.clipboard().setText(link_to(twig.ref, self._backend.workspace_id))
            self._backend.remark("Copied the link.")
