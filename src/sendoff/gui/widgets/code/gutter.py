"""Line numbers."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token

_LEFT_PADDING = 10


class Gutter(QWidget):
    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor)
        self._editor = editor
        self.faulty_line: int | None = None
        editor.updateRequest.connect(lambda: self.update())

    @property
    def needed_width(self) -> int:
        digits = max(2, len(str(self._editor.blockCount())))
        return _LEFT_PADDING + QFontMetrics(theme.data_font()).horizontalAdvance("0" * digits)

    def paintEvent(self, event: QPaintEvent) -> None:
        editor = self._editor
        block = editor.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(theme.data_font())
            while block.isValid():
                top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
                if top > self.height():
                    break
                painter.setPen(theme.colour(self._tone_of(block.blockNumber())))
                area = QRectF(0, top, self.width(), painter.fontMetrics().height())
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                block = block.next()

    def _tone_of(self, line: int) -> Token:
        if line == self.faulty_line:
            return "bad"
        is_current = self._editor.hasFocus() and line == self._editor.textCursor().blockNumber()
        return "text" if is_current else "faint"
