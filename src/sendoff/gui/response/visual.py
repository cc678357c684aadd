"""What `pm.visualizer` rendered, shown where it can run nothing, load nothing and follow no link."""

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextEdit, QWidget

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import PADDING, column

_LONGEST_PAGE = 500_000
_IMAGE = "\N{OBJECT REPLACEMENT CHARACTER}"
_REMARK = "Text and tables only. Its scripts, images and links are off."


class _SealedDocument(QTextDocument):
    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Given nothing at all, Qt would go on to read the file itself."""
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return blank

    def show_without_images(self, html: str) -> None:
        """To lay an image out, Qt looks on the disk for a sharper copy, and does not ask the document."""
        self.setLayoutEnabled(False)
        self.setHtml(html)
        image = self.find(_IMAGE)
        while not image.isNull():
            image.removeSelectedText()
            image = self.find(_IMAGE, image)
        self.setLayoutEnabled(True)


class _Paper(QTextEdit):
    """White in either theme, since that is what a template's own colours were chosen for."""

    def __init__(self) -> None:
        super().__init__()
        self.page = _SealedDocument(self)
        self.page.setDefaultFont(theme.text_font())
        self.page.setDocumentMargin(12)
        self.setDocument(self.page)
        self.setAccessibleName("Visualisation")
        self.setProperty("role", "paper")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )

    def viewportEvent(self, event: QEvent) -> bool:
        # A `title` would become a tooltip, which is markup again and is not sealed.
        return event.type() == QEvent.Type.ToolTip or super().viewportEvent(event)


class VisualView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._paper = _Paper()
        self._remark = Label(tone="muted", role="note", wraps=True)
        self.setLayout(column(self._paper, self._remark, spacing=8, margins=PADDING, grows=self._paper))

    def show_html(self, html: str) -> None:
        self._paper.page.show_without_images(html[:_LONGEST_PAGE])
        self._remark.setText(_REMARK + (" Only its start is shown." if len(html) > _LONGEST_PAGE else ""))
