"""Cards as pictures. Painting one takes some sixty calls into Qt, each of which waits for a busy engine."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColorConstants, QPainter, QPixmap, QPixmapCache

from sendoff.gui.designer.cards import Card
from sendoff.gui.designer.layout import CARD_HEIGHT, CARD_WIDTH
from sendoff.gui.look import theme

OVERHANG = 48
"""How far a card's marks and labels reach beyond its sides."""

_ABOVE_AND_BELOW = 12


class CardPictures:
    """For one paint event. Meanwhile, the painter is neither moved nor scaled."""

    def __init__(self, painter: QPainter) -> None:
        self._painter = painter
        self._transform = painter.worldTransform()
        self._pixel_ratio = painter.device().devicePixelRatioF()
        self._scale = self._transform.m11() * self._pixel_ratio
        self._style = f"{self._scale} {self._pixel_ratio} {theme.colour('text').name()}"
        self._found: dict[Card, QPixmap] = {}

    def __enter__(self) -> "CardPictures":
        self._painter.setWorldMatrixEnabled(False)
        return self

    def __exit__(self, *error: object) -> None:
        self._painter.setWorldMatrixEnabled(True)

    def paint(self, card: Card, place: tuple[int, int], draw: Callable[[QPainter], None]) -> None:
        """`draw` paints it from its corner, and is called only if there is no picture of such a card yet."""
        if card not in self._found:
            self._found[card] = self._picture(card, draw)
        corner = QPointF(place[0] - OVERHANG, place[1] - _ABOVE_AND_BELOW)
        self._painter.drawPixmap(self._transform.map(corner), self._found[card])

    def _picture(self, card: Card, draw: Callable[[QPainter], None]) -> QPixmap:
        key, picture = f"card {self._style} {card}", QPixmap()
        if QPixmapCache.find(key, picture):
            return picture

        width, height = CARD_WIDTH + 2 * OVERHANG, CARD_HEIGHT + 2 * _ABOVE_AND_BELOW
        picture = QPixmap(ceil(width * self._scale), ceil(height * self._scale))
        picture.setDevicePixelRatio(self._pixel_ratio)
        picture.fill(QColorConstants.Transparent)
        with QPainter(picture) as painter:
            painter.setRenderHints(self._painter.renderHints())
            painter.scale(self._transform.m11(), self._transform.m22())
            painter.translate(OVERHANG, _ABOVE_AND_BELOW)
            draw(painter)
        QPixmapCache.insert(key, picture)
        return picture
