"""One rounded frame that holds the method, the address and Send."""

import re

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame

from sendoff.gui import dialogs
from sendoff.gui.actions import Command
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import method_tone
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.widgets.controls import Button, restyle, text_field
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.layouts import labelled, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.address import address_of, with_address

_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_OTHER = "Other…"
_USE = Option("Use it", "primary")
_EXAMPLE = "https://api.example.com/orders, or paste a cURL command"

# An address may have spaces too, but not after a bare first word, and it never has a second line.
_COMMAND = re.compile(r"(?:[\w.$%>#-]+\s|```|//\s|[\w.]*fetch\(|[A-Z]:\\|.*[\r\n])")


class _AddressField(LineEditor):
    command_pasted = Signal(str)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if _COMMAND.match(source.text().strip()):
            self.command_pasted.emit(source.text())
        else:
            super().insertFromMimeData(source)


class UrlBar(QFrame):
    send_wanted = Signal()
    cancel_wanted = Signal()
    command_pasted = Signal(str)

    def __init__(self, draft: RequestDraft) -> None:
        super().__init__()
        self._draft = draft
        self._is_sending = False
        self._before_typing = self._as_typed = draft.query

        methods = [Alternative(name, name, method_tone(name)) for name in _METHODS]
        self._method = Choice("Method", [*methods, Alternative(_OTHER, _OTHER, "muted")], "quiet")
        self._method.setFont(theme.data_font(12, QFont.Weight.Bold))
        self._address = _AddressField("Address", draft.variables, _EXAMPLE, "bare")
        self._button = Button("Send", kind="primary", tooltip=Command.SEND.tooltip)
        self._button.setFixedWidth(84)

        self.setProperty("role", "address")
        self.setLayout(row(self._method, self._address, self._button, margins=3))

        self._method.chosen.connect(self._choose_method)
        self._address.edited.connect(self._edit_address)
        self._address.command_pasted.connect(self.command_pasted)
        self._address.submitted.connect(self.send_wanted)
        self._address.focus_changed.connect(self._show_focus)
        self._button.clicked.connect(self._on_click)
        draft.edited.connect(self._show)
        self._show()

    def focus_address(self) -> None:
        self._address.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self._address.selectAll()

    def show_sending(self, is_sending: bool) -> None:
        self._is_sending = is_sending
        if is_sending:
            self._button.become("Cancel", "plain", Command.CANCEL.tooltip)
        else:
            self._button.become("Send", "primary", Command.SEND.tooltip)

    def _on_click(self) -> None:
        (self.cancel_wanted if self._is_sending else self.send_wanted).emit()

    def _show_focus(self, has_focus: bool) -> None:
        restyle(self, focused=has_focus)

    def _choose_method(self, method: str) -> None:
        if method == _OTHER:
            self._show()
            dialogs.attempt(self, self._ask_for_method())
        else:
            self._draft.edit(method=method)

    async def _ask_for_method(self) -> None:
        name = text_field("Method name", "PROPFIND")
        dialog = Dialog(self, "Another method", "", [CANCEL, _USE], [labelled("Name", name)])
        dialog.require(name)
        await dialog.choice()
        self._draft.edit(method=name.text().strip().upper())

    def _edit_address(self, typed: str) -> None:
        """It is read against how the typing began, since a half-typed pair can hold no description."""
        if self._draft.query != self._as_typed:
            self._before_typing = self._draft.query
        self._as_typed = with_address(self._before_typing, typed)
        self._draft.edit_query(self._as_typed)

    def _show(self) -> None:
        self._method.select(self._draft.value.method)
        self._address.show_text(address_of(self._draft.query))
