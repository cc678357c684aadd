"""One captured exchange: its response as any other is shown, its request, and where it came from."""

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.widgets.layouts import Switch, side_by_side
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.gui.widgets.tabs import Sections
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.capture import TUNNEL, Captured, header_in
from sendoff.model.errors import Problem
from sendoff.operations.areas.capture_reading import NamesExchange, debugger_exchange

_NAME_WIDTH = 124


class Detail(Switch):
    def __init__(self, backend: Backend) -> None:
        placeholder = Placeholder()
        super().__init__(placeholder)
        self._placeholder = placeholder
        self._backend = backend
        self._exchange_id = ""
        self._sheet, self._body = Sheet("Captured request"), TextViewer("Body of the captured request")
        self._request = Sections(
            "Parts of the captured request",
            {"Request": lambda: self._sheet, "Body": lambda: self._body},
            "Request",
        )
        self._response = ResponsePane(backend)
        self._both = side_by_side(self._request, self._response, (2000, 3000))
        self.add(self._both)

    def show_id(self, exchange_id: str) -> None:
        async def read() -> None:
            exchange = await self._backend.run(debugger_exchange, NamesExchange(id=exchange_id))
            if exchange_id == self._exchange_id:
                self._show(exchange)

        if exchange_id != self._exchange_id:
            self._exchange_id = exchange_id
            if exchange_id:
                tasks.start(self, read(), self._report)

    def _show(self, exchange: Captured) -> None:
        facts = {exchange.method: exchange.url, **exchange.facts()}
        headers = [Fact(header.name, header.value) for header in exchange.request_headers]
        self._sheet.show_groups(
            (
                Group("", [Fact(name, value) for name, value in facts.items()], name_width=_NAME_WIDTH),
                Group("Headers", headers, name_width=_NAME_WIDTH),
            )
        )
        is_json = "json" in header_in(exchange.request_headers, "content-type")
        self._body.show_text(exchange.request_body, "json" if is_json else "")
        self._request.set_offered("Body", bool(exchange.request_body))

        if exchange.method == TUNNEL and not exchange.error:
            self._response.say(
                "lock", "This was not decrypted", "Stop the proxy, tick Decrypt HTTPS, and start it."
            )
        elif exchange.status and exchange.error:  # it broke off
            self._response.show_exchange(
                exchange.as_exchange().replace(error=None, warnings=[exchange.error])
            )
        else:
            self._response.show_exchange(exchange.as_exchange())
        self.show_only(self._both)

    def _report(self, problem: Problem) -> None:
        self._placeholder.report(problem)
        self.show_only(self._placeholder)
