"""A page of code."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QMenu, QTextEdit

from sendoff.gui.actions import Actions, Command
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.code import keystrokes
from sendoff.gui.widgets.code.brackets import pair_at
from sendoff.gui.widgets.code.formatting import FORMATTERS, Fault, MalformedError, json_fault
from sendoff.gui.widgets.code.gutter import Gutter
from sendoff.gui.widgets.code.search import SearchBar
from sendoff.gui.widgets.controls import is_theme_change
from sendoff.gui.widgets.editors import Editor
from sendoff.gui.widgets.highlighting import Variables, qt_length

_TYPING_PAUSE_MS = 300
_LONGEST_CHECKED = 1_000_000
_TAB_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_MODIFIER_KEYS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta)


class CodeEditor(Editor):
    """Tab indents once the person has clicked or typed here. Before that, and after Esc, it moves on."""

    fault_changed = Signal(str)
    """Carries what is wrong with the text, or nothing."""

    def __init__(self, name: str, variables: Variables, example: str = "", language: str = "") -> None:
        super().__init__(name, variables, example, "code")
        self.find_fault: Callable[[str], Fault | None] | None = json_fault if language == "json" else None
        self._language = language
        self._tab_indents = False
        self._fault: Fault | None = None
        self._search: SearchBar | None = None
        self._gutter = Gutter(self)
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)

        self.document().setDocumentMargin(8)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance(" " * 4))
        self.setAccessibleDescription("Tab indents. Press Esc and then Tab to move on.")
        self._highlighter.language = language

        handlers = {Command.FIND: self.open_search}
        if language in FORMATTERS:
            handlers[Command.FORMAT] = self.format
        if language in keystrokes.COMMENT_MARKS:
            handlers[Command.TOGGLE_COMMENT] = self._toggle_comment
        Actions(self).bind(handlers, within=self)

        self.blockCountChanged.connect(self._make_room)
        self.cursorPositionChanged.connect(self._mark)
        self.edited.connect(lambda: self._typing_pause.start())
        self._typing_pause.timeout.connect(self.review)
        self._make_room()

    def show_text(self, text: str) -> None:
        super().show_text(text)
        self.review()

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()  # so that editors share room by their layout's stretch alone

    def open_search(self) -> None:
        if self._search is None:
            self._search = SearchBar(self)
            self._search.changed.connect(self._make_room)
            self._search.changed.connect(self._mark)
        self._search.open()

    def format(self) -> None:
        text = self._plain_text
        try:
            formatted = FORMATTERS[self._language](text)
        except MalformedError as error:
            self._show_fault(error.fault)
            self.setTextCursor(self._cursor_at(self._place_of(error.fault)))
            return

        if formatted != text:
            self.selectAll()
            self.insertPlainText(formatted)  # which, unlike setting the text, can be undone
            self.moveCursor(QTextCursor.MoveOperation.Start)

    def press_enter(self) -> None:
        self._apply(keystrokes.break_line)

    def add_to_menu(self, menu: QMenu) -> None:
        menu.addActions(self.actions())

    def event(self, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease and self.hasFocus()
        if is_key and not self.is_completing and self._takes(cast(QKeyEvent, event)):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.textCursor().hasSelection():
            keystrokes.align_closer(self.textCursor(), event.text())
        super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._tab_indents = True

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._tab_indents = False
        self._mark()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if is_theme_change(event) and self.extraSelections():
            self._mark()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    @property
    def _plain_text(self) -> str:
        """With one character to a line break, as Qt counts positions."""
        return self.text.replace("\r\n", "\n")

    def _takes(self, key: QKeyEvent) -> bool:
        """Tab and Esc, which Qt would give to the window. A key comes first as an offer, then as a press."""
        is_press, modifiers = key.type() == QEvent.Type.KeyPress, key.modifiers()
        if key.key() in _TAB_KEYS and not modifiers & Qt.KeyboardModifier.ControlModifier:
            if self._tab_indents and is_press:
                is_backward = modifiers & Qt.KeyboardModifier.ShiftModifier
                self._apply(keystrokes.unindent if is_backward else keystrokes.indent)
            return self._tab_indents

        if key.key() not in _MODIFIER_KEYS:
            self._tab_indents = key.key() != Qt.Key.Key_Escape
        if key.key() == Qt.Key.Key_Escape and self._search and self._search.isVisible():
            if is_press:
                self._search.shut()
            return True
        return False

    def _apply(self, change: Callable[[QTextCursor], None]) -> None:
        cursor = self.textCursor()
        change(cursor)
        self.setTextCursor(cursor)

    def _toggle_comment(self) -> None:
        self._apply(lambda cursor: keystrokes.toggle_comment(cursor, self._language))

    def _make_room(self) -> None:
        area, top = self.contentsRect(), 0
        if self._search and not self._search.isHidden():
            top = self._search.sizeHint().height()
            self._search.setGeometry(area.left(), area.top(), self.viewport().geometry().right(), top)
        width = self._gutter.needed_width
        self._gutter.setGeometry(area.left(), area.top() + top, width, area.height() - top)
        if (self.viewportMargins().left(), self.viewportMargins().top()) != (width, top):
            self.setViewportMargins(width, top, 0, 0)

    def review(self) -> None:
        is_short = self.document().characterCount() <= _LONGEST_CHECKED
        self._show_fault(self.find_fault(self._plain_text) if self.find_fault and is_short else None)
        if self._search:
            self._search.count_again()

    def _show_fault(self, fault: Fault | None) -> None:
        self._fault = fault
        self._gutter.faulty_line = self._cursor_at(self._place_of(fault)).blockNumber() if fault else None
        self._gutter.update()
        self._mark()
        self.fault_changed.emit(fault.message if fault else "")

    def _place_of(self, fault: Fault) -> int:
        """A text that ends too soon is marked at its last character."""
        text = self._plain_text.rstrip()
        return qt_length(text[: min(fault.position, len(text) - 1)])

    def _mark(self) -> None:
        marks = [_marked(match, "warning_wash") for match in (self._search.matches if self._search else ())]
        if self.hasFocus():
            pair = pair_at(self.textCursor(), self._language)
            marks += [_marked(self._cursor_at(place, length=1), "highlight") for place in pair]
        if self._fault and not self._typing_pause.isActive():
            marks.append(_marked(self._cursor_at(self._place_of(self._fault), length=1), "bad_wash"))
        self.setExtraSelections(marks)

    def _cursor_at(self, position: int, length: int = 0) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        cursor.movePosition(QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor, length)
        return cursor


def _marked(cursor: QTextCursor, tone: Token) -> QTextEdit.ExtraSelection:
    style = QTextCharFormat()
    style.setBackground(theme.colour(tone))
    if tone == "bad_wash":
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(theme.colour("bad"))
    mark = QTextEdit.ExtraSelection()
    mark.cursor, mark.format = cursor, style
    return mark
