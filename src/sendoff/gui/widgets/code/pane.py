"""A code editor above a line that says what is wrong with its text, and has Find and Format."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Command
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.code.formatting import FORMATTERS
from sendoff.gui.widgets.controls import Button, ElidedLabel, plain_tooltip, restyle
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import Switch, column, discard, row
from sendoff.gui.widgets.viewer import TextViewer

# Qt's editor lays a whole text out at once, and a whole line again at each key.
_LONGEST_TEXT = 200_000
_LONGEST_LINE = 50_000


class CodePane(QWidget):
    edited = Signal(str)

    def __init__(self, name: str, variables: Variables, example: str, language: str, text: str) -> None:
        super().__init__()
        self.editor = CodeEditor(name, variables, example, language)
        self._language, self._text = language, text
        self._viewer: TextViewer | None = None
        self._switch = Switch(self.editor)
        self._remark = ElidedLabel(tone="bad", role="note")
        self._tools = [_link("Find", Command.FIND.tooltip, self.editor.open_search)]
        if language in FORMATTERS:
            self._tools.append(_link("Format", Command.FORMAT.tooltip, self.editor.format))
        self._footer = row(self._remark, *self._tools, spacing=4)
        self.setLayout(column(self._switch, self._footer, spacing=4, grows=self._switch))

        self.editor.edited.connect(self.edited)
        self.editor.fault_changed.connect(lambda fault: self._say(fault, "bad"))
        if len(text) > _LONGEST_TEXT or max(map(len, text.split("\n"))) > _LONGEST_LINE:
            self._show_unedited(name, text, language)
        else:
            self.editor.show_text(text)

    def show_text(self, text: str) -> None:
        self._text = text
        if self._viewer:
            self._viewer.show_text(text, self._language)
        else:
            self.editor.show_text(text)

    def _show_unedited(self, name: str, text: str, language: str) -> None:
        def edit() -> None:
            self._viewer = None
            self.editor.show_text(self._text)
            self._switch.show_only(self.editor)
            for tool in self._tools:
                tool.show()
            discard(anyway)

        viewer = self._viewer = TextViewer(name)
        viewer.setProperty("role", "code")
        viewer.show_text(text, language)
        self._switch.add(viewer)
        self._switch.show_only(viewer)
        for tool in self._tools:
            tool.hide()
        anyway = _link("Edit anyway", "", edit)
        self._footer.addWidget(anyway)
        self._say("It is so long that editing it here is slow.", "muted")

    def _say(self, text: str, tone: Token) -> None:
        self._remark.setText(text)
        self._remark.setToolTip(plain_tooltip(text))
        restyle(self._remark, tone=tone)


def _link(title: str, tooltip: str, act: Callable[[], None]) -> Button:
    button = Button(title, kind="link", tooltip=tooltip)
    button.setFont(theme.text_font(12))
    button.clicked.connect(lambda: act())
    return button
