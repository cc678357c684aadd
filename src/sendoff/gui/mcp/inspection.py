"""One tab's connection to its server, which all of that tab's sections share."""

from typing import Literal

from PySide6.QtCore import QObject, Signal

from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.widgets.highlighting import Variables
from sendoff.model.calls.mcp import McpCall
from sendoff.model.content import LiveExchange
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.mcp.offers import McpOffers
from sendoff.model.messages import MessageLog
from sendoff.operations.areas.mcp_inspecting import (
    Inspect,
    NamesInspection,
    begin_inspection,
    call_from_inspector,
    end_inspection,
    list_from_inspector,
)
from sendoff.operations.arguments import Arguments

State = Literal["closed", "connecting", "open", "lost"]


class Inspection(QObject):
    changed = Signal()
    """Its state, what the server offers, or its log is another."""

    open_wanted = Signal()

    def __init__(self, parent: QObject, backend: Backend, server: str) -> None:
        super().__init__(parent)
        self.backend = backend
        self.server = server
        self.state: State = "closed"
        self.offers: McpOffers | None = None
        self.problem: Problem | None = None
        """Why the last attempt to connect failed."""

        self.log: MessageLog | None = None
        self.variables = Variables(self)
        self._id = ""
        self._listing: Job[McpOffers] | None = None
        self._closings = 0
        """An attempt to connect may end long after it was called off, and must then leave the next alone."""

    async def open(self) -> None:
        """Connect if need be, and ask what the server offers now."""
        if self.state == "connecting":
            return
        self.problem, closings = None, self._closings
        self._become("connecting")
        try:
            await self._begin()
            if closings != self._closings:
                return
            self._listing = self.backend.run(list_from_inspector, self._asking(McpCall(server=self.server)))
            offers = await self._listing
        except SendoffError as error:
            if closings == self._closings:
                self.problem = error.problem
                self.close()
        else:
            if closings == self._closings:
                self.offers = offers
                self._become("open")
        self.backend.announce_sends()

    def call(self, call: McpCall) -> Job[LiveExchange]:
        return self.backend.run(call_from_inspector, self._asking(call))

    def note_outcome(self, exchange: LiveExchange) -> None:
        """After a break, the next call connects anew."""
        if self._id and exchange.error and exchange.error.code in ("connection_lost", "timeout"):
            self._become("lost")
        elif self.state == "lost" and exchange.status:
            self._become("open")

    def close(self) -> None:
        """The log stays, to be read."""
        if self._listing:
            self._listing.cancel()
        if self._id:
            self.backend.run(end_inspection, NamesInspection(inspection_id=self._id))
        self._id, self.offers, self._listing = "", None, None
        self._closings += 1
        self._become("closed")

    async def _begin(self) -> None:
        if not self._id:
            begun = await self.backend.run(begin_inspection, Arguments())
            self._id, self.log = begun.inspection_id, begun.log
            self.changed.emit()

    def _asking(self, call: McpCall) -> Inspect:
        return Inspect(inspection_id=self._id, call=call, environment=self.backend.environment_id)

    def _become(self, state: State) -> None:
        self.state = state
        self.changed.emit()
