"""Whom a request is sent as, and the token that it holds."""

from typing import Generic

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.request.draft import Inheriting, InheritingDraft
from sendoff.gui.request.token import TokenRow
from sendoff.gui.widgets.layouts import PADDING, column, frame, labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.exact_json import text_of
from sendoff.operations.areas.auth import TOKEN_TYPES, ListSenders, list_senders

_TYPING_PAUSE_MS = 250


class IdentityPanel(QWidget, Generic[Inheriting]):
    """It takes no room for an auth that has one identity and fetches no token."""

    def __init__(self, draft: InheritingDraft[Inheriting], backend: Backend) -> None:
        super().__init__()
        self._draft = draft
        self._backend = backend
        self._usual_sender = ""

        self._sender = Choice("Send as")
        self._sender_field = labelled("Send as", self._sender)
        self._token = TokenRow(draft, backend)
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        controls = column(self._sender_field, self._token, spacing=8, margins=(PADDING, 12, PADDING, 12))
        self.setLayout(column(frame(controls, "footer")))
        self.hide()

        self._sender.chosen.connect(self._choose)
        self._typing_pause.timeout.connect(self._token.read_state)
        backend.variables_changed.connect(self.follow_auth)

    def follow_auth(self) -> None:
        auth = self._draft.auth
        options = auth.options if auth else {}
        if auth and auth.type == "provider" and options.get("name"):
            reading = self._read_senders(text_of(options["name"]), text_of(options.get("sender") or ""))
            tasks.start(self, reading, lambda _: self.hide())  # sending says what is wrong
        else:
            self._offer(senders=False, token=auth is not None and auth.type in TOKEN_TYPES)

    def _offer(self, *, senders: bool, token: bool) -> None:
        self._sender_field.setVisible(senders)
        self._token.setVisible(token)
        self.setVisible(senders or token)
        if token:
            self._typing_pause.start()

    async def _read_senders(self, provider: str, named: str) -> None:
        auth = self._draft.auth
        wanted = ListSenders(provider=provider, environment=self._backend.environment_id, limit=500)
        senders = (await self._backend.run(list_senders, wanted)).items
        if auth != self._draft.auth:
            return

        self._usual_sender = named or senders[0].name
        self._sender.offer(
            Alternative(
                sender.name,
                sender.name,
                note=_state_of(is_usable=sender.usable, is_logged_in=sender.logged_in),
                tooltip=sender.reason or "",
            )
            for sender in senders
        )
        self._sender.select(self._draft.other_sender or self._usual_sender)
        has_token = any(sender.name == self._sender.key and sender.type in TOKEN_TYPES for sender in senders)
        self._offer(senders=True, token=has_token)

    def _choose(self, sender: str) -> None:
        self._draft.send_as("" if sender == self._usual_sender else sender)
        self._token.news.hide()
        self.follow_auth()


def _state_of(*, is_usable: bool, is_logged_in: bool | None) -> str:
    if is_logged_in:
        return "logged in"
    if is_usable:
        return ""
    return "not usable" if is_logged_in is None else "needs a login"
