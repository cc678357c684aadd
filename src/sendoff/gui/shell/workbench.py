"""The screen of an open workspace: header, rail, sidebar and documents, and the commands that join them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.panel import EnvironmentsPanel
from sendoff.gui.history.panel import HistoryPanel
from sendoff.gui.page import Page, ProblemPage
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.page import RunPage
from sendoff.gui.runner.panel import RunsPanel
from sendoff.gui.shell.documents import Documents
from sendoff.gui.shell.header import Header
from sendoff.gui.shell.pages import page_at
from sendoff.gui.shell.rail import Area, Rail
from sendoff.gui.tasks import Task
from sendoff.gui.tree.panel import CollectionsPanel
from sendoff.gui.widgets.layouts import column, row, side_by_side
from sendoff.gui.widgets.notices import Banner
from sendoff.model.refs import Ref

_SIDEBAR_WIDTH = 240


class Workbench(QWidget):
    def __init__(self, backend: Backend, window_actions: Actions) -> None:
        super().__init__()
        self._backend = backend
        self._actions = actions = Actions(self, inherited=window_actions)
        self._banner = Banner(margins=(8, 8, 8, 8))
        self._runs = LiveRuns(backend)
        self.documents = Documents(actions)

        self._collections = CollectionsPanel(backend, actions)
        self._areas = (
            Area(Command.SHOW_COLLECTIONS, "stack", self._collections),
            Area(Command.SHOW_ENVIRONMENTS, "globe-simple", EnvironmentsPanel(backend, actions)),
            Area(Command.SHOW_RUNS, "play-circle", RunsPanel(backend, self._runs)),
            Area(Command.SHOW_HISTORY, "clock-counter-clockwise", HistoryPanel(backend)),
        )
        self._rail = Rail(self._areas)

        panes = side_by_side(self._rail.panels, self.documents, (_SIDEBAR_WIDTH, 1000))
        panes.setStretchFactor(1, 1)
        body = row(self._rail, panes)
        self.setLayout(column(Header(backend, actions), self._banner, body, grows=body))

        self._bind_commands()
        self.documents.current_changed.connect(self._select_current_in_tree)
        backend.refreshed.connect(self._follow_refresh)
        backend.destination_wanted.connect(lambda destination: self._attempt(self._open(destination)))
        backend.removed.connect(self._close_removed)

    def refresh(self) -> None:
        tasks.start(self, self._backend.refresh(), self._banner.report)

    async def open_first_request(self) -> None:
        requests = (
            item for item, _ in self._backend.items() if item.ref.kind == "request" and not item.problem
        )
        if first := next(requests, None):
            await self._open(Destination(ref=first.ref))
        self._collections.tree.setFocus()

    def _bind_commands(self) -> None:
        backend, documents = self._backend, self.documents
        self._actions.bind({area.command: partial(self._rail.open, area) for area in self._areas})
        self._actions.bind(
            {
                Command.SEND: self._on_page(lambda page: page.send()),
                Command.CANCEL: self._on_page(lambda page: page.cancel()),
                Command.FOCUS_ADDRESS: self._on_page(lambda page: page.focus_address()),
                Command.SAVE: self._on_page(lambda page: self._attempt(page.save())),
                Command.CLOSE_TAB: self._on_page(lambda page: self._attempt(documents.close_page(page))),
                Command.NEXT_TAB: lambda: documents.step(1),
                Command.PREVIOUS_TAB: lambda: documents.step(-1),
                Command.RUN: lambda: self._attempt(self._run(at_once=True)),
                Command.SET_UP_RUN: lambda: self._attempt(self._run(at_once=False)),
                Command.NEW_REQUEST: lambda: backend.go_to(screen="new request"),
                Command.SHOW_MATRIX: lambda: backend.go_to(screen="matrix"),
                Command.SHOW_COOKIES: lambda: backend.go_to(screen="cookies"),
                Command.SHOW_TRASH: lambda: backend.go_to(screen="trash"),
                Command.SHOW_SETTINGS: lambda: backend.go_to(screen="settings"),
            }
        )

    def _on_page(self, act: Callable[[Page], None]) -> Callable[[], None]:
        return lambda: act(page) if (page := self.documents.current) else None

    def _attempt(self, task: Task) -> None:
        dialogs.attempt(self, task)

    async def _open(self, destination: Destination) -> Page:
        page = self.documents.page_for(destination)
        if page is None:
            made = await page_at(destination, self._backend, self._runs)
            page = self.documents.page_for(destination)  # a second click may have opened it meanwhile
            if page is None:
                self.documents.add(page := made)
        self.documents.bring_forward(page)
        if destination.screen == "new request":
            page.focus_address()
        return page

    async def _run(self, *, at_once: bool) -> None:
        page = await self._open(Destination(screen="runner", ref=self._collections.selected_place))
        if isinstance(page, RunPage):
            page.send() if at_once else page.show_options()

    def _close_removed(self, refs: list[Ref]) -> None:
        for page in list(self.documents.pages):
            if page.destination.ref in refs and not page.caption.is_unsaved:
                self.documents.remove(page)

    def _select_current_in_tree(self) -> None:
        page = self.documents.current
        if page and page.destination.screen == "item" and page.destination.ref:
            self._collections.reveal(page.destination.ref)

    def _follow_refresh(self) -> None:
        self._banner.hide()
        for page in list(self.documents.pages):
            if isinstance(page, ProblemPage) and (ref := page.destination.ref):
                broken = self._backend.broken_item(ref)
                if not broken or broken[1] != page.problem:
                    self.documents.remove(page)
        self._select_current_in_tree()
