"""Lines over the course of a load test."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.chart import BarChart, Unit, axis_end
from sendoff.gui.widgets.rows import Line
from sendoff.model.load.results import LoadFigures, Moment
from sendoff.model.load.shape import seconds_text

_HEIGHT = 164
_KEY_WIDTH, _DASH_WIDTH = 64, 16
_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)


class Curve(NamedTuple):
    name: str
    tone: Token
    read: Callable[[Moment], float | None]


class TimeChart(BarChart):
    """Each curve has a pattern of its own, so that colour is not all that tells them apart."""

    room_below = 24

    def __init__(self, name: str, unit: Unit, *curves: Curve) -> None:
        super().__init__(name, _HEIGHT)
        self._unit = unit
        self._curves = curves
        self._moments: Sequence[Moment] = ()
        self._seconds, self._warm_up = 1.0, 0.0

    def show_figures(self, figures: LoadFigures, *, is_going: bool) -> None:
        """While it is going, room is left for what is to come."""
        self._moments = moments = figures.series or ()
        reached = moments[-1].at if moments else 0
        self._seconds = max(reached, figures.shape.seconds if is_going else 0) or 1
        self._warm_up = min(figures.shape.warm_up, self._seconds)
        self.setAccessibleDescription(moments[-1].summary if moments else "")
        self.update()

    def describe_at(self, x: float) -> str:
        time = (x - self.plot.left()) / self.plot.width() * self._seconds
        moment = next((it for it in self._moments if it.at - it.seconds <= time <= it.at), None)
        return f"At {moment.at:.0f} s: {moment.summary}" if moment else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        values = (curve.read(moment) or 0 for curve in self._curves for moment in self._moments)
        top, plot = axis_end(max(values, default=0) or 10), self.plot
        with QPainter(self) as painter:
            warming = plot.adjusted(0, 0, -plot.width() * (1 - self._warm_up / self._seconds), 0)
            painter.fillRect(warming, theme.colour("selected"))
            self.paint_axis(painter, top, self._unit)
            for number, (curve, style) in enumerate(zip(self._curves, _STYLES, strict=False)):
                pen = QPen(theme.colour(curve.tone), 1.5, style)
                painter.setPen(pen)
                painter.drawPolyline(self._points(curve, top))
                if len(self._curves) > 1:
                    self._paint_key(painter, number, curve.name)

            below = QRect(0, self.height() - 18, self.width(), 16)
            end = seconds_text(round(self._seconds, 1))
            Line(painter, below).text(end, "muted", theme.text_font(11), at_end=True)

    def _points(self, curve: Curve, top: float) -> list[QPointF]:
        """Each value is level across its stretch of time."""
        plot = self.plot
        return [
            QPointF(
                plot.left() + plot.width() * time / self._seconds, plot.bottom() - plot.height() * it / top
            )
            for moment in self._moments
            if (it := curve.read(moment)) is not None
            for time in (moment.at - moment.seconds, moment.at)
        ]

    def _paint_key(self, painter: QPainter, number: int, name: str) -> None:
        left, level = int(self.plot.left()) + number * _KEY_WIDTH, self.height() - 10
        painter.drawLine(left, level, left + _DASH_WIDTH, level)
        area = QRect(left + _DASH_WIDTH + 4, level - 8, _KEY_WIDTH - _DASH_WIDTH - 4, 16)
        Line(painter, area).text(name, "muted", theme.text_font(11))
