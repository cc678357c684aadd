"""The History area: what the app, the terminal and agents have sent, by day."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.exporting.har import save_as_har
from sendoff.gui.history.rows import SENDERS, EntryDelegate, day_item, entry_item
from sendoff.gui.tests_area.commands import save_as_test
from sendoff.gui.widgets.controls import IconButton
from sendoff.gui.widgets.menus import passing_menu
from sendoff.gui.widgets.panel import Panel
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.rows import SUBJECT, show_as_rows
from sendoff.model.results import HistoryEntry
from sendoff.model.wording import local_time
from sendoff.operations.areas.history import HistoryList, clear_history, history_list
from sendoff.operations.arguments import Confirmable

_PAGE = 100
_ANYONE = "*"


class HistoryPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        entries, sender = QListWidget(), Choice("Sent by", role="quiet")
        clear = IconButton("trash", "Clear history")
        self._save = IconButton("export", "Save the listed entries as HAR")
        super().__init__("History", [sender, self._save, clear], entries)
        self._list = entries
        self._sender = sender
        self._backend = backend
        self._senders = dict(SENDERS)
        self._first_page: list[HistoryEntry] = []
        self._last: HistoryEntry | None = None
        self._next_cursor: str | None = None
        show_as_rows(entries, "History entries", EntryDelegate)
        self._offer_senders()

        entries.itemClicked.connect(self._open)
        entries.itemActivated.connect(self._open)
        entries.verticalScrollBar().valueChanged.connect(self._keep_ahead)
        entries.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        entries.customContextMenuRequested.connect(self._open_menu)
        clear.clicked.connect(lambda: dialogs.attempt(self, self._clear()))
        self._save.clicked.connect(lambda: dialogs.attempt(self, self._save_listed()))
        sender.chosen.connect(self._reload)
        self.filter.textChanged.connect(self._reload)
        backend.history_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    @property
    def _query(self) -> HistoryList:
        caller = "" if self._sender.key == _ANYONE else self._sender.key
        return HistoryList(query=self.filter.text(), caller=caller, limit=_PAGE)

    def _reload(self) -> None:
        if self.isVisible():
            tasks.start(self, self._load_newest(self._query), self.show_problem)

    async def _load_newest(self, query: HistoryList) -> None:
        page = await self._backend.run(history_list, query)
        if query != self._query:
            return

        if page.items != self._first_page:
            self._first_page, self._last = page.items, None
            self._list.clear()
            self._append(page.items, page.next_cursor)
        if query.query or query.caller:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say("clock-counter-clockwise", "Nothing sent yet", "Every send is listed here.")
        self.set_empty(not page.items)
        self._save.setEnabled(bool(page.items))

    def _keep_ahead(self, position: int) -> None:
        async def load_older(cursor: str) -> None:
            above = self._last
            page = await self._backend.run(history_list, self._query.model_copy(update={"cursor": cursor}))
            if above is self._last:
                self._append(page.items, page.next_cursor)

        bar = self._list.verticalScrollBar()
        if self._next_cursor and position >= bar.maximum() - bar.pageStep():
            cursor, self._next_cursor = self._next_cursor, None
            tasks.start(self, load_older(cursor), self.show_problem)

    def _append(self, entries: list[HistoryEntry], next_cursor: str | None) -> None:
        for entry in entries:
            day = local_time(entry.time).date()
            if self._last is None or local_time(self._last.time).date() != day:
                self._list.addItem(day_item(day))
            self._list.addItem(entry_item(entry))
            self._last = entry
            if entry.caller not in self._senders:
                self._senders[entry.caller] = entry.caller
                self._offer_senders()
        self._next_cursor = next_cursor

    def _offer_senders(self) -> None:
        chosen = self._sender.key or _ANYONE
        senders = (Alternative(caller, title) for caller, title in self._senders.items())
        self._sender.offer([Alternative(_ANYONE, "All", "muted"), *senders])
        self._sender.select(chosen)

    async def _save_listed(self) -> None:
        entries = (self._list.item(number).data(SUBJECT) for number in range(self._list.count()))
        await save_as_har(self, self._backend, history_ids=[entry.history_id for entry in entries if entry])

    async def _clear(self) -> None:
        await self._backend.run(clear_history, Confirmable())
        self._backend.announce_sends()

    def _open_menu(self, point: QPoint) -> None:
        item = self._list.currentItem()
        if item and (entry := item.data(SUBJECT)):
            menu = passing_menu(self)
            menu.addAction("Open", lambda: self._backend.go_to(entry.ref))
            menu.addAction(Command.SAVE_AS_TEST.title, lambda: save_as_test(self, self._backend, entry.ref))
            menu.popup(self._list.viewport().mapToGlobal(point))

    def _open(self, item: QListWidgetItem) -> None:
        if entry := item.data(SUBJECT):
            self._backend.go_to(entry.ref)
