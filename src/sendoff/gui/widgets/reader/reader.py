"""What the mouse and the keys do in the painted text: select, copy, fold, and ask for a menu."""

import re

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent

from sendoff.gui.widgets.reader.canvas import Canvas
from sendoff.gui.widgets.reader.rows import Row

_Key = Qt.Key
_Standard = QKeySequence.StandardKey
_WORD = re.compile(r"\w+")
_WORD_RANGE = 2000
_DRAG_SCROLL_MS = 40


class Reader(Canvas):
    menu_wanted = Signal(int, QPoint)
    """Carries the offset that was pointed at, and where on the screen."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._pointer = QPointF()
        self._column_x: float | None = None
        self._dragging = QTimer(self, interval=_DRAG_SCROLL_MS)
        self._dragging.timeout.connect(self._drag_past_the_edge)

    def selected_text(self) -> str:
        return self.rows.text.slice(self.selection.start, self.selection.stop)

    def copy(self) -> None:
        if self.selection:
            QGuiApplication.clipboard().setText(self.selected_text())

    def select_all(self) -> None:
        self.anchor, self.caret = self.rows.text.size, 0
        self.viewport().update()

    def fold_top_level(self) -> None:
        self._set_folds(self.rows.top_sections())

    def unfold_all(self) -> None:
        self._set_folds(set())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, row = event.position(), self.row_at(event.position().y())
        if event.button() != Qt.MouseButton.LeftButton or row is None:
            return
        is_on_pill = row.start in self.rows.folds and place.x() > self.typeset(row).x_of(row.end)
        if is_on_pill or (place.x() < self.margin and self.rows.can_fold(row)):
            self._set_folds(self.rows.folds.keys() ^ {row.start})
            return
        self._move(
            self._offset_at(place), extends=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        )
        self._pointer = place
        self._dragging.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._dragging.isActive() and 0 <= self._pointer.y() < self.viewport().height():
            self._move(self._offset_at(self._pointer), extends=True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging.stop()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().x() < self.margin:
            self.mousePressEvent(event)
            return
        offset = self._offset_at(event.position())
        if word := next((w for w in self._words_around(offset) if w.start <= offset <= w.stop), None):
            self.select(word.start, word.stop)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            offset = self._offset_at(QPointF(event.pos()))
            if offset not in self.selection:
                self._move(offset, extends=False)
            self.menu_wanted.emit(offset, event.globalPos())
        else:
            self.select(self.anchor, self.caret)
            self.menu_wanted.emit(
                self.caret, self.viewport().mapToGlobal(self.place_of(self.caret).toPoint())
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.rows.moved(self.caret, 0)
        if event.matches(_Standard.Copy):
            self.copy()
        elif event.matches(_Standard.SelectAll):
            self.select_all()
        elif row and event.key() in (_Key.Key_Space, _Key.Key_Return) and not event.modifiers():
            self._toggle_fold_around(row)
        elif row and (target := self._target(event, row)) is not None:
            self._move(target, extends=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            event.ignore()

    def _target(self, event: QKeyEvent, row: Row) -> int | None:
        key = _Key(event.key())
        steps = {_Key.Key_Up: -1, _Key.Key_Down: 1, _Key.Key_PageUp: -self.page, _Key.Key_PageDown: self.page}
        is_far = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if key in steps:
            return self._in_same_column(row, self.rows.moved(self.caret, steps[key]) or row)

        self._column_x = None
        if key == _Key.Key_Home:
            return 0 if is_far else row.start
        if key == _Key.Key_End:
            return self.rows.text.size if is_far else _last_place(row)
        if key == _Key.Key_Left:
            return self._step_back(row, by_word=is_far)
        return self._step_on(row, by_word=is_far) if key == _Key.Key_Right else None

    def _in_same_column(self, row: Row, other: Row) -> int:
        if self._column_x is None:
            self._column_x = self.typeset(row).x_of(self.caret)
        return min(self.typeset(other).offset_at(self._column_x), _last_place(other))

    def _step_back(self, row: Row, *, by_word: bool) -> int:
        if self.caret <= row.start:
            above = self.rows.moved(self.caret, -1) or row
            return min(_last_place(above), self.caret)
        starts = [word.start for word in self._words_around(self.caret) if word.start < self.caret]
        return max([row.start, *starts]) if by_word else self.caret - 1

    def _step_on(self, row: Row, *, by_word: bool) -> int:
        if self.caret >= row.end:
            return max((self.rows.moved(self.caret, 1) or row).start, self.caret)
        ends = [word.stop for word in self._words_around(self.caret) if word.stop > self.caret]
        return min([row.end, *ends]) if by_word else self.caret + 1

    def _words_around(self, offset: int) -> list[range]:
        start = max(offset - _WORD_RANGE, 0)
        words = _WORD.finditer(self.rows.text.slice(start, offset + _WORD_RANGE))
        return [range(start + word.start(), start + word.end()) for word in words]

    def _toggle_fold_around(self, row: Row) -> None:
        text = self.rows.text
        line = row.start if self.rows.can_fold(row) else text.parent_of(text.line_start(row.start))
        if line is not None:
            self.anchor = self.caret = self.caret if line == row.start else line
            self._set_folds(self.rows.folds.keys() ^ {line})
            self.select(self.anchor, self.caret)

    def _set_folds(self, folds: set[int]) -> None:
        self.rows.set_folds(folds)
        if (row := self.rows.moved(self.caret, 0)) and self.caret > row.end:
            self.anchor = self.caret = row.end
        self.take_in_growth()

    def _offset_at(self, place: QPointF) -> int:
        row = self.row_at(place.y())
        return self.typeset(row).offset_at(place.x()) if row else 0

    def _move(self, offset: int, *, extends: bool) -> None:
        if self._dragging.isActive() or QGuiApplication.mouseButtons():
            self._column_x = None
        self.select(self.anchor if extends else offset, offset)
        if row := self.rows.moved(offset, 0):
            self.setAccessibleDescription(row.text)  # a screen reader cannot see what is painted

    def _drag_past_the_edge(self) -> None:
        if not 0 <= self._pointer.y() < self.viewport().height():
            self._move(self._offset_at(self._pointer), extends=True)


def _last_place(row: Row) -> int:
    """The end of a row that wraps is the start of the next."""
    return row.end if row.ends_line else row.end - 1
