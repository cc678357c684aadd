"""Getting the token of an auth that fetches one, and saying how it stands."""

from datetime import UTC, datetime
from typing import Any, Generic

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.look.tokens import Token
from sendoff.gui.request.draft import Inheriting, InheritingDraft
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import column, row
from sendoff.gui.widgets.notices import Banner
from sendoff.model.errors import SendoffError
from sendoff.operations.areas.auth import (
    LogIn,
    NamesAuth,
    TokenStatus,
    forget_token,
    get_token_status,
    log_in,
)

_GET, _STOP = "Get token", "Cancel the login"


class TokenRow(QWidget, Generic[Inheriting]):
    def __init__(self, draft: InheritingDraft[Inheriting], backend: Backend) -> None:
        super().__init__()
        self._draft = draft
        self._backend = backend
        self._logging_in: Job[Any] | None = None

        self._button = Button(_GET)
        self._state = ElidedLabel(tone="muted", role="note")
        self._forget_button = Button("Forget it", kind="quiet", tooltip="Forget the token")
        self.news = Banner(margins=(0, 0, 0, 0))
        self.setLayout(
            column(self.news, row(self._button, self._state, self._forget_button, spacing=12), spacing=8)
        )
        self._forget_button.hide()

        self._button.clicked.connect(self._on_click)
        self._forget_button.clicked.connect(lambda: tasks.start(self, self._forget(), self.news.report))

    def read_state(self) -> None:
        async def read() -> None:
            self._show(await self._backend.run(get_token_status, self._auth))

        # A form that is half filled in has no token. Get token says what it lacks.
        tasks.start(self, read(), lambda _: self._show(TokenStatus(state="missing", needs_a_person=True)))

    @property
    def _auth(self) -> NamesAuth:
        draft, environment = self._draft, self._backend.environment_id
        return NamesAuth(draft=draft.value, ref=draft.ref, sender=draft.other_sender, environment=environment)

    def _show(self, status: TokenStatus) -> None:
        self._state.say(*_wording_of(status))
        self._forget_button.setVisible(status.state in ("valid", "expired"))

    def _on_click(self) -> None:
        if self._logging_in:
            self._logging_in.cancel()
        else:
            tasks.start(self, self._log_in(), self.news.report)

    async def _forget(self) -> None:
        await self._backend.run(forget_token, self._auth)
        self.news.hide()
        self._backend.variables_changed.emit()

    async def _log_in(self) -> None:
        engine = self._backend.engine
        arguments = LogIn(
            **dict(self._auth),
            invite=lambda invitation: engine.post_to_window(lambda: self._invite(*invitation)),
        )
        job = self._backend.run(log_in, arguments)
        self._logging_in = job
        self.destroyed.connect(lambda: job.cancel())
        self._button.setText(_STOP)
        self.news.hide()
        try:
            self.news.warn(" ".join((await job).warnings))
        except CancelledError:
            self.news.hide()
        except SendoffError as error:
            self.news.report(error.problem)

        self._logging_in = None
        self._button.setText(_GET)
        self._backend.announce_sends()

    def _invite(self, url: str, user_code: str) -> None:
        if not isValid(self):  # its tab may have been closed
            return
        if user_code:
            self.news.inform(f"Enter the code {user_code} at\n{url}")
        else:
            self.news.inform(f"Finish in your browser. If none opened, go to\n{url}")


def _wording_of(status: TokenStatus) -> tuple[str, Token]:
    is_automatic = status.can_refresh or not status.needs_a_person
    match status.state:
        case "not_needed":
            return "It sends the token that it was given.", "muted"
        case "missing":
            return "No token yet. Send fetches one." if is_automatic else "No token yet.", "muted"
        case "expired":
            return (
                "The token has expired. Send renews it." if is_automatic else "The token has expired.",
                "warning",
            )
        case "valid" if status.renew_at:
            until = datetime.fromtimestamp(status.renew_at, UTC).astimezone()
            return f"Has a token, until {until:%d %b %H:%M}.", "good"
        case _:
            return "Has a token.", "good"
