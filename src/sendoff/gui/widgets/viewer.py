"""Read-only text of any length."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import is_theme_change
from sendoff.gui.widgets.highlighting import Highlighter

_PORTION = 32_000


class TextViewer(QPlainTextEdit):
    """Qt takes seconds to lay out megabytes, so it gets a portion at a time, as the reader nears the end."""

    portion_shown = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._text = ""
        self._shown = 0
        self._highlighter = Highlighter(self.document())

        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setFont(theme.data_font())
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setViewportMargins(12, 0, 0, 0)
        self.verticalScrollBar().valueChanged.connect(self._keep_ahead, Qt.ConnectionType.QueuedConnection)

    @property
    def is_whole(self) -> bool:
        return self._shown >= len(self._text)

    def show_text(self, text: str, language: str = "") -> None:
        self._text, self._shown = text, 0
        self._highlighter.language = language
        self.setPlainText(self._next_portion())
        self.portion_shown.emit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if is_theme_change(event) and self._text:
            self._highlighter.rehighlight()

    def _keep_ahead(self) -> None:
        bar = self.verticalScrollBar()
        if not self.is_whole and bar.value() >= bar.maximum() - bar.pageStep():
            end = QTextCursor(self.document())
            end.movePosition(QTextCursor.MoveOperation.End)
            end.insertText("\n" + self._next_portion())
            self.portion_shown.emit()

    def _next_portion(self) -> str:
        """Whole lines where it can. A longer line is broken, or Qt would lay all of it out each time."""
        portion = self._text[self._shown : self._shown + _PORTION]
        is_last = self._shown + _PORTION >= len(self._text)
        line_end = -1 if is_last else portion.rfind("\n")
        if line_end < _PORTION // 2:
            self._shown += len(portion)
            return portion
        self._shown += line_end + 1
        return portion[:line_end]
