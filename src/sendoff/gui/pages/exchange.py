"""One entry of history."""

from PySide6.QtGui import QFont

from sendoff.gui.engine_thread import EngineThread
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import method_tone
from sendoff.gui.pages.page import Page
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.sidebar.history import local_time
from sendoff.gui.widgets.controls import ElidedLabel, Label
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.results import Exchange, HistoryEntry


class ExchangePage(Page):
    def __init__(self, engine: EngineThread, entry: HistoryEntry, exchange: Exchange) -> None:
        super().__init__()
        self._title = entry.name or entry.url

        method = Label(entry.method, tone=method_tone(entry.method))
        method.setFont(theme.data_font(12, QFont.Weight.Bold))
        address = ElidedLabel(entry.url)
        address.setFont(theme.data_font())
        environment = f" in {entry.environment}" if entry.environment else ""
        time = f"{local_time(entry):%d %b %Y at %H:%M:%S}"
        origin = f"Sent by {entry.caller}{environment} on {time}. Secrets are masked."

        response = ResponsePane(engine)
        top = column(
            row(method, address, spacing=12),
            ElidedLabel(origin, tone="muted", role="note"),
            spacing=8,
            margins=PADDING,
        )
        self.setLayout(column(frame(top, "strip"), response, grows=response))
        response.show_exchange(exchange)

    @property
    def key(self) -> str:
        return "history"  # browsing it reuses one tab

    @property
    def caption(self) -> Caption:
        return Caption(self._title, icon="clock-counter-clockwise")
