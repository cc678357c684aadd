"""The one editor behind every field that takes `{{variables}}`."""

from collections.abc import Callable, Sequence
from functools import cached_property

from PySide6.QtCore import QEvent, QKeyCombination, QMimeData, QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QSizePolicy, QToolTip

from sendoff.gui.look import theme
from sendoff.gui.widgets.code.keystrokes import text_to
from sendoff.gui.widgets.completion import Completer, Words
from sendoff.gui.widgets.controls import is_theme_change, plain_tooltip, without_mnemonic
from sendoff.gui.widgets.highlighting import Highlighter, Variables, qt_length
from sendoff.model.templates import PLACEHOLDER, is_variable_name, name_in, placeholder_for
from sendoff.operations.areas.variables import VariableInfo

_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_ASKS_FOR_WORDS = QKeyCombination(Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_Space)
_ENDS_OF_THE_TEXT = (QTextCursor.MoveOperation.Start, QTextCursor.MoveOperation.End)
_COMPLETER_KEYS = (*_ENTER_KEYS, Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Escape)
_LONGEST_HOVER = 400


class Editor(QPlainTextEdit):
    edited = Signal(str)
    """The person changed the text. `show_text` does not count."""

    def __init__(self, name: str, variables: Variables, example: str, role: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(example)
        self.setProperty("role", role)
        self.setFont(theme.data_font())
        self.setTabChangesFocus(True)

        self.suggest: Callable[[], Sequence[str]] = tuple
        """Gives the usual values of the whole field, to complete."""

        self.complete_word: Callable[[str, str], Words] | None = None
        """Gives what may be typed between the text before the caret and the text after it."""

        self._variables = variables
        self._highlighter = Highlighter(self.document(), variables)
        self._line_ending = "\n"
        self._last_text = ""
        self._is_loading = False
        self.textChanged.connect(self._announce)

    @property
    def text(self) -> str:
        # toPlainText() would turn a no-break space into a space.
        return self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", self._line_ending)

    @property
    def is_completing(self) -> bool:
        return self._completer.is_open

    def show_text(self, text: str) -> None:
        if text != self.text:
            self._line_ending = "\r\n" if "\r\n" in text else "\n"
            self._is_loading = True
            self.setPlainText(text)
            self._is_loading = False

    def description_at(self, position: QPoint) -> str:
        """The scope and value of the variable under the pointer, if there is one."""
        variable = self._variable_at(self.cursorForPosition(position))
        if variable is None:
            return ""
        source = variable.scope if variable.is_resolved else "not resolved"
        advice = "\nRight-click it to give it a value." if self._can_set(variable) else ""
        return f"{variable.name} · {source}\n{variable.value[:_LONGEST_HOVER]}{advice}"

    def add_to_menu(self, menu: QMenu) -> None:
        """Add what this kind of editor can do to its context menu."""

    def press_enter(self) -> None:
        raise NotImplementedError

    def focusNextPrevChild(self, is_forward: bool) -> bool:
        """While a list of completions is open, Tab takes one."""
        return not self.is_completing and super().focusNextPrevChild(is_forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_completing and event.key() in _COMPLETER_KEYS:
            event.ignore()  # which hands it to the completer
        elif event.key() in _ENTER_KEYS:
            self.press_enter()
        elif self.complete_word and event.keyCombination() == _ASKS_FOR_WORDS:
            self._completer.follow_typing((), self._words())
        else:
            super().keyPressEvent(event)
            if event.text() or self.is_completing:
                words = self._words()
                is_begun = words and words.begun and [it.key for it in words.choices] != [words.begun]
                self._completer.follow_typing(self.suggest(), words if is_begun else None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        is_by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        variable = self._variable_at(
            self.cursorForPosition(event.pos()) if is_by_mouse else self.textCursor()
        )
        if variable and self._can_set(variable):
            title = without_mnemonic(f"Give {placeholder_for(variable.name)} a value…")
            menu.addAction(title, lambda: self._variables.value_wanted.emit(variable.name))
        if variable and self._variables.can_be_renamed and is_variable_name(variable.name):
            title = without_mnemonic(f"Rename {placeholder_for(variable.name)} everywhere…")
            menu.addAction(title, lambda: self._variables.rename_wanted.emit(variable.name))
        self.add_to_menu(menu)
        menu.popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tooltip(self.description_at(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if is_theme_change(event):
            self._highlighter.follow_theme()

    def _words(self) -> Words | None:
        if self.complete_word is None:
            return None
        before, after = (text_to(self.textCursor(), end) for end in _ENDS_OF_THE_TEXT)
        return self.complete_word(before.replace("\u2029", "\n"), after.replace("\u2029", "\n"))

    @cached_property
    def _completer(self) -> Completer:
        return Completer(self, self._variables)

    def _variable_at(self, cursor: QTextCursor) -> VariableInfo | None:
        line = cursor.block().text()
        for match in PLACEHOLDER.finditer(line):
            if 0 < cursor.positionInBlock() - qt_length(line[: match.start()]) < qt_length(match[0]):
                return self._variables.known.get(name_in(match[0]))
        return None

    def _can_set(self, variable: VariableInfo) -> bool:
        return self._variables.can_be_set and not variable.is_resolved and is_variable_name(variable.name)

    def _announce(self) -> None:
        # Qt also reports new colours as a change of text.
        previous, self._last_text = self._last_text, self.text
        if previous != self._last_text and not self._is_loading:
            self.edited.emit(self._last_text)


class LineEditor(Editor):
    """One line high. It grows for a value that has line breaks, so that none is hidden."""

    submitted = Signal()
    focus_changed = Signal(bool)

    _HEIGHT = 32
    _MOST_LINES = 6

    def __init__(self, name: str, variables: Variables, example: str = "", role: str = "field") -> None:
        super().__init__(name, variables, example, role)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

        self._line_height = QFontMetrics(theme.data_font()).height()
        self.document().setDocumentMargin(1)
        border = 0 if role == "bare" else 1
        self.setViewportMargins(6, (self._HEIGHT - self._line_height) // 2 - 1 - border, 6, 0)
        self.blockCountChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        more_lines = min(self.blockCount(), self._MOST_LINES) - 1
        return QSize(80, self._HEIGHT + more_lines * self._line_height)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.sizeHint().height())

    def press_enter(self) -> None:
        self.submitted.emit()

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(source.text().strip("\r\n"))  # a copied line often brings its line break along

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.selectAll()
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.moveCursor(QTextCursor.MoveOperation.Start)
        self.focus_changed.emit(False)
