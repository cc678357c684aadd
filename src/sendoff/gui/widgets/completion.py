"""The list that opens while typing: variables after `{{`, a language's words, or a field's usual values."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QStandardItemModel, QTextCursor
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit

from sendoff.gui.widgets.code.keystrokes import text_to
from sendoff.gui.widgets.highlighting import Variables, qt_length
from sendoff.gui.widgets.popups import Alternative, popup_item, style_popup

_BEGUN_NAME = re.compile(r'\{\{([^{}"\s]*)$')
_REST_OF_NAME = re.compile(r'[^{}"\s]*\}\}')
_WIDTH = 300
_MOST_WORDS = 100


class Words(NamedTuple):
    begun: str
    """What was typed of one, which the choice replaces."""

    choices: list[Alternative]


class Completer(QCompleter):
    def __init__(self, editor: QPlainTextEdit, variables: Variables) -> None:
        super().__init__(editor)
        self._editor = editor
        self._variables = variables
        self._words: Words | None = None
        self._model = QStandardItemModel(self)
        self._list = QListView()

        self.setModel(self._model)
        self.setWidget(editor)
        self.setPopup(self._list)
        style_popup(self._list, "Completions")
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.activated.connect(self._insert)

    @property
    def is_open(self) -> bool:
        return self._list.isVisible()

    def follow_typing(self, suggestions: Sequence[str], words: Words | None = None) -> None:
        begun, self._words = self._begun_name(), words
        usual = words.choices[:_MOST_WORDS] if words else self._suggested(suggestions)
        self._model.clear()
        for alternative in self._variables_like(begun[1]) if begun else usual:
            self._model.appendRow(popup_item(alternative))
        if not self._model.rowCount():
            self._list.hide()
            return

        place = self._editor.cursorRect().translated(self._editor.viewport().pos()).adjusted(0, 0, 0, 8)
        place.setWidth(_WIDTH)
        self.complete(place)
        self._list.setCurrentIndex(self.completionModel().index(0, 0))

    def _variables_like(self, typed: str) -> list[Alternative]:
        return [
            Alternative(variable.name, variable.name, note=variable.scope)
            for variable in self._variables.known.values()
            if variable.scope and typed.casefold() in variable.name.casefold()
        ]

    def _suggested(self, suggestions: Sequence[str]) -> list[Alternative]:
        """None once the text is one of them, or Tab would swap `Accept` for `Accept-Encoding`."""
        typed = self._editor.toPlainText().casefold() if suggestions else ""
        if not typed or typed in map(str.casefold, suggestions):
            return []
        return [Alternative(text, text) for text in suggestions if text.casefold().startswith(typed)]

    def _insert(self, chosen: str) -> None:
        cursor = self._editor.textCursor()
        if begun := self._begun_name():
            rest = _REST_OF_NAME.match(text_to(cursor, QTextCursor.MoveOperation.EndOfBlock))
            caret = cursor.position()
            cursor.setPosition(caret - qt_length(begun[1]))
            cursor.setPosition(caret + qt_length(rest[0] if rest else ""), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(chosen + "}}")
        elif self._words:
            cursor.setPosition(
                cursor.position() - qt_length(self._words.begun), QTextCursor.MoveMode.KeepAnchor
            )
            cursor.insertText(chosen)
        else:
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(chosen)
        self._editor.setTextCursor(cursor)

    def _begun_name(self) -> re.Match[str] | None:
        return _BEGUN_NAME.search(text_to(self._editor.textCursor(), QTextCursor.MoveOperation.StartOfBlock))
