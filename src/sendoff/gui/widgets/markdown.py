"""Rendered Markdown. It shows no raw HTML, loads nothing, and opens a web link only on a click."""

from collections.abc import Iterator
from itertools import product

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QHelpEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QToolTip

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import is_theme_change, plain_tooltip
from sendoff.model.wording import cut_after

_FEATURES = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_HEADING_SIZES = {1: 20, 2: 16, 3: 14}
_LONGEST = 200_000


def markdown_page(source: str) -> QTextDocument:
    """Its images are taken out before it is laid out, which would load them."""
    page = QTextDocument()
    page.setUndoRedoEnabled(False)
    page.setDefaultFont(theme.text_font())
    page.setMarkdown(cut_after(source, _LONGEST), _FEATURES)
    whole = QTextCursor(page)
    whole.beginEditBlock()
    _dress(page)
    whole.endEditBlock()
    return page


class MarkdownView(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._source = ""
        self._page: QTextDocument | None = None
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.anchorClicked.connect(_open_in_browser)

    def show_markdown(self, source: str) -> None:
        self._source = source
        page = markdown_page(source)
        page.setParent(self)
        self.setDocument(page)
        if self._page:
            self._page.deleteLater()
        self._page = page

    def viewportEvent(self, event: QEvent) -> bool:
        # A link's title would become a tooltip, which Qt reads as markup. Its address is of more use.
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tooltip(self.anchorAt(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if is_theme_change(event) and self._source:
            self.show_markdown(self._source)


def _open_in_browser(url: QUrl) -> None:
    if url.scheme() in ("http", "https"):
        QDesktopServices.openUrl(url)


def _dress(page: QTextDocument) -> None:
    page.setDocumentMargin(0)
    page.setIndentWidth(24)
    block = page.begin()
    while block.isValid():
        _dress_block(block)
        for cursor, style in reversed(list(_fragments_of(block))):
            _dress_fragment(cursor, style, block)
        block = block.next()

    for table in page.findChildren(QTextTable):
        _dress_table(table)


def _dress_table(table: QTextTable) -> None:
    style = table.format()
    style.setBorder(0)
    style.setBorderCollapse(True)
    style.setCellSpacing(0)
    style.setCellPadding(6)
    style.setTopMargin(8)
    style.setBottomMargin(16)
    table.setFormat(style)

    for row, column in product(range(table.rows()), range(table.columns())):
        cell = table.cellAt(row, column)
        outline = cell.format().toTableCellFormat()
        outline.setBorder(1)
        outline.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        outline.setBorderBrush(theme.colour("outline"))
        if not row:
            outline.setBackground(theme.colour("panel"))
        cell.setFormat(outline)


def _fragments_of(block: QTextBlock) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
    """Those that need dressing."""
    is_special = _is_code(block) or block.blockFormat().headingLevel() or _is_quoted(block)
    for span in block.textFormats():
        style = span.format
        if not (is_special or style.isImageFormat() or style.isAnchor() or style.fontFixedPitch()):
            continue
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + span.start)
        cursor.setPosition(block.position() + span.start + span.length, QTextCursor.MoveMode.KeepAnchor)
        yield cursor, QTextCharFormat(style)


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _is_quoted(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockQuoteLevel)


def _dress_block(block: QTextBlock) -> None:
    cursor, style = QTextCursor(block), block.blockFormat()
    if _is_code(block):
        style.setBackground(theme.colour("hover"))
        style.setNonBreakableLines(False)
        style.setTextIndent(8)
        style.setBottomMargin(0 if _is_code(block.next()) else 12)
    elif not cursor.currentTable():
        style.setLeftMargin(min(style.leftMargin(), 16))  # of a quotation
        style.setTopMargin(16 if style.headingLevel() and block.blockNumber() else 0)
        style.setBottomMargin(4 if block.textList() and block.next().textList() else 10)
    cursor.setBlockFormat(style)


def _dress_fragment(cursor: QTextCursor, style: QTextCharFormat, block: QTextBlock) -> None:
    if style.isImageFormat():
        plain = QTextCharFormat()
        plain.setForeground(theme.colour("muted"))
        cursor.insertText(f"[{style.stringProperty(QTextFormat.Property.ImageAltText) or 'image'}]", plain)
        return

    if level := block.blockFormat().headingLevel():
        style.clearProperty(QTextFormat.Property.FontSizeAdjustment)
        style.setProperty(QTextFormat.Property.FontPixelSize, _HEADING_SIZES.get(level, 13))
    elif _is_code(block) or style.fontFixedPitch():
        style.clearProperty(QTextFormat.Property.FontPointSize)
        style.setFont(theme.data_font())
        style.setBackground(theme.colour("hover"))
    if style.isAnchor():
        style.setForeground(theme.colour("accent"))
    elif _is_quoted(block):
        style.setForeground(theme.colour("muted"))
    cursor.setCharFormat(style)
