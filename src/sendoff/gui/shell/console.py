"""A log of what this window has sent, with what its scripts said."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from PySide6.QtCore import QRect, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QShowEvent
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem

from sendoff.gui.backend import Backend
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token, status_tone
from sendoff.gui.widgets.layouts import Switch
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange
from sendoff.model.wording import duration_text

_MOST_LINES = 1000
_LONGEST_LINE = 2000
_REDRAW_MS = 100
_LEVEL_TONES: dict[str, Token] = {"log": "muted", "info": "blue", "warn": "warning", "error": "bad"}


@dataclass(frozen=True)
class _Entry:
    mark: str
    tone: Token
    text: str
    history_id: str
    time: str = ""
    duration: str = ""


def _entries_of(exchange: Exchange) -> Iterator[_Entry]:
    def entry(mark: object, tone: Token, text: str, time: str = "", duration: str = "") -> _Entry:
        return _Entry(str(mark), tone, text[:_LONGEST_LINE], exchange.history_id, time, duration)

    request, now = exchange.request, f"{datetime.now().astimezone():%H:%M:%S}"
    took = duration_text(exchange.timing.total_ms)
    yield entry(
        exchange.status or "none", status_tone(exchange.status), f"{request.method} {request.url}", now, took
    )
    for side in exchange.side_requests:
        yield entry(side.status or "none", status_tone(side.status), f"↳ {side.method} {side.url}")
    for log in exchange.script_logs[-_MOST_LINES:]:
        yield entry(log.level, _LEVEL_TONES[log.level], log.text)
    for warning in exchange.warnings:
        yield entry("warn", "warning", warning)
    for problem in dict.fromkeys(filter(None, (*exchange.script_errors, exchange.error))):
        yield entry("error", "bad", problem.message)


class _EntryDelegate(RowDelegate):
    height = 24

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        entry: _Entry = index.data(SUBJECT)
        line = Line(painter, area)
        line.text(entry.time, "faint", theme.data_font(11), width=60)
        line.text(entry.mark, entry.tone, theme.data_font(11), width=40)
        line.text(entry.duration, "muted", theme.text_font(11), at_end=True)
        line.text(entry.text, font=theme.data_font())


class _Lines(QListWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            chosen = sorted(self.selectedItems(), key=self.row)
            QApplication.clipboard().setText("\n".join(item.text() for item in chosen))
        else:
            super().keyPressEvent(event)


class Console(Switch):
    def __init__(self, backend: Backend) -> None:
        empty = Placeholder("terminal", "Nothing yet", "What you send, and what scripts log, is listed here.")
        super().__init__(empty)
        self._empty = empty
        self._backend = backend
        self._unshown = deque[_Entry](maxlen=_MOST_LINES)
        self._words: list[str] = []
        self._lines = _Lines()
        self._lines.setUniformItemSizes(True)
        self._lines.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._timer = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        show_as_rows(self._lines, "Console lines", _EntryDelegate)
        self.add(self._lines)

        self._timer.timeout.connect(self._show_new)
        self._lines.itemActivated.connect(self._open)
        backend.exchanged.connect(self._hear)

    def clear(self) -> None:
        self._unshown.clear()
        self._lines.clear()
        self.show_only(self._empty)

    def narrow(self, query: str) -> None:
        self._words = query.casefold().split()
        for number in range(self._lines.count()):
            self._sift(self._lines.item(number))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_new()

    def _hear(self, exchange: Exchange) -> None:
        self._unshown.extend(_entries_of(exchange))
        if self.isVisible() and not self._timer.isActive():
            self._timer.start()

    def _show_new(self) -> None:
        lines, bar = self._lines, self._lines.verticalScrollBar()
        was_at_end = bar.value() == bar.maximum()
        while self._unshown:
            entry = self._unshown.popleft()
            item = QListWidgetItem(f"{entry.mark} {entry.text}")
            item.setData(SUBJECT, entry)
            item.setSizeHint(_EntryDelegate.row_size())
            lines.addItem(item)
            self._sift(item)
        lines.model().removeRows(0, lines.count() - _MOST_LINES)
        self.show_only(lines if lines.count() else self._empty)
        if was_at_end:
            lines.scrollToBottom()

    def _sift(self, item: QListWidgetItem) -> None:
        item.setHidden(not all(word in item.text().casefold() for word in self._words))

    def _open(self, item: QListWidgetItem) -> None:
        self._backend.go_to(Ref(kind="history", history_id=item.data(SUBJECT).history_id))
