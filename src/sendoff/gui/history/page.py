"""One entry of history."""

from typing import Self

from PySide6.QtGui import QFont

from sendoff.gui import dialogs
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.exporting.har import save_as_har
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import method_tone
from sendoff.gui.page import Page
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.tests_area.commands import save_as_test
from sendoff.gui.widgets.controls import Button, ElidedLabel, IconButton, Label
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, HistoryEntry
from sendoff.model.wording import local_time
from sendoff.operations.areas.history import NamesEntry, open_entry, open_exchange

_SENDERS = {
    "app": "from the app",
    "cli": "from the terminal",
    "monitor": "by a monitor",
    "webhook": "by a webhook",
}


class ExchangePage(Page):
    def __init__(self, backend: Backend, entry: HistoryEntry, exchange: Exchange) -> None:
        super().__init__()
        self._entry = entry
        self._title = entry.name or entry.url

        method = Label(entry.method, tone=method_tone(entry.method))
        method.setFont(theme.data_font(12, QFont.Weight.Bold))
        address = ElidedLabel(entry.url)
        address.setFont(theme.data_font())
        environment = f" in {entry.environment}" if entry.environment else ""
        time = f"{local_time(entry.time):%d %b %Y at %H:%M:%S}"
        sender = _SENDERS.get(entry.caller, f"by the agent {entry.caller}")
        origin = f"Sent {sender}{environment} on {time}. Secrets are masked."

        save = IconButton("export", "Save as HAR")
        save.clicked.connect(
            lambda: dialogs.attempt(self, save_as_har(self, backend, history_ids=[entry.history_id]))
        )
        test = IconButton("flow-arrow", Command.SAVE_AS_TEST.title)
        test.clicked.connect(lambda: save_as_test(self, backend, entry.ref))
        response = ResponsePane(backend)
        top = column(
            row(method, address, *_ways_on(backend, entry, exchange), test, save, spacing=12),
            ElidedLabel(origin, tone="muted", role="note"),
            spacing=8,
            margins=PADDING,
        )
        self.setLayout(column(frame(top, "strip"), response, grows=response))
        response.show_exchange(exchange)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        named = NamesEntry(history_id=(destination.ref and destination.ref.history_id) or "last")
        return cls(backend, await backend.run(open_entry, named), await backend.run(open_exchange, named))

    @property
    def destination(self) -> Destination:
        return Destination(ref=self._entry.ref)

    @property
    def key(self) -> str:
        return "history"  # browsing it reuses one tab

    @property
    def caption(self) -> Caption:
        return Caption(self._title, icon="clock-counter-clockwise")


def _ways_on(backend: Backend, entry: HistoryEntry, exchange: Exchange) -> list[Button]:
    run = Ref(kind="run", run_id=entry.run_id) if entry.run_id else None
    buttons = []
    ways = {
        "Open the run": Destination(ref=run),
        "Open the request": Destination(ref=exchange.ref),
        "Trace": Destination(screen="trace", ref=entry.ref),
        "Edit a copy": Destination(screen="new request", ref=entry.ref),
    }
    for title, way in ways.items():
        if way.ref:
            buttons.append(Button(title, kind="quiet"))
            buttons[-1].clicked.connect(lambda _=False, way=way: backend.go_to(way.ref, way.screen))
    return buttons
