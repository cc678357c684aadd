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
from sendoff.gui.protocols.choices import PROTOCOLS
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.editor import RequestEditor
from sendoff.gui.widgets.controls import Button, restyle, text_field
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.layouts import labelled, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.address import address_of, with_address
from sendoff.model.calls.base import Call
from sendoff.model.calls.converting import in_place_of
from sendoff.model.documents import Request

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_OTHER = "Other…"
_USE = Option("Use it", "primary")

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

    def __init__(self, draft: RequestDraft, editor: RequestEditor) -> None:
        super().__init__()
        self._draft = draft
        self._editor = editor
        self._set_aside: dict[str, Request] = {}
        self._is_sending = False
        self._before_typing = self._as_typed = draft.query

        methods = [Alternative(name, name, method_tone(name)) for name in METHODS]
        protocols = [Alternative(label, it.title, method_tone(label)) for label, it in PROTOCOLS.items()]
        self._method = Choice("Method", [*methods, Alternative(_OTHER, _OTHER, "muted"), *protocols], "quiet")
        self._method.setFont(theme.data_font(12, QFont.Weight.Bold))
        self._address = _AddressField("Address", draft.variables, "", "bare")
        self._address.suggest = lambda: editor.face.addresses()
        self._button = Button("Send", kind="primary", tooltip=Command.SEND.tooltip)
        self._button.setMinimumWidth(84)

        self.setProperty("role", "address")
        self.setLayout(row(self._method, self._address, self._button, margins=3))

        self._method.chosen.connect(self._choose_method)
        self._address.edited.connect(self._edit_address)
        self._address.command_pasted.connect(self.command_pasted)
        self._address.submitted.connect(self.send_wanted)
        self._address.focus_changed.connect(self._show_focus)
        self._button.clicked.connect(self._on_click)
        draft.edited.connect(self._show)
        editor.face_changed.connect(self._show)
        self._show()

    def focus_address(self) -> None:
        self._address.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self._address.selectAll()

    def show_sending(self, is_sending: bool) -> None:
        self._is_sending = is_sending
        self._show_action()

    def _show_action(self) -> None:
        begin, stop = self._editor.face.actions
        if self._is_sending and self._button.text() != stop:
            self._button.become(stop, "plain", Command.CANCEL.tooltip)
        elif not self._is_sending and self._button.text() != begin:
            self._button.become(begin, "primary", Command.SEND.tooltip)

    def _show_example(self) -> None:
        self._address.setPlaceholderText(self._editor.face.example_address)

    def _on_click(self) -> None:
        (self.cancel_wanted if self._is_sending else self.send_wanted).emit()

    def _show_focus(self, has_focus: bool) -> None:
        restyle(self, focused=has_focus)

    def _choose_method(self, method: str) -> None:
        if method == _OTHER:
            self._show()
            dialogs.attempt(self, self._ask_for_method())
        elif method in PROTOCOLS:
            self._become(PROTOCOLS[method].blank())
        else:
            self._use_method(method)

    def _use_method(self, method: str) -> None:
        if isinstance(self._draft.value, Call):
            self._become(Request(url=""), method=method)
        else:
            self._draft.edit(method=method)

    def _become(self, blank: Request, **changes: str) -> None:
        """What only the present protocol has comes back if the person does."""
        present = self._draft.value
        self._set_aside[_kind_of(present)] = present
        self._draft.replace(
            in_place_of(present, self._set_aside.get(_kind_of(blank), blank)).replace(**changes)
        )

    async def _ask_for_method(self) -> None:
        name = text_field("Method name", "PROPFIND")
        dialog = Dialog(self, "Another method", "", [CANCEL, _USE], [labelled("Name", name)])
        dialog.require(name)
        await dialog.choice()
        self._use_method(name.text().strip().upper())

    def _edit_address(self, typed: str) -> None:
        """It is read against how the typing began, since a half-typed pair can hold no description."""
        if isinstance(self._draft.value, Call):
            self._draft.edit(params=(), **{self._editor.face.address_key: typed})
            return
        if self._draft.query != self._as_typed:
            self._before_typing = self._draft.query
        self._as_typed = with_address(self._before_typing, typed)
        self._draft.edit_query(self._as_typed)

    def _show(self) -> None:
        request, key = self._draft.value, self._editor.face.address_key
        if not self._editor.face.is_current:
            return  # the editor will say when it has caught up
        self._method.select(request.label)
        self._address.show_text(address_of(self._draft.query) if key == "url" else getattr(request, key))
        self._show_example()
        self._show_action()


def _kind_of(request: Request) -> str:
    return request.label if isinstance(request, Call) else request.protocol
