"""Painted bar charts: what they all share, and one for a short series."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import Line

_AXIS_WIDTH = 48
_WIDEST_BAR = 28
_ROOM_FOR_DOTS = 12
_LABEL_WIDTH, _LABEL_HEIGHT = 56, 16

Unit = Callable[[float], str]
"""How the axis writes a value."""


def axis_end(value: float) -> float:
    """The next round figure, whose half is round too."""
    magnitude = 10.0 ** floor(log10(max(value, 1)))
    return next(step * magnitude for step in (1, 2, 3, 4, 6, 8, 10) if step * magnitude >= value)


def as_time(milliseconds: float) -> str:
    return f"{milliseconds:g} ms" if milliseconds < 1000 else f"{milliseconds / 1000:g} s"


def as_count(count: float) -> str:
    if not count.is_integer():
        return ""
    return f"{count:g}" if count < 1000 else f"{count / 1000:g}k"


class BarChart(QWidget):
    """A subclass paints with these parts, and gives `describe_at`."""

    room_below = _ROOM_FOR_DOTS

    def __init__(self, name: str, height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(height)

    @property
    def plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_AXIS_WIDTH + 8, 8, 0, -self.room_below)

    def describe_at(self, x: float) -> str:
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (text := self.describe_at(event.x())):
            QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
            return True
        return super().event(event)

    def slot(self, number: int, of: int) -> QRectF:
        plot = self.plot
        width = plot.width() / of
        return QRectF(plot.left() + number * width, plot.top(), width, plot.height())

    def paint_axis(self, painter: QPainter, top: float, unit: Unit) -> None:
        """It leaves the painter ready for bars."""
        for share in (0, 0.5, 1):
            painter.setPen(theme.colour("border" if share else "outline"))
            area = QRect(0, int(self._paint_level(painter, share)) - 8, _AXIS_WIDTH, 16)
            Line(painter, area).text(unit(top * share), "muted", theme.text_font(11), at_end=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)

    def paint_median(self, painter: QPainter, share: float) -> None:
        painter.setPen(QPen(theme.colour("muted"), 1, Qt.PenStyle.DashLine))
        self._paint_level(painter, share)

    def paint_bar(self, painter: QPainter, slot: QRectF, share: float, tone: Token, margin: int = 0) -> None:
        width = min(slot.width() * 0.75, _WIDEST_BAR) + 2 * margin
        height = max(1, slot.height() * min(share, 1))
        area = QRectF(slot.center().x() - width / 2, slot.bottom() - height, width, height)
        painter.setBrush(theme.colour(tone))
        painter.drawRoundedRect(area, min(2, width / 4), min(2, width / 4))

    def paint_failure_mark(self, painter: QPainter, slot: QRectF) -> None:
        """Colour alone would not tell everyone."""
        painter.setBrush(theme.colour("bad"))
        painter.drawEllipse(QPointF(slot.center().x(), slot.bottom() + 7), 2, 2)

    def _paint_level(self, painter: QPainter, share: float) -> float:
        plot = self.plot
        level = round(plot.bottom() - plot.height() * share) + 0.5
        painter.drawLine(QPointF(plot.left(), level), QPointF(plot.right(), level))
        return level


class Column(NamedTuple):
    value: float
    failed: float | None
    """The part of `value` that failed, or None if nothing did."""

    description: str
    label: str = ""


class ColumnChart(BarChart):
    picked = Signal(int)

    room_below = _ROOM_FOR_DOTS + _LABEL_HEIGHT

    def __init__(self, name: str, height: int) -> None:
        super().__init__(name, height)
        self._columns: Sequence[Column] = ()
        self._unit: Unit = as_count
        self._median: float | None = None
        self._top = 0.0

    def show_columns(
        self, columns: Sequence[Column], unit: Unit, median: float | None = None, top: float = 0
    ) -> None:
        """`top` fixes the end of the axis, for values that have a bound."""
        self._columns, self._unit, self._median, self._top = columns, unit, median, top
        self.setAccessibleDescription("\n".join(column.description for column in columns))
        self.update()

    def describe_at(self, x: float) -> str:
        number = self._number_at(x)
        return "" if number is None else self._columns[number].description

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._number_at(event.position().x())) is not None:
            self.picked.emit(number)

    def paintEvent(self, event: QPaintEvent) -> None:
        columns = self._columns
        top = self._top or axis_end(max((column.value for column in columns), default=0) or 10)
        with QPainter(self) as painter:
            self.paint_axis(painter, top, self._unit)
            for number, column in enumerate(columns):
                slot = self.slot(number, len(columns))
                if column.value and column.value != column.failed:
                    self.paint_bar(painter, slot, column.value / top, "accent_fill")
                if column.failed is not None:
                    self.paint_bar(painter, slot, column.failed / top, "bad")
                    self.paint_failure_mark(painter, slot)
            if self._median is not None:
                self.paint_median(painter, self._median / top)
            self._paint_labels(painter)

    def _paint_labels(self, painter: QPainter) -> None:
        """As many as fit, counted from the last."""
        count = len(self._columns)
        painter.setPen(theme.colour("muted"))
        painter.setFont(theme.text_font(11))
        for number in range(count - 1, -1, -max(1, ceil(count * _LABEL_WIDTH / max(self.plot.width(), 1)))):
            label = self._columns[number].label
            width = painter.fontMetrics().horizontalAdvance(label) + 1
            left = min(self.slot(number, count).center().x() - width / 2, self.width() - width)
            painter.drawText(QRectF(left, self.height() - _LABEL_HEIGHT, width, _LABEL_HEIGHT), label)

    def _number_at(self, x: float) -> int | None:
        plot = self.plot
        number = floor((x - plot.left()) / plot.width() * len(self._columns))
        return number if 0 <= number < len(self._columns) else None
