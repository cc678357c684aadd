"""Editable tables: a checkbox, cells, delete on hover, and a faint last row in place of an Add button."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QEnterEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from sendoff.gui.widgets.controls import IconButton, Label, Tick
from sendoff.gui.widgets.layouts import column, discard, frame, row
from sendoff.model.base import Model
from sendoff.model.revisions import is_same

T = TypeVar("T")

TICK_WIDTH = 32
ROW_HEIGHT = 32
_BUILT_AT_ONCE, _BUILT_LATER = 8, 3
_BUILDING_PAUSE_MS = 5


class _DeleteButton(IconButton):
    """Drawn only under the pointer or the focus, but always within the keyboard's reach."""

    def paintEvent(self, event: QPaintEvent) -> None:
        parent = self.parentWidget()
        if self.hasFocus() or (parent and parent.underMouse()):
            super().paintEvent(event)


class Row(QFrame, Generic[T]):
    """Holds one value, of which an edit replaces only the part that was edited."""

    edited = Signal()
    deleted = Signal()

    def __init__(self, value: T, noun: str) -> None:
        super().__init__()
        self.value = value
        self.setProperty("role", "table-row")
        self.tick = Tick(f"Use this {noun}")
        self._delete = _DeleteButton("trash", f"Delete this {noun}")
        self._delete.clicked.connect(self.deleted)

    def lay_out(self, cells: QLayout, *, has_tick: bool = True) -> None:
        self._controls: list[QWidget] = [self.tick, self._delete] if has_tick else [self._delete]
        layout = row(*self._controls[:-1], cells, self._delete, margins=(4, 0, 4, 0), grows=cells)
        for control in self._controls:
            policy = control.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            control.setSizePolicy(policy)
            control.setFixedHeight(ROW_HEIGHT)
            layout.setAlignment(control, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def set_faint(self, is_faint: bool) -> None:
        for control in self._controls:
            control.setHidden(is_faint)

    def change(self, value: T) -> None:
        self.value = value
        self.edited.emit()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._delete.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._delete.update()


def table_head(*columns: tuple[str, int], has_tick: bool = True) -> QFrame:
    """Each column is a title and its share of the width."""
    layout = row(margins=((TICK_WIDTH if has_tick else 4) + 8, 0, TICK_WIDTH - 8, 0))
    for title, share in columns:
        label = Label(title, tone="muted", role="caption")
        label.setMinimumWidth(1)
        layout.addWidget(label, share)
    return frame(layout, "table-head", height=28)


def keyed_cell(key: str, width: int, *fields: QWidget) -> QFrame:
    """One of several lines in a row, with a small title before it."""
    title = Label(key, tone="muted", role="note")
    title.setFixedWidth(width)
    return frame(row(title, *fields, margins=(8, 0, 0, 0)))


class Table(QFrame, Generic[T]):
    edited = Signal(object)
    """Carries all the values, as a tuple."""

    def __init__(self, head: QWidget, make_row: Callable[[T], Row[T]], blank: T | None) -> None:
        """`blank` is what the last row starts from. Without it, no row can be added."""
        super().__init__()
        self.setProperty("role", "table")
        self._make_row = make_row
        self._blank = blank
        self._rows: list[Row[T]] = []
        self._faint_row: Row[T] | None = None
        self._layout = column(head)
        self.setLayout(self._layout)
        self._add_faint_row()

        self._waiting = deque[T]()
        self._building = QTimer(self, singleShot=True, interval=_BUILDING_PAUSE_MS)
        self._building.timeout.connect(self._build_more)

    @property
    def values(self) -> tuple[T, ...]:
        return (*(each.value for each in self._rows), *self._waiting)

    def show_values(self, values: Iterable[T]) -> None:
        """Rows are slow to build. So one that already shows its value stays, and many arrive by degrees."""
        old_rows, self._rows, self._waiting = self._rows, [], deque(values)
        to_build = _BUILT_AT_ONCE
        while self._waiting and to_build:
            value, place = self._waiting.popleft(), len(self._rows)
            kept = next((old for old in old_rows if _are_alike(old.value, value)), None)
            if kept:
                old_rows.remove(kept)
            else:
                to_build -= 1
            self._rows.append(kept or self._insert(value, place))
        for old in old_rows:
            self._drop(old)
        for place, each in enumerate(self._rows, start=1):
            if self._layout.indexOf(each) != place:
                self._layout.insertWidget(place, each)
        self._await_the_rest()

    def _build_more(self) -> None:
        for _ in range(min(len(self._waiting), _BUILT_LATER)):
            self._rows.append(self._insert(self._waiting.popleft(), len(self._rows)))
        self._await_the_rest()

    def _await_the_rest(self) -> None:
        if self._faint_row:
            self._faint_row.setHidden(bool(self._waiting))
        if self._waiting:
            self._building.start()

    def _insert(self, value: T, place: int) -> Row[T]:
        made = self._make_row(value)
        made.edited.connect(lambda: self._on_edit(made))
        made.deleted.connect(lambda: self._on_delete(made))
        self._layout.insertWidget(place + 1, made)  # after the head
        return made

    def _drop(self, old: Row[T]) -> None:
        self._layout.removeWidget(old)
        discard(old)

    def _add_faint_row(self) -> None:
        if self._blank is not None:
            self._faint_row = self._insert(self._blank, len(self._rows))
            self._faint_row.set_faint(True)

    def _on_edit(self, edited: Row[T]) -> None:
        if edited is self._faint_row:
            edited.set_faint(False)
            self._rows.append(edited)
            self._add_faint_row()
        self.edited.emit(self.values)

    def _on_delete(self, deleted: Row[T]) -> None:
        self._rows.remove(deleted)
        self._drop(deleted)
        self.edited.emit(self.values)


def _are_alike(left: object, right: object) -> bool:
    """To `==` alone, `1.10` is `1.1` and `true` is `1`."""
    if isinstance(left, Model) and isinstance(right, Model):
        return type(left) is type(right) and is_same(left, right)
    return left == right
