"""A trace's spans as a tree of bars."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.traces import Trace, TraceSpan, as_tree
from sendoff.model.wording import duration_text

_TOP = QModelIndex()
_INDENT = 16
_NAME_WIDTH = 300
_DURATION_WIDTH = 72
_THINNEST_BAR = 2


class _Model(QAbstractListModel):
    def __init__(self, parent: QListView, trace: Trace) -> None:
        super().__init__(parent)
        self.rows = list(as_tree(trace.spans))
        self._total_ms = trace.duration_ms or 1

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        depth, span = self.rows[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tooltip(_spoken(span))
        if role == Qt.ItemDataRole.DisplayRole:
            return _spoken(span)
        by_role: dict[int, object] = {
            Qt.ItemDataRole.SizeHintRole: RowDelegate.row_size(),
            SUBJECT: (depth, span, self._total_ms),
        }
        return by_role.get(role)


def _spoken(span: TraceSpan) -> str:
    return f"{span.name}: {duration_text(span.duration_ms)}" + (f". {span.error}" if span.error else "")


class _Delegate(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        depth, span, total_ms = index.data(SUBJECT)
        is_part, width = span.kind == "part", min(_NAME_WIDTH, area.width() // 3)
        name = Line(
            painter, QRect(area.left(), area.top(), width, area.height()).adjusted(depth * _INDENT, 0, 0, 0)
        )
        if span.error:
            name.icon("x-circle", "bad")
        name.text(span.name, "muted" if is_part else "text", theme.text_font(12))

        line = Line(painter, area.adjusted(width + _INDENT, 0, 0, 0))
        time = duration_text(span.duration_ms)
        line.text(time, "muted", theme.data_font(11), width=_DURATION_WIDTH, at_end=True)
        track = QRectF(line.rest)
        scale, middle = (track.width() - _THINNEST_BAR) / total_ms, track.center().y()
        length = max(span.duration_ms * scale, _THINNEST_BAR)
        painter.fillRect(QRectF(track.left(), middle, track.width(), 1), theme.colour("border"))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("bad_fill" if span.error else "faint" if is_part else "accent_fill"))
        painter.drawRoundedRect(QRectF(track.left() + span.start_ms * scale, middle - 4, length, 9), 2, 2)


class SpanList(QListView):
    opened = Signal(str)
    """Carries the history id of a send that the person opened."""

    def __init__(self, trace: Trace) -> None:
        super().__init__()
        self._model = _Model(self, trace)
        self.setModel(self._model)
        self.setUniformItemSizes(True)
        show_as_rows(self, "Spans", _Delegate)
        self.activated.connect(self._open)

    def _open(self, index: QModelIndex) -> None:
        if history_id := self._model.rows[index.row()][1].history_id:
            self.opened.emit(history_id)
