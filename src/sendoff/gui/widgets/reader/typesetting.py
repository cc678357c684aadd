"""One row as Qt shapes it, so that tabs, emoji and right-to-left text are drawn and hit where they are."""

from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextOption

from sendoff.gui.look import theme
from sendoff.gui.widgets.highlighting import qt_length
from sendoff.gui.widgets.reader.colours import Tinted
from sendoff.gui.widgets.reader.rows import TAB_CELLS, Row

_CONTROL_PICTURES = 0x2400
_STAND_INS = {code: _CONTROL_PICTURES + code for code in range(32) if chr(code) != "\t"} | {
    ord("\r"): ord(" "),
    ord("\N{LINE SEPARATOR}"): ord("\N{SYMBOL FOR NEWLINE}"),
    ord("\N{PARAGRAPH SEPARATOR}"): ord("\N{SYMBOL FOR NEWLINE}"),
}


class SetRow:
    """Offsets are into the whole text, and `x` is from the left of the view."""

    def __init__(self, row: Row, font: QFont, margin: float) -> None:
        cell = QFontMetricsF(font).horizontalAdvance("0")
        self._row = row
        self._text = row.text.translate(_STAND_INS)
        self._left = margin + row.hang * cell

        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.NoWrap)
        option.setTabStopDistance(TAB_CELLS * cell)
        self._layout = QTextLayout(self._text, font)
        self._layout.setTextOption(option)
        self._layout.setCacheEnabled(True)
        self._layout.beginLayout()
        self._line = self._layout.createLine()
        self._line.setNumColumns(len(self._text) * 2)
        self._layout.endLayout()

    def x_of(self, offset: int) -> float:
        x, _ = cast("tuple[float, int]", self._line.cursorToX(self._position(offset)))
        return self._left + x

    def offset_at(self, x: float) -> int:
        units = self._text.encode("utf-16-le", "surrogatepass")[: 2 * self._line.xToCursor(x - self._left)]
        return self._row.start + len(units.decode("utf-16-le", "surrogatepass"))

    def draw(self, painter: QPainter, baseline: float, colours: Iterable[Tinted]) -> None:
        painter.setPen(theme.colour("text"))
        corner = QPointF(self._left, baseline - self._line.ascent())
        self._layout.draw(painter, corner, [self._format(tinted) for tinted in colours])

    def _format(self, tinted: Tinted) -> QTextLayout.FormatRange:
        style = QTextCharFormat()
        style.setForeground(theme.colour(tinted.tone))
        span = QTextLayout.FormatRange()
        span.start = self._position(tinted.start)
        span.length = self._position(tinted.end) - span.start
        span.format = style
        return span

    def _position(self, offset: int) -> int:
        return qt_length(self._text[: max(offset - self._row.start, 0)])
