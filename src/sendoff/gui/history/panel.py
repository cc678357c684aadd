"""The History area: what the app, the terminal and agents have sent."""

from datetime import datetime

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import status_tone
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.panel import Panel
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.errors import Problem
from sendoff.model.results import HistoryEntry
from sendoff.operations.areas.history import HistoryList, history_list

_MOST_ENTRIES = 200


def local_time(entry: HistoryEntry) -> datetime:
    return datetime.fromisoformat(entry.time).astimezone()


def _when(entry: HistoryEntry) -> str:
    time = local_time(entry)
    is_today = time.date() == datetime.now(time.tzinfo).date()
    return f"{time:%H:%M:%S}" if is_today else f"{time:%d %b %H:%M}"


class _EntryDelegate(RowDelegate):
    height = 44

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        entry: HistoryEntry = index.data(SUBJECT)
        first = Line(painter, area.adjusted(0, 4, 0, -20), gap=6)
        first.method(entry.method)
        first.text(str(entry.status or "error"), status_tone(entry.status), theme.data_font(11), at_end=True)
        first.text(entry.name or entry.url)

        second = Line(painter, area.adjusted(METHOD_WIDTH + 6, 24, 0, -4))
        second.text(f"{_when(entry)} · {entry.caller}", "muted", theme.text_font(11))


class HistoryPanel(Panel):
    def __init__(self, backend: Backend) -> None:
        count, entries = Label(tone="muted", role="note"), QListWidget()
        super().__init__("History", [count], entries)
        self._count = count
        self._list = entries
        self._backend = backend
        self._entries: list[HistoryEntry] = []
        show_as_rows(entries, "History entries", _EntryDelegate)

        self._list.itemClicked.connect(self._open)
        self._list.itemActivated.connect(self._open)
        self.filter.textChanged.connect(self._reload)
        backend.history_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if self.isVisible():
            tasks.start(self, self._load(self.filter.text()), self._report)

    async def _load(self, query: str) -> None:
        page = await self._backend.run(history_list, HistoryList(query=query, limit=_MOST_ENTRIES))
        if query != self.filter.text():
            return

        self._count.setText(f"newest {len(page.items)} of {page.total:,}" if page.next_cursor else "")
        self._show_entries(page.items)
        if query:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say("clock-counter-clockwise", "Nothing sent yet", "Every send is listed here.")
        self.set_empty(not page.items)

    def _show_entries(self, entries: list[HistoryEntry]) -> None:
        if entries == self._entries:
            return
        self._entries = entries
        self._list.clear()
        for entry in entries:
            item = QListWidgetItem(f"{entry.method} {entry.name or entry.url}, {_when(entry)}")
            item.setData(SUBJECT, entry)
            item.setSizeHint(_EntryDelegate.row_size())
            self._list.addItem(item)

    def _report(self, problem: Problem) -> None:
        self.placeholder.report(problem)
        self.set_empty(True)

    def _open(self, item: QListWidgetItem) -> None:
        self._backend.go_to(item.data(SUBJECT).ref)
