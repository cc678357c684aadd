"""Which requests a run sends, and in which order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from sendoff.gui.look import theme
from sendoff.gui.runner.table import RowTable
from sendoff.gui.widgets.controls import Button, IconButton, Label, paint_tick, tick_box
from sendoff.gui.widgets.layouts import PADDING, STRETCH, column, frame, row
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.collections import TreeItem

_TOP = QModelIndex()
_TICK_COLUMN = 40
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Candidate(NamedTuple):
    id: str
    item: TreeItem
    folder: str


def candidates_in(item: TreeItem, folders: tuple[str, ...] = ()) -> Iterator[Candidate]:
    for child in item.children:
        if child.ref.request_id:
            yield Candidate(child.ref.request_id, child, PATH_SEPARATOR.join(folders))
        else:
            yield from candidates_in(child, (*folders, child.name))


@dataclass
class _Entry:
    request: Candidate
    is_chosen: bool = True


class _EntryModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[_Entry] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.entries)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return entry.request.item.name
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if entry.is_chosen else Qt.CheckState.Unchecked
        return entry if role == SUBJECT else None

    def replace(self, entries: list[_Entry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self.endResetModel()

    def choose(self, rows: Sequence[int], is_chosen: bool) -> None:
        for number in rows:
            self.entries[number].is_chosen = is_chosen
        if rows:
            self.dataChanged.emit(self.index(min(rows)), self.index(max(rows)))

    def move(self, source: int, target: int) -> None:
        self.beginMoveRows(_TOP, source, source, _TOP, target + (target > source))
        self.entries.insert(target, self.entries.pop(source))
        self.endMoveRows()


class _EntryDelegate(RowDelegate):
    height = 32

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        entry: _Entry = index.data(SUBJECT)
        item = entry.request.item
        box = tick_box(area)
        paint_tick(painter, box, is_on=entry.is_chosen)
        grip = Line(painter, area.adjusted(area.width() - 16, 0, 0, 0))
        grip.icon("dots-six-vertical", "faint")

        painter.setOpacity(1 if entry.is_chosen else 0.5)
        line = Line(painter, area.adjusted(box.width() + 12, 0, -24, 0))
        if item.problem:
            line.text("broken file", "bad", theme.text_font(11), at_end=True)
        line.method(item.method)
        line.text(item.name)
        line.text(entry.request.folder, "muted", theme.text_font(12), at_end=True)


class _EntryList(RowTable):
    """Space ticks the selected rows. Dragging, or Alt with an arrow, moves the current one."""

    def __init__(self, model: _EntryModel) -> None:
        super().__init__("Requests to run", model, _EntryDelegate)
        self._model = model
        self.setSelectionMode(RowTable.SelectionMode.ExtendedSelection)

    def step(self, offset: int) -> None:
        self._move_to(self.currentIndex().row() + offset)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentIndex())
        elif event.key() in _STEPS and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.step(_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        is_on_tick = event.button() == Qt.MouseButton.LeftButton and event.position().x() < _TICK_COLUMN
        if not (is_on_tick and self.selectionModel().isSelected(index)):
            super().mousePressEvent(event)
        if is_on_tick:
            self._toggle(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)  # two quick clicks on a tick are two changes

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._move_to(self.rowAt(round(event.position().y())))

    def _toggle(self, index: QModelIndex) -> None:
        if index.isValid():
            selection = self.selectionModel().selection()
            spans = (selection.at(number) for number in range(selection.count()))
            rows = [number for span in spans for number in range(span.top(), span.bottom() + 1)]
            is_chosen = not self._model.entries[index.row()].is_chosen
            self._model.choose(rows if index.row() in rows else [index.row()], is_chosen)

    def _move_to(self, target: int) -> None:
        source = self.currentIndex().row()
        if source not in (-1, target) and 0 <= target < len(self._model.entries):
            self._model.move(source, target)
            self.scrollTo(self.currentIndex())


class RequestChooser(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._candidates: list[Candidate] = []
        self._was_given_a_list = False
        self._model = _EntryModel()
        self._list = _EntryList(self._model)
        self._count = Label(tone="muted", role="note")
        self.setLayout(column(self._heading(), self._list, grows=self._list))
        self.setMinimumWidth(320)

        for signal in (self._model.dataChanged, self._model.rowsMoved, self._model.modelReset):
            signal.connect(self._announce)

    @property
    def count(self) -> int:
        return sum(entry.is_chosen for entry in self._model.entries)

    @property
    def chosen(self) -> tuple[str, ...] | None:
        """Their ids in order, or None for all of them as they stand in the tree."""
        chosen = tuple(entry.request.id for entry in self._model.entries if entry.is_chosen)
        is_whole = chosen == tuple(candidate.id for candidate in self._candidates)
        return None if is_whole and not self._was_given_a_list else chosen

    def offer(self, candidates: list[Candidate]) -> None:
        """Once the person has made a choice, it stays, and a new request is not part of it."""
        if candidates == self._candidates:
            return
        is_whole = self.chosen is None
        self._candidates = candidates
        if is_whole:
            self.choose(())
        else:
            self._arrange([(entry.request.id, entry.is_chosen) for entry in self._model.entries])

    def choose(self, ids: Sequence[str]) -> None:
        """With none, all are chosen. A list stays a list, also if it names all that there are today."""
        self._was_given_a_list = bool(ids)
        self._arrange([(wanted, True) for wanted in ids or (candidate.id for candidate in self._candidates)])

    def _arrange(self, first: list[tuple[str, bool]]) -> None:
        known = {candidate.id: candidate for candidate in self._candidates}
        entries = [_Entry(known[wanted], is_chosen) for wanted, is_chosen in first if wanted in known]
        placed = {entry.request.id for entry in entries}
        others = [_Entry(candidate, False) for candidate in self._candidates if candidate.id not in placed]
        self._model.replace(entries + others)

    def _heading(self) -> QWidget:
        everything, nothing, reset = (Button(title, kind="link") for title in ("All", "None", "Reset"))
        up, down = IconButton("arrow-up", "Move up", size=24), IconButton("arrow-down", "Move down", size=24)
        reset.setToolTip("Every request, in the order of the tree")
        up.setToolTip("Move up (Alt+Up)")
        down.setToolTip("Move down (Alt+Down)")

        everything.clicked.connect(lambda: self._model.choose(range(len(self._model.entries)), True))
        nothing.clicked.connect(lambda: self._model.choose(range(len(self._model.entries)), False))
        reset.clicked.connect(lambda: self.choose(()))
        up.clicked.connect(lambda: self._list.step(-1))
        down.clicked.connect(lambda: self._list.step(1))

        title = row(Label("Requests", tone="muted", role="caption"), self._count, spacing=8)
        tools = (everything, nothing, reset, up, down)
        return frame(row(title, STRETCH, *tools, spacing=4, margins=(PADDING, 8, 12, 0)), height=40)

    def _announce(self) -> None:
        self._count.setText(f"{self.count:,} of {len(self._model.entries):,}")
        self.edited.emit()
