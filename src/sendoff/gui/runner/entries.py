"""A sidebar's list of headings and of rows with actions: runs, presets and monitors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.runner.record import RunRecord
from sendoff.gui.runner.wording import progress_text
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows

DELETE = "Delete"
BUTTON_WIDTH = 24
_HEADING_HEIGHT = 28

Action = Callable[[], object]


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    detail: str
    icon: str
    tone: Token
    actions: Mapping[str, Action] = field(compare=False)
    """By title. A click does the first."""

    note: str = ""
    button: tuple[str, str] | None = None
    """An icon at the row's end, and the title of the action that a click on it does."""

    live: RunRecord | None = None


class EntryDelegate(RowDelegate):
    height = 44

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        entry: Entry | None = index.data(SUBJECT)
        if entry is None:
            Line(painter, area).text(index.data(), "muted", theme.text_font(11, QFont.Weight.DemiBold))
            return

        if entry.button:
            Line(painter, area.adjusted(area.width() - 16, 0, 0, 0)).icon(entry.button[0])
            area = area.adjusted(0, 0, -BUTTON_WIDTH, 0)
        first = Line(painter, area.adjusted(0, 4, 0, -20))
        first.icon(entry.icon, entry.tone)
        if entry.note:
            first.text(entry.note, entry.tone, theme.text_font(11), at_end=True)
        first.text(entry.title)

        below = area.adjusted(24, 23, 0, -5)
        Line(painter, below).text(
            progress_text(entry.live) if entry.live else entry.detail, "muted", theme.text_font(11)
        )
        if entry.live and entry.live.planned:
            track = QRectF(below.left(), area.bottom() - 3, below.width(), 2)
            painter.fillRect(track, theme.colour("outline"))
            track.setWidth(track.width() * min(len(entry.live.results) / entry.live.planned, 1))
            painter.fillRect(track, theme.colour("accent"))


def item_of(entry: Entry | str) -> QListWidgetItem:
    """Text is a heading."""
    if isinstance(entry, str):
        item = QListWidgetItem(entry)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setSizeHint(EntryDelegate.row_size(_HEADING_HEIGHT - EntryDelegate.height))
        return item

    item = QListWidgetItem(", ".join(filter(None, (entry.title, entry.note, entry.detail))))
    item.setData(SUBJECT, entry)
    item.setToolTip(plain_tooltip(f"{entry.title}\n{entry.detail}".strip()))
    item.setSizeHint(EntryDelegate.row_size())
    return item


class EntryList(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._shown: Sequence[Entry | str] = []
        self._menu = QMenu(self)
        show_as_rows(self, name, EntryDelegate)

    def show_entries(self, entries: Sequence[Entry | str]) -> None:
        if entries == self._shown:
            return
        current, scrolled = _entry_of(self.currentItem()), self.verticalScrollBar().value()
        self._shown = entries
        self.clear()
        for entry in entries:
            self.addItem(item := item_of(entry))
            if current and isinstance(entry, Entry) and entry.key == current.key:
                self.setCurrentItem(item)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and (entry := _entry_of(self.itemAt(point))):
            is_at_end = point.x() > self.viewport().width() - EntryDelegate.inset - 4 - BUTTON_WIDTH
            entry.actions[entry.button[1] if entry.button and is_at_end else next(iter(entry.actions))]()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entry = _entry_of(self.currentItem())
        if entry and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            next(iter(entry.actions.values()))()
        elif entry and event.key() == Qt.Key.Key_Delete and DELETE in entry.actions:
            entry.actions[DELETE]()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if entry := _entry_of(self.itemAt(event.pos()) if is_by_mouse else self.currentItem()):
            self._menu.clear()
            for title, action in entry.actions.items():
                self._menu.addAction(title).triggered.connect(lambda _=False, action=action: action())
            self._menu.popup(event.globalPos())


def _entry_of(item: QListWidgetItem | None) -> Entry | None:
    return item.data(SUBJECT) if item else None
