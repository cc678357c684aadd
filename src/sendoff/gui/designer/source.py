"""The draft as text, with a mark on each line that lint has found fault with."""

import codecs

from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit

from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.look import theme
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.highlighting import Variables

_BYTE_ORDER_MARK = codecs.BOM_UTF8.decode()


class SourceEditor(CodeEditor):
    def __init__(self, draft: FlowDraft) -> None:
        self._draft = draft
        self._prefix = ""
        self.variables = Variables(draft)
        language = "json" if draft.path.lower().endswith(".json") else "yaml"
        super().__init__("Text of the file", self.variables, "tests:", language)

        self.edited.connect(lambda text: draft.type_text(self._prefix + text))
        draft.reviewed.connect(self._mark)

    def show_source(self, text: str) -> None:
        self._prefix = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
        scrolled = self.verticalScrollBar().value()
        self.show_text(text.removeprefix(self._prefix))
        self.verticalScrollBar().setValue(scrolled)

    def go_to_line(self, line: int) -> None:
        self.setTextCursor(self._cursor_on(line))
        self.centerCursor()
        self.setFocus()

    def _cursor_on(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(min(line, self.blockCount()) - 1))

    def _mark(self) -> None:
        super()._mark()
        marks = []
        for finding in sorted(self._draft.review.findings, key=lambda finding: finding.level == "error"):
            if finding.line:
                marks.append(mark := QTextEdit.ExtraSelection())
                style = QTextCharFormat()
                style.setBackground(theme.colour("bad_wash" if finding.level == "error" else "warning_wash"))
                style.setProperty(QTextFormat.Property.FullWidthSelection, True)
                mark.cursor, mark.format = self._cursor_on(finding.line), style
        self.setExtraSelections([*marks, *self.extraSelections()])
