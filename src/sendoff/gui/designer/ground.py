"""The dotted ground of the canvas, and the mark on it where something would be dropped."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QBrush, QPainter, QPen, QPixmap, QTransform

from sendoff.gui.designer.camera import Camera
from sendoff.gui.designer.cards import wash
from sendoff.gui.designer.diagram import Diagram, Port, card_at
from sendoff.gui.designer.editing import GRID
from sendoff.gui.designer.layout import Position
from sendoff.gui.look import theme
from sendoff.gui.widgets.rows import Line

DOT_SPACING = 3 * GRID

_CLOSEST_DOTS = 12


def paint_ground(painter: QPainter, area: QRect, camera: Camera) -> None:
    spacing = round(DOT_SPACING * camera.zoom)
    if spacing < _CLOSEST_DOTS:
        painter.fillRect(area, theme.colour("panel"))
        return

    tile = QPixmap(spacing, spacing)
    tile.fill(theme.colour("panel"))
    with QPainter(tile) as dotting:
        dotting.fillRect(0, 0, 2, 2, wash("outline", 0.6))
    dots = QBrush(tile)
    dots.setTransform(QTransform.fromTranslate(*camera.origin.toPoint().toTuple()))
    painter.fillRect(area, dots)


def paint_landing(
    painter: QPainter, diagram: Diagram, label: str, after: Port | None, at: Position | None
) -> None:
    area = diagram.cards[after.key] if after else card_at(at or (0, 0))
    painter.setPen(QPen(theme.colour("accent"), 1.5, Qt.PenStyle.DashLine))
    painter.setBrush(theme.colour("highlight"))
    painter.drawRoundedRect(area, 8, 8)
    text = f"Add after {diagram.graph.nodes[after.key].name}" if after else label
    Line(painter, area.toRect().adjusted(16, 0, -16, 0)).text(text)
