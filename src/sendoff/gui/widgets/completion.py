"""The list of variables that `{{` opens."""

import re

from PySide6.QtGui import QStandardItemModel, QTextCursor
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit

from sendoff.gui.widgets.highlighting import Variables, qt_length
from sendoff.gui.widgets.popups import Alternative, popup_item, style_popup

_BEGUN_NAME = re.compile(r'\{\{([^{}"\s]*)$')
_REST_OF_NAME = re.compile(r'[^{}"\s]*\}\}')
_WIDTH = 300


class VariableCompleter(QCompleter):
    def __init__(self, editor: QPlainTextEdit, variables: Variables) -> None:
        super().__init__(editor)
        self._editor = editor
        self._variables = variables
        self._model = QStandardItemModel(self)
        self._list = QListView()

        self.setModel(self._model)
        self.setWidget(editor)
        self.setPopup(self._list)
        style_popup(self._list, "Variables")
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.activated.connect(self._insert)

    @property
    def is_open(self) -> bool:
        return self._list.isVisible()

    def follow_typing(self) -> None:
        begun = _BEGUN_NAME.search(self._text_to(QTextCursor.MoveOperation.StartOfBlock))
        self._model.clear()
        for alternative in self._alternatives(begun[1]) if begun else ():
            self._model.appendRow(popup_item(alternative))
        if not self._model.rowCount():
            self._list.hide()
            return

        place = self._editor.cursorRect().translated(self._editor.viewport().pos()).adjusted(0, 0, 0, 8)
        place.setWidth(_WIDTH)
        self.complete(place)
        self._list.setCurrentIndex(self.completionModel().index(0, 0))

    def _alternatives(self, typed: str) -> list[Alternative]:
        return [
            Alternative(variable.name, variable.name, note=variable.scope)
            for variable in self._variables.known.values()
            if variable.scope and typed.casefold() in variable.name.casefold()
        ]

    def _insert(self, name: str) -> None:
        begun = _BEGUN_NAME.search(self._text_to(QTextCursor.MoveOperation.StartOfBlock))
        rest = _REST_OF_NAME.match(self._text_to(QTextCursor.MoveOperation.EndOfBlock))
        cursor = self._editor.textCursor()
        caret = cursor.position()
        cursor.setPosition(caret - qt_length(begun[1] if begun else ""))
        cursor.setPosition(caret + qt_length(rest[0] if rest else ""), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(name + "}}")
        self._editor.setTextCursor(cursor)

    def _text_to(self, edge: QTextCursor.MoveOperation) -> str:
        cursor = self._editor.textCursor()
        cursor.clearSelection()
        cursor.movePosition(edge, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()
