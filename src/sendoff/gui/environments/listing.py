"""The list of environments, as the mouse and the keyboard work it."""

from collections.abc import Iterator
from typing import cast

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.operations.areas.environments import EnvironmentSummary

_MARK_RIGHT = 36
"""Where the circle ends, a click on which makes an environment active."""


class _EnvironmentDelegate(RowDelegate):
    height = 28

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        environment = cast(EnvironmentList, self.parent()).known[index.data(SUBJECT)]
        line = Line(painter, area)
        if environment.problem:
            line.icon("warning", "bad")
        elif environment.active:
            line.icon("check-circle-fill", "bad" if environment.production else "accent")
        else:
            line.icon("circle", "faint")

        if mark := "broken" if environment.problem else "production" * environment.production:
            line.text(mark, "bad", theme.text_font(11, QFont.Weight.Medium), at_end=True)
        weight = QFont.Weight.DemiBold if environment.active else QFont.Weight.Normal
        line.text(environment.name, font=theme.text_font(13, weight))


def _spoken(environment: EnvironmentSummary) -> str:
    marks = {
        "active": environment.active,
        "production": environment.production,
        "broken": environment.problem,
    }
    return ", ".join((environment.name, *(mark for mark, applies in marks.items() if applies)))


class EnvironmentList(QListWidget):
    opened = Signal()
    ticked = Signal()
    reordered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.known: dict[str, EnvironmentSummary] = {}
        show_as_rows(self, "Environment list", _EnvironmentDelegate)
        self.setDragDropMode(self.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.model().rowsMoved.connect(self.reordered)

    @property
    def current(self) -> EnvironmentSummary | None:
        item = self.currentItem()
        return self.known[item.data(SUBJECT)] if item and not item.isHidden() else None

    @property
    def in_order(self) -> list[EnvironmentSummary]:
        return [self.known[item.data(SUBJECT)] for item in self._items()]

    def show_environments(self, environments: list[EnvironmentSummary]) -> None:
        if environments == self.in_order:
            return
        current, was_at, scroll = self.current, self.currentRow(), self.verticalScrollBar().value()
        self.setCurrentRow(-1)
        self.clear()
        self.known = {environment.id: environment for environment in environments}
        for environment in environments:
            item = QListWidgetItem(_spoken(environment))
            item.setData(SUBJECT, environment.id)
            item.setSizeHint(_EnvironmentDelegate.row_size())
            item.setToolTip(plain_tooltip(environment.problem.message if environment.problem else ""))
            self.addItem(item)
        self.setCurrentRow(min(was_at, len(environments) - 1))
        if current:
            self.select(current.id)
        self.verticalScrollBar().setValue(scroll)

    def narrow(self, text: str) -> bool:
        """Show those that have `text` in their name or a variable's. Says whether any does."""
        for item, environment in zip(self._items(), self.in_order, strict=True):
            names = (environment.name, *environment.variables, *environment.secrets)
            item.setHidden(not any(text.strip().casefold() in name.casefold() for name in names))
        return not all(item.isHidden() for item in self._items())

    def select(self, environment_id: str | None) -> None:
        for item in self._items():
            if item.data(SUBJECT) == environment_id:
                self.setCurrentItem(item)

    def step(self, direction: int) -> None:
        """Move the current one past its neighbour below, or with -1 the one above."""
        row, top = self.currentRow(), self.rootIndex()
        if 0 <= row + direction < self.count():
            self.model().moveRow(top, row, top, row + 2 if direction > 0 else row - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and self.itemAt(point):
            (self.ticked if point.x() < _MARK_RIGHT else self.opened).emit()

    def _items(self) -> Iterator[QListWidgetItem]:
        return map(self.item, range(self.count()))
