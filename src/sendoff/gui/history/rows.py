"""History entries as rows: when, by whom, and how they went."""

from datetime import date

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import OUTCOME_MARKS, status_tone
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate
from sendoff.model.results import HistoryEntry, Outcome
from sendoff.model.wording import day_name, duration_text, local_time

SENDERS = {"app": "App", "cli": "Terminal"}
"""Any other caller goes by its own name, and an agent by the one that its client gave."""

_SENDER_ICONS = {"app": "user", "cli": "terminal"}
_DAY_HEIGHT = 28


def sender_of(entry: HistoryEntry) -> str:
    return SENDERS.get(entry.caller, entry.caller)


class EntryDelegate(RowDelegate):
    """Two lines for an entry, or a day's heading."""

    height = 44

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        entry: HistoryEntry | None = index.data(SUBJECT)
        if entry is None:
            Line(painter, area).text(index.data(), "muted", theme.text_font(11, QFont.Weight.DemiBold))
            return

        first = Line(painter, area.adjusted(0, 4, 0, -20), gap=6)
        first.method(entry.method)
        first.text(str(entry.status or "error"), status_tone(entry.status), theme.data_font(11), at_end=True)
        first.text(entry.name or entry.url)

        second = Line(painter, area.adjusted(METHOD_WIDTH + 6, 24, 0, -4), gap=4)
        if entry.outcome is Outcome.FAILED:
            second.text("failed", "bad", theme.text_font(11), at_end=True)
        second.text(f"{local_time(entry.time):%H:%M:%S} ", "muted", theme.text_font(11))
        second.icon(_SENDER_ICONS.get(entry.caller, "robot"), size=12)
        second.text(sender_of(entry) + (", in a run" if entry.run_id else ""), "muted", theme.text_font(11))


class SendDelegate(RowDelegate):
    """One line, for a list of one request's sends."""

    inset = 0

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        entry: HistoryEntry = index.data(SUBJECT)
        time = local_time(entry.time)
        line = Line(painter, area.adjusted(-6, 0, 6, 0), gap=6)
        line.icon(*OUTCOME_MARKS[entry.outcome], size=14)
        line.text(str(entry.status or "—"), status_tone(entry.status), theme.data_font(11), width=24)
        line.text(duration_text(entry.duration_ms), "muted", theme.text_font(11), at_end=True)
        line.text(
            f"{time.day} {time:%b %H:%M}" + (" · run" if entry.run_id else ""), font=theme.text_font(12)
        )


def entry_item(entry: HistoryEntry) -> QListWidgetItem:
    item = send_item(entry)
    item.setSizeHint(EntryDelegate.row_size())
    return item


def send_item(entry: HistoryEntry) -> QListWidgetItem:
    said = f"{entry.method} {entry.name or entry.url}, {local_time(entry.time):%H:%M:%S}, {sender_of(entry)}"
    item = QListWidgetItem(said)
    item.setData(SUBJECT, entry)
    item.setToolTip(plain_tooltip(f"{entry.method} {entry.url}\n{entry.environment or 'No environment'}"))
    item.setSizeHint(SendDelegate.row_size())
    return item


def day_item(day: date) -> QListWidgetItem:
    item = QListWidgetItem(day_name(day))
    item.setFlags(Qt.ItemFlag.NoItemFlags)
    item.setSizeHint(EntryDelegate.row_size(_DAY_HEIGHT - EntryDelegate.height))
    return item
