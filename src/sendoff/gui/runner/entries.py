"""The rows of the Runs area: headings, runs and presets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.runner.record import RunRecord
from sendoff.gui.runner.wording import progress_text
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate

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
