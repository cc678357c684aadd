"""The screen of an open workspace: header, rail, sidebar and documents, and the commands that join them."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, organising, tasks
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend, Place
from sendoff.gui.documents import Documents
from sendoff.gui.header import Header
from sendoff.gui.pages.exchange import ExchangePage
from sendoff.gui.pages.page import Page, ProblemPage
from sendoff.gui.pages.request import RequestPage
from sendoff.gui.pages.run import RunPage, run_key
from sendoff.gui.sidebar.collections import CollectionsPanel
from sendoff.gui.sidebar.history import HistoryPanel
from sendoff.gui.sidebar.rail import Area, Rail
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.layouts import column, row, side_by_side
from sendoff.gui.widgets.notices import Banner
from sendoff.model.refs import Ref
from sendoff.model.results import HistoryEntry
from sendoff.operations.areas.collections import TreeItem
from sendoff.operations.areas.editing import OpenRequest, open_request
from sendoff.operations.areas.history import NamesEntry, open_exchange

_SIDEBAR_WIDTH = 240


class Workbench(QWidget):
    def __init__(self, backend: Backend, window_actions: Actions) -> None:
        super().__init__()
        self._backend = backend
        self._actions = actions = Actions(self, inherited=window_actions)
        self._banner = Banner(margins=(8, 8, 8, 8))
        self.documents = Documents(actions)

        collections, history = CollectionsPanel(backend, actions), HistoryPanel(backend)
        self._tree = collections.tree
        self._areas = (
            Area(Command.SHOW_COLLECTIONS, "stack", collections),
            Area(Command.SHOW_HISTORY, "clock-counter-clockwise", history),
        )
        self._rail = Rail(self._areas)

        panes = side_by_side(self._rail.panels, self.documents, (_SIDEBAR_WIDTH, 1000))
        panes.setStretchFactor(1, 1)
        body = row(self._rail, panes)
        self.setLayout(column(Header(backend, actions), self._banner, body, grows=body))

        self._bind_commands()
        self._tree.opened.connect(lambda item: self._attempt(self._open_item(item)))
        history.opened.connect(lambda entry: self._attempt(self._open_entry(entry)))
        self.documents.current_changed.connect(self._select_current_in_tree)
        backend.refreshed.connect(self._follow_refresh)

    def refresh(self) -> None:
        """A problem goes in a banner: a dialog would take the focus, and giving it back refreshes again."""
        tasks.start(self, self._backend.refresh(), self._banner.report)

    async def open_first_request(self) -> None:
        requests = (
            item for item, _ in self._backend.items() if item.ref.kind == "request" and not item.problem
        )
        if first := next(requests, None):
            await self._open_item(first)
        self._tree.setFocus()

    def _bind_commands(self) -> None:
        backend, documents = self._backend, self.documents
        self._actions.bind({area.command: partial(self._rail.open, area) for area in self._areas})
        self._actions.bind({Command.DELETE: lambda: self._attempt(self._delete())}, within=self._tree)
        self._actions.bind(
            {
                Command.SEND: self._on_page(lambda page: page.send()),
                Command.CANCEL: self._on_page(lambda page: page.cancel()),
                Command.FOCUS_ADDRESS: self._on_page(lambda page: page.focus_address()),
                Command.SAVE: self._on_page(lambda page: self._attempt(page.save())),
                Command.CLOSE_TAB: self._on_page(lambda page: self._attempt(documents.close_page(page))),
                Command.NEXT_TAB: lambda: documents.step(1),
                Command.PREVIOUS_TAB: lambda: documents.step(-1),
                Command.RUN: lambda: self._run_page().send(),
                Command.SET_UP_RUN: lambda: self._run_page().show_options(),
                Command.NEW_REQUEST: lambda: self._new_request(None),
                Command.NEW_REQUEST_HERE: lambda: self._new_request(self._selected_place()),
                Command.NEW_FOLDER: lambda: self._add(
                    organising.new_folder(self, backend, self._selected_place())
                ),
                Command.NEW_COLLECTION: lambda: self._add(organising.new_collection(self, backend)),
                Command.IMPORT: lambda: self._add(organising.import_postman(self, backend)),
            }
        )

    def _on_page(self, act: Callable[[Page], None]) -> Callable[[], None]:
        return lambda: act(page) if (page := self.documents.current) else None

    def _attempt(self, task: Task) -> None:
        dialogs.attempt(self, task)

    def _selected_place(self) -> Place:
        """The selected collection or folder, or the one around the selected request, or else the first."""
        places, selected = self._backend.places(), self._tree.current_place
        return next((place for place in places if place.ref == selected), places[0])

    async def _open_item(self, item: TreeItem) -> None:
        if self._show_if_open(item.ref):
            return
        if item.problem:
            self.documents.add(ProblemPage(item.ref, item.name, item.problem))
            return

        opened = await self._backend.run(open_request, OpenRequest(ref=item.ref))
        if not self._show_if_open(item.ref):  # a second click may have opened it meanwhile
            self.documents.add(RequestPage.saved(self._backend, opened))

    def _show_if_open(self, ref: Ref) -> bool:
        page = self.documents.page_for(ref)
        if isinstance(page, RequestPage):
            self.documents.bring_forward(page)
        return isinstance(page, RequestPage)

    async def _open_entry(self, entry: HistoryEntry) -> None:
        exchange = await self._backend.run(open_exchange, NamesEntry(history_id=entry.history_id))
        self.documents.add(ExchangePage(self._backend.engine, entry, exchange))

    def _new_request(self, place: Place | None) -> None:
        page = RequestPage.new(self._backend, place)
        self.documents.add(page)
        page.focus_address()

    def _run_page(self) -> RunPage:
        place = self._selected_place()
        page = self.documents.page_for(run_key(place.ref))
        if not isinstance(page, RunPage):
            self.documents.add(page := RunPage(self._backend, place))
        self.documents.bring_forward(page)
        return page

    def _add(self, making: Awaitable[Ref | None]) -> None:
        async def add() -> None:
            made = await making
            await self._backend.refresh()
            if made:
                self._tree.select(made)

        self._attempt(add())

    async def _delete(self) -> None:
        if (item := self._tree.current) is None:
            return
        for ref in await organising.delete(self._backend, item.ref):
            page = self.documents.page_for(ref)
            if page and not page.caption.is_unsaved:
                self.documents.remove(page)
        await self._backend.refresh()

    def _select_current_in_tree(self) -> None:
        page = self.documents.current
        if page and isinstance(page.key, Ref):
            self._tree.select(page.key)

    def _follow_refresh(self) -> None:
        """What reported a broken file goes once the file has been repaired."""
        self._banner.hide()
        broken = {item.ref: item.problem for item, _ in self._backend.items() if item.problem}
        for page in list(self.documents.pages):
            if isinstance(page, ProblemPage) and broken.get(page.key) != page.problem:
                self.documents.remove(page)
        if self._tree.current is None:
            self._select_current_in_tree()
