"""Find and replace, in a bar at the top of an editor."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from sendoff.gui.widgets.controls import Button, IconButton, Label, text_field
from sendoff.gui.widgets.layouts import column, row

_MOST_MARKED = 1000


class SearchBar(QFrame):
    changed = Signal()
    """Its matches are different, or it has opened or closed."""

    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor)
        self._editor = editor
        self.matches: list[QTextCursor] = []

        self._wanted = text_field("Find in the editor", "Find")
        self._replacement = text_field("Replace with", "Replace with")
        self._count = Label(tone="muted", role="note")
        self._exact_case = IconButton("text-aa", "Match case", size=24)
        self._exact_case.setCheckable(True)
        previous = IconButton("arrow-up", "Previous match", size=24)
        following = IconButton("arrow-down", "Next match", size=24)
        close = IconButton("x", "Close the search", size=24)
        replace, replace_all = Button("Replace", kind="quiet"), Button("Replace all", kind="quiet")

        finding = row(self._wanted, self._count, self._exact_case, previous, following, close, spacing=4)
        replacing = row(self._replacement, replace, replace_all, spacing=4)
        self.setProperty("role", "search")
        self.setLayout(column(finding, replacing, spacing=4, margins=4))

        self._wanted.textChanged.connect(self._search_from_here)
        self._exact_case.toggled.connect(self._search_from_here)
        previous.clicked.connect(lambda: self._step(is_backward=True))
        following.clicked.connect(lambda: self._step())
        close.clicked.connect(self.shut)
        replace.clicked.connect(self._replace)
        replace_all.clicked.connect(self._replace_all)

    def open(self) -> None:
        selected = self._editor.textCursor().selectedText()
        self.show()
        if selected and "\N{PARAGRAPH SEPARATOR}" not in selected:
            self._wanted.setText(selected)
        self._wanted.setFocus()
        self._wanted.selectAll()
        self.count_again()

    def count_again(self) -> None:
        self.matches = self._first_matches() if self.isVisible() else []
        caret = self._editor.textCursor()
        total = f"{len(self.matches)}{'+' if len(self.matches) == _MOST_MARKED else ''}"
        if caret in self.matches:
            self._count.setText(f"{self.matches.index(caret) + 1} of {total}")
        else:
            self._count.setText(f"{total} found" if self._wanted.text() else "")
        self.changed.emit()

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # or it would cancel a send
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Gets the keys that its fields leave, and keeps them all from the editor around it."""
        if event.key() == Qt.Key.Key_Escape:
            self.shut()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._replacement.hasFocus():
                self._replace()
            else:
                self._step(is_backward=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def _find(self, start: int, *, is_backward: bool = False) -> QTextCursor:
        flags = QTextDocument.FindFlag(0)
        if is_backward:
            flags |= QTextDocument.FindFlag.FindBackward
        if self._exact_case.isChecked():
            flags |= QTextDocument.FindFlag.FindCaseSensitively
        return self._editor.document().find(self._wanted.text(), start, flags)

    def _first_matches(self) -> list[QTextCursor]:
        matches: list[QTextCursor] = []
        found = self._find(0)
        while not found.isNull() and len(matches) < _MOST_MARKED:
            matches.append(found)
            found = self._find(found.selectionEnd())
        return matches

    def _search_from_here(self) -> None:
        self._go_to_match(self._editor.textCursor().selectionStart())

    def _step(self, *, is_backward: bool = False) -> None:
        caret = self._editor.textCursor()
        self._go_to_match(
            caret.selectionStart() if is_backward else caret.selectionEnd(), is_backward=is_backward
        )

    def _go_to_match(self, start: int, *, is_backward: bool = False) -> None:
        found = self._find(start, is_backward=is_backward)
        if found.isNull():
            far_end = self._editor.document().characterCount() - 1 if is_backward else 0
            found = self._find(far_end, is_backward=is_backward)
        if not found.isNull():
            self._editor.setTextCursor(found)
        self.count_again()

    def _replace(self) -> None:
        caret = self._editor.textCursor()
        if caret.hasSelection() and self._find(caret.selectionStart()) == caret:
            self._editor.insertPlainText(self._replacement.text())
        self._step()

    def _replace_all(self) -> None:
        """One step to undo."""
        whole = self._editor.textCursor()
        whole.beginEditBlock()
        found = self._find(0)
        while not found.isNull():
            found.insertText(self._replacement.text())
            found = self._find(found.position())
        whole.endEditBlock()
        self.count_again()

    def shut(self) -> None:
        self._editor.setFocus()
        self.hide()
        self.count_again()
