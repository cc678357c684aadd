"""Whom a request is sent as, and logging in where that takes a person."""

from typing import Any

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.request.draft import Draft
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import PADDING, STRETCH, column, frame, labelled, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import text_of
from sendoff.operations.areas.auth import ListSenders, LogIn, list_senders, log_in

_INTERACTIVE_GRANTS = ("authorization_code", "device_code")


class IdentityPanel(QWidget):
    """It takes no room for an auth that has one identity and needs no login."""

    def __init__(self, draft: Draft, backend: Backend) -> None:
        super().__init__()
        self._draft = draft
        self._backend = backend
        self._usual_sender = ""
        self._logging_in: Job[Any] | None = None

        self._sender = Choice("Send as")
        self._sender_field = labelled("Send as", self._sender)
        self._button = Button("Log in")
        self._login = frame(row(self._button, STRETCH))
        self._news = Banner(margins=(0, 0, 0, 0))
        controls = column(self._sender_field, self._login, self._news, spacing=8, margins=PADDING)
        self.setLayout(column(frame(controls, "footer")))
        self.hide()

        self._sender.chosen.connect(self._choose)
        self._button.clicked.connect(self._on_click)
        backend.variables_changed.connect(self.follow_auth)

    def follow_auth(self) -> None:
        auth = self._draft.auth
        options = auth.options if auth else {}
        if auth and auth.type == "provider" and options.get("name"):
            reading = self._read_senders(text_of(options["name"]), text_of(options.get("sender") or ""))
            tasks.start(self, reading, lambda _: self.hide())  # sending says what is wrong
        else:
            is_oauth2 = auth is not None and auth.type == "oauth2"
            self._offer(senders=False, login=is_oauth2 and options.get("grant") in _INTERACTIVE_GRANTS)

    def _offer(self, *, senders: bool, login: bool) -> None:
        self._sender_field.setVisible(senders)
        self._login.setVisible(login)
        self.setVisible(senders or login)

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
        is_oauth2 = any(sender.name == self._sender.key and sender.type == "oauth2" for sender in senders)
        self._offer(senders=True, login=is_oauth2)

    def _choose(self, sender: str) -> None:
        self._draft.send_as("" if sender == self._usual_sender else sender)
        self._news.hide()
        self.follow_auth()

    def _on_click(self) -> None:
        if self._logging_in:
            self._logging_in.cancel()
        else:
            tasks.start(self, self._log_in(), self._news.report)

    async def _log_in(self) -> None:
        draft, engine = self._draft, self._backend.engine
        arguments = LogIn(
            draft=draft.request,
            ref=draft.ref,
            sender=draft.other_sender,
            environment=self._backend.environment_id,
            invite=lambda invitation: engine.post_to_window(lambda: self._invite(*invitation)),
        )
        job = self._backend.run(log_in, arguments)
        self._logging_in = job
        self.destroyed.connect(lambda: job.cancel())
        self._button.setText("Cancel the login")
        self._news.hide()
        try:
            login = await job
            outcome = "Logged in." if login.status == "logged_in" else "This auth already has its token."
            self._news.inform(" ".join([outcome, *login.warnings]))
        except CancelledError:
            self._news.hide()
        except SendoffError as error:
            self._news.report(error.problem)

        self._logging_in = None
        self._button.setText("Log in")
        self._backend.announce_sends()

    def _invite(self, url: str, user_code: str) -> None:
        if not isValid(self):  # its tab may have been closed
            return
        if user_code:
            self._news.inform(f"Enter the code {user_code} at\n{url}")
        else:
            self._news.inform(f"Finish in your browser. If none opened, go to\n{url}")


def _state_of(*, is_usable: bool, is_logged_in: bool | None) -> str:
    if is_logged_in:
        return "logged in"
    if is_usable:
        return ""
    return "not usable" if is_logged_in is None else "needs a login"
