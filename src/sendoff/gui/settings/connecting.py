"""Choose a client, copy its snippet, and test it."""

import math
import re
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QShowEvent, QTextOption
from PySide6.QtWidgets import QApplication, QTextEdit, QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.look import theme
from sendoff.gui.settings.trial import Trial
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.controls import Button, Label, Tick, is_theme_change
from sendoff.gui.widgets.highlighting import Highlighter, Variables
from sendoff.gui.widgets.layouts import PADDING, captioned, column, row, ticked
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.access import AgentChoices
from sendoff.operations.areas.access import ChangeAgentChoices, change_agent_choices, open_agent_choices
from sendoff.operations.areas.connecting import CLIENTS, ClientSettings, Connection, write_client_settings
from sendoff.operations.arguments import Arguments

_STDIO = Alternative("stdio", "Its own server", note="stdio; works with the app closed")
_HTTP = Alternative("http", "The app's server", note="HTTP; asks you first")
_SWITCHES = {
    "read_only": "Read-only: no sending and no changes",
    "allow_production": "Allow production environments",
}
_TOKEN = re.compile(r"(?<=Bearer )[\w-]+")


class ConnectingForm(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._choices = AgentChoices()
        self._settings: ClientSettings | None = None

        self._client = Choice("Client", (Alternative(client.name, client.title) for client in CLIENTS))
        self._transport = Choice("Connects to", (_STDIO, _HTTP))
        self._ticks = {choice: Tick(title) for choice, title in _SWITCHES.items()}
        self._where = Label(wraps=True, selectable=True)
        self._snippet = _SnippetView()
        self._afterwards = Label(tone="muted", wraps=True)
        copy, turn_on = Button("Copy", kind="primary"), Button("Turn it on", kind="quiet")
        self._problem, self._server_is_off = Banner((0, 0, 0, 0)), Banner((0, 0, 0, 0), turn_on)
        self._trial = Trial(backend, self._connection)

        pickers = row(spacing=PADDING)
        for choice in (self._client, self._transport):
            pickers.addWidget(captioned(choice), 1)
        reach = "The app's server follows these at once. A client's own server needs the snippet again."
        note = row(Label(reach, tone="muted", role="note", wraps=True), margins=(28, 0, 0, 0))
        above = row(self._where, copy, spacing=PADDING, grows=self._where)
        below = row(self._afterwards, self._trial.button, spacing=PADDING, grows=self._afterwards)
        self.setLayout(
            column(
                pickers,
                column(*map(ticked, self._ticks.values()), note),
                self._problem,
                self._server_is_off,
                column(above, self._snippet, below, spacing=8),
                self._trial,
                spacing=12,
            )
        )

        self._client.chosen.connect(self._offer_transports)
        self._transport.chosen.connect(self.follow_choices)
        for name, tick in self._ticks.items():
            tick.clicked.connect(partial(self._follow_tick, name))
        turn_on.clicked.connect(lambda: self._choose("serves", True))
        copy.clicked.connect(self._copy)
        backend.agents.changed.connect(self.follow_choices)

    def showEvent(self, event: QShowEvent) -> None:
        self.follow_choices()

    def follow_choices(self) -> None:
        """They may have been changed elsewhere, and so may the server's port and token."""
        self._attempt(self._show_snippet())

    def _connection(self) -> Connection:
        if self._transport.key == _HTTP.key:
            return Connection(client=self._client.key, http=True)
        return Connection(
            client=self._client.key, **self._choices.model_dump(include=set(_SWITCHES), by_alias=False)
        )

    def _attempt(self, task: Task) -> None:
        tasks.start(self, task, self._problem.report)

    def _offer_transports(self) -> None:
        wanted = self._transport.key
        speaks_http = CLIENTS[self._client.currentIndex()].speaks_http
        self._transport.offer((_STDIO, _HTTP) if speaks_http else (_STDIO,))
        self._transport.select(wanted if speaks_http else _STDIO.key)
        self.follow_choices()

    def _follow_tick(self, name: str) -> None:
        self._choose(name, self._ticks[name].isChecked())

    def _choose(self, name: str, is_on: bool) -> None:
        async def store() -> None:
            await self._backend.run(change_agent_choices, ChangeAgentChoices.model_validate({name: is_on}))
            await self._show_snippet()

        self._attempt(store())

    async def _show_snippet(self) -> None:
        self._choices = await self._backend.run(open_agent_choices, Arguments())
        for name, tick in self._ticks.items():
            tick.setChecked(getattr(self._choices, name))

        connection = self._connection()
        settings = await self._backend.run(write_client_settings, connection)
        if connection != self._connection():
            return  # a later choice is on its way

        if settings != self._settings:
            self._trial.forget()
            # A screen is often shared. Copy gives the token.
            self._snippet.show_code(_TOKEN.sub("•" * 12, settings.snippet), settings.language)
        self._settings = settings
        self._where.say(settings.where)
        self._afterwards.say(settings.afterwards)
        self._problem.warn(" ".join(settings.warnings))
        self._server_is_off.warn("The app's server is off." if settings.is_server_off else "")

    def _copy(self) -> None:
        if settings := self._settings:
            QApplication.clipboard().setText(settings.snippet)
            with_token = ", with the token" if settings.transport == _HTTP.key else ""
            self._backend.remark(f"Copied the settings for {settings.client}{with_token}.")


class _SnippetView(QTextEdit):
    """As tall as its text, so that all of it is seen before it is copied."""

    def __init__(self) -> None:
        super().__init__()
        self._highlighter = Highlighter(self.document(), Variables(self))
        self.setAccessibleName("Snippet")
        self.setProperty("role", "snippet")
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setFont(theme.data_font())
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(12)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def show_code(self, text: str, language: str) -> None:
        self._highlighter.language = language
        self.setPlainText(text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if is_theme_change(event):
            self._highlighter.follow_theme()

    def _fit(self) -> None:
        self.setFixedHeight(math.ceil(self.document().size().height()) + 2 * self.frameWidth())
