"""Changes, commits and conflicts as rows of two lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.chores import Chore
from sendoff.gui.widgets.rows import METHOD_WIDTH, Index, Line, RowDelegate, show_as_rows
from sendoff.model.versions import Commit, Conflict, ItemChange, Subject
from sendoff.model.wording import moment

_TICK_REACH = 36
_TONES: dict[str, Token] = {"added": "good", "removed": "bad", "changed": "warning"}
_ICONS = {
    "workspace": "buildings",
    "collection": "stack",
    "folder": "folder",
    "environment": "globe-simple",
    "preset": "play-circle",
    "test": "flow-arrow",
    "monitor": "activity",
    "evaluation": "scales",
}


class Row(NamedTuple):
    key: str
    title: str
    detail: str
    note: str
    tone: Token
    icon: str
    method: str = ""


def change_row(change: ItemChange) -> Row:
    is_whole = change.change in ("added", "removed")
    detail = (change.folder or change.file) if is_whole else ", ".join(change.phrases)
    return _about(change, change.file, detail, change.change, _TONES.get(change.change, "blue"))


def conflict_row(conflict: Conflict) -> Row:
    note = {"ours": "yours", "theirs": "theirs", None: "open"}[conflict.choice]
    return _about(conflict, conflict.id, conflict.field, note, "good" if conflict.choice else "bad")


def commit_row(commit: Commit) -> Row:
    detail = f"{commit.author} · {moment(commit.time)}"
    return Row(commit.commit, commit.subject, detail, commit.short, "faint", "git-commit")


def _about(subject: Subject, key: str, detail: str, note: str, tone: Token) -> Row:
    return Row(key, subject.name, detail, note, tone, _ICONS.get(subject.kind, "file"), subject.method or "")


class _Delegate(RowDelegate):
    height = 44

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        rows = self.parent()
        assert isinstance(rows, Rows)
        row, lead = rows.rows[index.row()], Line(painter, area.adjusted(0, 4, 0, -20), gap=6)
        if rows.unticked is not None:
            is_ticked = row.key not in rows.unticked
            lead.icon(
                "check-square-fill" if is_ticked else "square", "accent" if is_ticked else "faint", size=18
            )
        if row.method:
            lead.method(row.method)
        else:
            lead.icon(row.icon, width=METHOD_WIDTH if row.icon != "git-commit" else 0)
        Line(painter, lead.rest.translated(0, 18)).text(row.detail, "muted", theme.text_font(12))
        lead.text(row.note, row.tone, theme.text_font(11), at_end=True)
        lead.text(row.title)


class Rows(QListWidget):
    """It keeps its place when the rows are renewed."""

    chosen = Signal()
    ticks_changed = Signal()

    def __init__(self, name: str, *, has_ticks: bool = False) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.unticked: set[str] | None = set() if has_ticks else None
        self._filling = Chore(self)
        show_as_rows(self, name, _Delegate)
        self.setUniformItemSizes(True)
        self.setMinimumWidth(220)
        self.currentRowChanged.connect(self.chosen)

    def show_rows(self, rows: Sequence[Row], wanted: str | None = None) -> None:
        """`wanted` is the key of the row to go to."""
        shown, place = self.count(), max(self.currentRow(), 0)
        current = self.rows[place].key if self.currentItem() else None
        if current and wanted in (None, current) and rows[:shown] == self.rows[:shown]:
            self.rows = rows
            self._filling.start(self._fill(shown, None))
            self.chosen.emit()  # what a row stands for may have changed all the same
            return

        place = next((number for number, row in enumerate(rows) if row.key == (wanted or current)), place)
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)
        self.rows = rows
        self._filling.start(self._fill(0, min(place, len(rows) - 1)))

    def untick(self, keys: set[str]) -> None:
        """Those, and no others."""
        changed, self.unticked = keys ^ (self.unticked or set()), keys
        for number, row in enumerate(self.rows[: self.count()]):
            if row.key in changed:
                self.item(number).setCheckState(self._state_of(row))
        self.ticks_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() < _TICK_REACH and (item := self.itemAt(event.position().toPoint())):
            self._toggle(self.row(item))
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentItem():
            self._toggle(self.currentRow())
        else:
            super().keyPressEvent(event)

    def _toggle(self, number: int) -> None:
        if self.unticked is not None:
            self.untick(self.unticked ^ {self.rows[number].key})

    def _state_of(self, row: Row) -> Qt.CheckState:
        return Qt.CheckState.Unchecked if row.key in (self.unticked or ()) else Qt.CheckState.Checked

    def _fill(self, start: int, current: int | None) -> Iterator[None]:
        for number, row in enumerate(self.rows[start:], start):
            item = QListWidgetItem(f"{row.title}, {row.detail}, {row.note}")
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setSizeHint(_Delegate.row_size())
            if self.unticked is not None:
                item.setCheckState(self._state_of(row))  # for a screen reader
            self.addItem(item)
            if number == current:
                self.setCurrentRow(number)
            yield
