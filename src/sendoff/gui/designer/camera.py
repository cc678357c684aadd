"""Which part of the diagram is in view, and how large."""

from PySide6.QtCore import QObject, QPoint, QPointF, QRectF, QSizeF, Signal
from PySide6.QtWidgets import QWidget

_LEAST_ZOOM, _MOST_ZOOM = 0.1, 2.0
_MARGIN = 40
_UNDER_TOOLS = 60


class Camera(QObject):
    moved = Signal()

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self.zoom = 1.0
        self.origin = QPointF(_MARGIN, 2 * _MARGIN)
        """Where on the canvas the diagram's origin is."""

        self.is_steered = False
        """Whether the person has chosen what to look at. Until then, it is as much as fits."""

        self._canvas = canvas

    @property
    def in_view(self) -> QRectF:
        return QRectF(self.to_diagram(QPointF()), self._canvas.size().toSizeF() / self.zoom)

    def to_diagram(self, point: QPoint | QPointF) -> QPointF:
        return (QPointF(point) - self.origin) / self.zoom

    def to_canvas(self, point: QPointF) -> QPoint:
        return (point * self.zoom + self.origin).toPoint()

    def pan(self, by: QPointF) -> None:
        self.origin += by
        self.is_steered = True
        self.moved.emit()

    def zoom_by(self, factor: float, anchor: QPointF | None = None) -> None:
        """What is at `anchor`, or else in the middle, stays there."""
        anchor = QRectF(self._canvas.rect()).center() if anchor is None else anchor
        held = self.to_diagram(anchor)
        self.zoom = min(max(self.zoom * factor, _LEAST_ZOOM), _MOST_ZOOM)
        self.origin = anchor - held * self.zoom
        self.is_steered = True
        self.moved.emit()

    def fit(self, area: QRectF, least_zoom: float = _LEAST_ZOOM) -> None:
        """It makes nothing larger than life. Of what is still too large, it shows the start."""
        if area.isEmpty():
            return
        room = QRectF(self._canvas.rect()).adjusted(_MARGIN, _UNDER_TOOLS, -_MARGIN, -_UNDER_TOOLS)
        self.zoom = max(min(room.width() / area.width(), room.height() / area.height(), 1), least_zoom)
        spare = (room.size() - area.size() * self.zoom).expandedTo(QSizeF(0, 0)) / 2
        self.origin = room.topLeft() + QPointF(spare.width(), spare.height()) - area.topLeft() * self.zoom
        self.moved.emit()

    def reveal(self, area: QRectF) -> None:
        """Pan no further than it takes."""
        side, end = _MARGIN / self.zoom, _UNDER_TOOLS / self.zoom
        view = self.in_view.adjusted(side, end, -side, -end)
        across = max(view.left() - area.left(), min(view.right() - area.right(), 0))
        down = max(view.top() - area.top(), min(view.bottom() - area.bottom(), 0))
        if across or down:
            self.origin += QPointF(across, down) * self.zoom
            self.moved.emit()
