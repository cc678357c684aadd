"""The Phosphor icons, from the font that qtawesome ships.

qtawesome itself is not imported: it builds every class of Qt and loads twelve fonts, a fifth of a start.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QRawFont

_EM = 256
_SHARE_OF_BOX = 0.875


def _shipped(pattern: str) -> Path:
    package = find_spec("qtawesome")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("qtawesome")
    return max((Path(package.origin).parent / "fonts").glob(pattern))


@cache
def _font() -> tuple[QRawFont, dict[str, str]]:
    codes = json.loads(_shipped("phosphor-charmap*.json").read_bytes())
    return QRawFont(str(_shipped("phosphor*.ttf")), _EM, QFont.HintingPreference.PreferNoHinting), codes


@cache
def _outline(name: str) -> QPainterPath:
    """Centred on the origin."""
    font, codes = _font()
    (glyph,) = font.glyphIndexesForString(chr(int(codes[name], 16)))
    return font.pathForGlyph(glyph).translated(-_EM / 2, (font.ascent() - font.descent()) / 2)


class _Engine(QIconEngine):
    def __init__(self, name: str, enabled: str, disabled: str) -> None:
        super().__init__()
        self._outline = _outline(name)
        self._enabled, self._disabled = QColor(enabled), QColor(disabled)

    def paint(self, painter: QPainter, area: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        scale = round(min(area.width(), area.height()) * _SHARE_OF_BOX) / _EM
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(area.toRectF().center())
        painter.scale(scale, scale)
        painter.fillPath(self._outline, self._disabled if mode == QIcon.Mode.Disabled else self._enabled)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture


@cache
def phosphor(name: str, enabled: str, disabled: str) -> QIcon:
    return QIcon(_Engine(name, enabled, disabled))
