"""The steps of a run as bars along its time. Those of the critical path stand out."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListView, QWidget

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import OUTCOME_MARKS, Token
from sendoff.gui.widgets.controls import ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, column, row
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.flows.timeline import Span, Timeline
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.wording import duration_text

_TOP = QModelIndex()
_TOTAL = SUBJECT + 1
_WIDEST_NAME = 220
_DURATION_WIDTH = 64
_THINNEST_BAR = 3


class _SpanModel(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.spans: list[Span] = []
        self._total_ms = 0.0

    def take(self, timeline: Timeline) -> None:
        self.beginResetModel()
        self.spans, self._total_ms = timeline.steps, timeline.total_ms
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.spans)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        span = self.spans[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            critical = ", on the critical path" if span.is_critical else ""
            return f"{span.name}: {duration_text(span.duration_ms)}{critical}"
        by_role: dict[int, object] = {
            Qt.ItemDataRole.DisplayRole: span.name,
            Qt.ItemDataRole.SizeHintRole: RowDelegate.row_size(),
            SUBJECT: span,
            _TOTAL: self._total_ms,
        }
        return by_role.get(role)


class _SpanDelegate(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        span: Span = index.data(SUBJECT)
        weight = QFont.Weight.DemiBold if span.is_critical else QFont.Weight.Normal
        line = Line(painter, area)
        line.icon(
            *(("check-circle", "muted") if span.outcome is Outcome.UNCHECKED else OUTCOME_MARKS[span.outcome])
        )
        line.text(span.name, font=theme.text_font(12, weight), width=min(_WIDEST_NAME, area.width() // 4))
        line.text(
            duration_text(span.duration_ms), "muted", theme.data_font(11), width=_DURATION_WIDTH, at_end=True
        )

        track = QRectF(line.rest)
        scale = (track.width() - _THINNEST_BAR) / (index.data(_TOTAL) or 1)
        left, middle = track.left() + span.start_ms * scale, track.center().y()
        waited = span.wait_ms * scale
        painter.fillRect(QRectF(track.left(), middle, track.width(), 1), theme.colour("border"))
        painter.fillRect(QRectF(left - waited, middle - 1, waited, 3), theme.colour("outline"))

        bar = QRectF(left, middle - 5, max(span.duration_ms * scale, _THINNEST_BAR), 11)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(_tone_of(span)))
        painter.drawRoundedRect(bar, 3, 3)


def _tone_of(span: Span) -> Token:
    if span.outcome in BAD_OUTCOMES:
        return "bad_fill"
    return "accent_fill" if span.is_critical else "faint"


class TimelineChart(QWidget):
    chosen = Signal(object)
    """Carries the `Span` that the person turned to."""

    def __init__(self) -> None:
        super().__init__()
        self._model = _SpanModel(self)
        self._summary = ElidedLabel(tone="muted", role="note")
        self._rows = QListView()
        self._rows.setModel(self._model)
        self._rows.setUniformItemSizes(True)
        show_as_rows(self._rows, "Timeline of the steps", _SpanDelegate)
        self.setLayout(column(row(self._summary, margins=(PADDING, 8, PADDING, 4)), self._rows))

        self._rows.selectionModel().selectionChanged.connect(self._announce)

    def show_timeline(self, timeline: Timeline) -> None:
        critical = [span.name for span in timeline.steps if span.is_critical]
        parts = (
            f"{duration_text(timeline.total_ms)} in all",
            f"up to {timeline.lanes} at once" if timeline.lanes > 1 else "",
            f"critical path: {' → '.join(critical)}",
        )
        self._summary.setText("  ·  ".join(filter(None, parts)) if critical else "No step ran.")
        self._model.take(timeline)

    def _announce(self) -> None:
        for index in self._rows.selectionModel().selectedRows():
            self.chosen.emit(self._model.spans[index.row()])
