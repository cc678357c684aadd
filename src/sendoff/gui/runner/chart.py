"""Response times over the course of a run, as bars."""

from collections.abc import Iterator
from math import floor, log10
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from sendoff.gui.look import theme
from sendoff.gui.runner.record import RunRecord
from sendoff.gui.runner.results import label_of
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import Line
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.wording import counted, duration_text
from sendoff.reports.breakdown import percentiles_of

_HEIGHT = 104
_AXIS_WIDTH = 48
_NARROWEST_SLOT = 4
_WIDEST_BAR = 28
_ROOM_ABOVE_P95 = 4
"""One outlier must not flatten every other bar, so the axis ends at this many times the 95th percentile."""


class Bar(NamedTuple):
    """One result, or several neighbours when there are too many for a bar each."""

    positions: range
    slowest: int
    first_failure: int | None

    @property
    def most_telling(self) -> int:
        return self.slowest if self.first_failure is None else self.first_failure


def axis_end(milliseconds: float) -> float:
    """The next round figure, whose half is round too."""
    magnitude = 10.0 ** floor(log10(max(milliseconds, 1)))
    return next(step * magnitude for step in (1, 2, 3, 4, 6, 8, 10) if step * magnitude >= milliseconds)


class LatencyChart(QWidget):
    picked = Signal(int)
    """Carries a result's position in the run."""

    def __init__(self, record: RunRecord) -> None:
        super().__init__()
        self._record = record
        self._times: list[float] = []
        self._has_failed = bytearray()
        self._marked: int | None = None
        self.setAccessibleName("Response times")
        self.setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def catch_up(self) -> None:
        for result in self._record.results[len(self._times) :]:
            self._times.append(result.duration_ms if result.status else 0)
            self._has_failed.append(result.outcome in BAD_OUTCOMES)
        self.update()

    def mark(self, position: int) -> None:
        self._marked = position
        self.update()

    def bars(self) -> Iterator[tuple[Bar, QRectF]]:
        """Each with its slot. Room is left for what is still to come, so that bars stay where they are."""
        plot, done = self._plot, len(self._times)
        expected = max(done, self._record.planned if self._record.is_going else 0, 1)
        slots = max(1, min(expected, int(plot.width()) // _NARROWEST_SLOT))
        width = plot.width() / slots
        for slot in range(slots):
            start, end = slot * expected // slots, min((slot + 1) * expected // slots, done)
            if start >= end:
                return
            slowest = self._times.index(max(self._times[start:end]), start)
            failure = self._has_failed.find(True, start, end)
            bar = Bar(range(start, end), slowest, failure if failure >= 0 else None)
            yield bar, QRectF(plot.left() + slot * width, plot.top(), width, plot.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        times = self._record.response_times
        figures = percentiles_of(times) if times else None
        top = axis_end(min(figures.max_ms, figures.p95_ms * _ROOM_ABOVE_P95) if figures else 100)
        with QPainter(self) as painter:
            self._paint_axis(painter, top)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for bar, slot in self.bars():
                self._paint_bar(painter, bar, slot, top)
            if figures:
                painter.setPen(QPen(theme.colour("muted"), 1, Qt.PenStyle.DashLine))
                self._paint_level(painter, figures.p50_ms / top)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if bar := self._bar_at(event.position().x()):
            self.picked.emit(bar.most_telling)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (bar := self._bar_at(event.x())):
            QToolTip.showText(event.globalPos(), plain_tooltip(self._describe(bar)), self)
            return True
        return super().event(event)

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_AXIS_WIDTH + 8, 8, 0, -12)

    def _bar_at(self, x: float) -> Bar | None:
        return next((bar for bar, slot in self.bars() if slot.left() <= x < slot.right()), None)

    def _describe(self, bar: Bar) -> str:
        result, count = self._record.results[bar.most_telling], len(bar.positions)
        answer = f"{result.status} in {duration_text(result.duration_ms)}" if result.status else "No response"
        lines = [label_of(result, self._record), f"{answer}, {result.outcome}"]
        if count > 1:
            which = "slowest" if bar.first_failure is None else "first failure"
            lines.append(f"The {which} of {counted(count, 'request')}")
        return "\n".join(lines)

    def _paint_axis(self, painter: QPainter, top: float) -> None:
        for share in (0, 0.5, 1):
            painter.setPen(theme.colour("border" if share else "outline"))
            level, value = self._paint_level(painter, share), top * share
            label = f"{value:g} ms" if value < 1000 else f"{value / 1000:g} s"
            area = QRect(0, int(level) - 8, _AXIS_WIDTH, 16)
            Line(painter, area).text(label, "muted", theme.text_font(11), at_end=True)

    def _paint_level(self, painter: QPainter, share: float) -> float:
        plot = self._plot
        level = round(plot.bottom() - plot.height() * share) + 0.5
        painter.drawLine(QPointF(plot.left(), level), QPointF(plot.right(), level))
        return level

    def _paint_bar(self, painter: QPainter, bar: Bar, slot: QRectF, top: float) -> None:
        width = min(slot.width() * 0.75, _WIDEST_BAR)
        height = max(1, slot.height() * min(self._times[bar.slowest] / top, 1))
        area = QRectF(slot.center().x() - width / 2, slot.bottom() - height, width, height)
        if self._marked is not None and self._marked in bar.positions:
            painter.setBrush(theme.colour("selected"))
            painter.drawRoundedRect(QRectF(area.left() - 3, slot.top(), width + 6, slot.height()), 2, 2)

        painter.setBrush(theme.colour("bad" if self._has_failed[bar.slowest] else "accent_fill"))
        painter.drawRoundedRect(area, min(2, width / 4), min(2, width / 4))
        if bar.first_failure is not None:  # colour alone would not tell everyone
            painter.setBrush(theme.colour("bad"))
            painter.drawEllipse(QPointF(slot.center().x(), slot.bottom() + 7), 2, 2)
