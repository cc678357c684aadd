"""A painted list of rows under headings, perhaps with ticks, which stays quick with thousands."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import cast

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QTableView

from sendoff.gui.edits.rows import Row, paint_row
from sendoff.gui.widgets.controls import paint_tick, plain_tooltip, tick_box
from sendoff.gui.widgets.rows import Index, RowDelegate, show_as_rows

_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_INDENT = _TICK_WIDTH = 24
_MARGIN = 12


class _Model(QAbstractListModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows: Sequence[Row] = ()
        self.ticks: dict[str, bool] = {}

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        row = self.rows[index.row()]
        if role == _Role.CheckStateRole and row.key in self.ticks:
            return Qt.CheckState.Checked if self.ticks[row.key] else Qt.CheckState.Unchecked
        if role == _Role.ToolTipRole:
            return plain_tooltip(row.spoken.replace(" | ", "\n"))
        return row.spoken if role == _Role.DisplayRole else None

    def indent_of(self, number: int) -> int:
        return _INDENT if self.rows[0].is_heading and not self.rows[number].is_heading else 0

    def keys_at(self, number: int) -> list[str]:
        """Those that a tick in this row stands for. A heading's stands for all under it."""
        following = (self.rows[later] for later in range(number + 1, len(self.rows)))
        under = takewhile(lambda row: not row.is_heading, following) if self.rows[number].is_heading else ()
        return [row.key for row in (self.rows[number], *under) if row.key in self.ticks]


class _Delegate(RowDelegate):
    height = 28
    inset = 4

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        model = cast(_Model, index.model())
        area = area.adjusted(model.indent_of(index.row()), 0, 0, 0)
        if states := [model.ticks[key] for key in model.keys_at(index.row())]:
            paint_tick(painter, tick_box(area), is_on=any(states), is_partly=not all(states))
        paint_row(painter, area.adjusted(_TICK_WIDTH if model.ticks else 0, 0, 0, 0), model.rows[index.row()])

    def editorEvent(self, *_: object) -> bool:
        return False  # the report ticks its rows itself


class Report(QTableView):
    opened = Signal(object)
    """Carries the row of an Enter or a double click."""

    ticks_changed = Signal()
    current_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        show_as_rows(self, name, _Delegate, role="report")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_Delegate.height)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.selectionModel().currentChanged.connect(self.current_changed)

    @property
    def rows(self) -> Sequence[Row]:
        return self._model.rows

    @property
    def current(self) -> Row | None:
        return self.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    @property
    def ticked(self) -> list[str]:
        return [key for key, is_on in self._model.ticks.items() if is_on]

    def show_rows(self, rows: Iterable[Row], *, keeps_ticks: bool = True) -> None:
        """Once a row has been unticked, new ones start unticked: one of them may be that row, changed."""
        model, current, scroll = self._model, self.current, self.verticalScrollBar().value()
        chosen = model.ticks if keeps_ticks else {}
        is_choosy = keeps_ticks and any(row.tick and not chosen[row.key] for row in model.rows)

        model.beginResetModel()
        model.rows = list(rows)
        offered = (row for row in model.rows if row.tick is not None)
        model.ticks = {row.key: chosen.get(row.key, bool(row.tick) and not is_choosy) for row in offered}
        model.endResetModel()

        if current:
            self.select(current.key)
        self.verticalScrollBar().setValue(scroll if keeps_ticks else 0)
        self.ticks_changed.emit()

    def select(self, key: str) -> None:
        if (number := next((n for n, row in enumerate(self.rows) if row.key == key), None)) is not None:
            self.setCurrentIndex(self._model.index(number))

    def tick_all(self, is_on: bool) -> None:
        self._tick(list(self._model.ticks), is_on)

    def visible_text(self) -> str:
        marks = {True: "[x] ", False: "[ ] ", None: ""}
        return "\n".join(marks[self._model.ticks.get(row.key)] + row.spoken for row in self.rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current:
            self._toggle(self.currentIndex().row())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current and self.current.ref:
            self.opened.emit(self.current)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self._is_on_a_tick(event):
            self._toggle(self.indexAt(event.position().toPoint()).row())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._is_on_a_tick(event):
            self.mousePressEvent(event)
        elif self.indexAt(event.position().toPoint()).isValid() and self.current:
            self.opened.emit(self.current)

    def _is_on_a_tick(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        number = self.indexAt(point).row()
        if event.button() != Qt.MouseButton.LeftButton or number < 0 or not self._model.keys_at(number):
            return False
        return point.x() < _MARGIN + self._model.indent_of(number) + _TICK_WIDTH

    def _toggle(self, number: int) -> None:
        keys = self._model.keys_at(number)
        self._tick(keys, not all(self._model.ticks[key] for key in keys))

    def _tick(self, keys: list[str], is_on: bool) -> None:
        self._model.ticks.update(dict.fromkeys(keys, is_on))
        self.viewport().update()
        self.ticks_changed.emit()
