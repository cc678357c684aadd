"""HTML from a server or from `pm.visualizer`, where it can run nothing, load nothing and follow no link."""

import re

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument, QTextFrame
from PySide6.QtWidgets import QTextEdit, QWidget

from sendoff.gui.look import theme
from sendoff.gui.response.footnote import Footnote
from sendoff.gui.widgets.layouts import column
from sendoff.model.results import Exchange

LONGEST_SOURCE = 1_000_000

_MOST_TAGS = 1200
_MOST_TEXT = 100_000
_DEEPEST_TABLE = 2
_TABLE_TAG = re.compile(r"<\s*(/?)\s*t(?:able|head|body|foot|[rhd])\b", re.IGNORECASE)
_UNSEEN = re.compile(
    r"<(script|svg|template)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL | re.IGNORECASE
)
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
        if _has_frames_below(self.rootFrame(), _DEEPEST_TABLE):
            self.setHtml(_TABLE_TAG.sub(r"<\1div", html))
        image = self.find(_IMAGE)
        while not image.isNull():
            image.removeSelectedText()
            image = self.find(_IMAGE, image)
        self.setLayoutEnabled(True)


def _has_frames_below(frame: QTextFrame, depth: int) -> bool:
    """Each table inside another multiplies the time that Qt takes to lay them out."""
    return any(depth == 0 or _has_frames_below(inner, depth - 1) for inner in frame.childFrames())


class _Paper(QTextEdit):
    """White in either theme, since that is what a template's own colours were chosen for."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.page = _SealedDocument(self)
        self.page.setDefaultFont(theme.text_font())
        self.page.setDocumentMargin(12)
        self.setDocument(self.page)
        self.setAccessibleName(name)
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
    def __init__(self, name: str) -> None:
        super().__init__()
        self._paper = _Paper(name)
        self._footnote = Footnote(_REMARK)
        paper = column(self._paper, margins=(12, 8, 12, 8))
        self.setLayout(column(paper, self._footnote, grows=paper))
        self.setFocusProxy(self._paper)

    def show_exchange(self, exchange: Exchange) -> None:
        self.show_html(exchange.visualization.html if exchange.visualization else "")

    def show_html(self, html: str) -> None:
        """Qt reads and lays out a page in one go, so it gets no more than it can manage in a moment."""
        seen = _UNSEEN.sub("", html[:LONGEST_SOURCE])
        start = "<".join(seen[:_MOST_TEXT].split("<")[: _MOST_TAGS + 1])
        self._paper.page.show_without_images(start)
        is_cut = len(start) < len(seen) or len(html) >= LONGEST_SOURCE
        self._footnote.say(_REMARK + (" Only its start is shown." if is_cut else ""))
