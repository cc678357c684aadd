"""Sending a draft, and showing what comes of it."""

from PySide6.QtCore import Signal

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.tasks import CancelledError
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange
from sendoff.operations.areas.sending import SendDraft, send_draft


class LiveResponse(ResponsePane):
    sending_changed = Signal(bool)

    check_wanted = Signal(object)
    """Carries a `Check` that the person made from a value of the response."""

    extract_wanted = Signal(str, str)
    """Carries a name for the variable, and where in the response its value is."""

    example_wanted = Signal(str)
    """Carries the history id of the response that the person wants to keep as an example."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._backend = backend
        self._sending: Job[Exchange] | None = None
        self._ref: Ref | None = None
        self.say("paper-plane-tilt", "Send the request to see its response", keys=Command.SEND.shortcut)

    def follow(self, ref: Ref | None) -> None:
        """Say which saved request the pane belongs to, so that it can offer its earlier responses."""
        self._ref = ref if ref and ref.kind == "request" else None

    def send(self, arguments: SendDraft) -> None:
        if self._sending is None:
            tasks.start(self, self._send(arguments), self.report)

    def cancel(self) -> None:
        if self._sending:
            self._sending.cancel()

    async def _send(self, arguments: SendDraft) -> None:
        self._sending = self._backend.run(send_draft, arguments)
        self.sending_changed.emit(True)
        self.say("hourglass", "Waiting for the response…", "To cancel, press", keys=Command.CANCEL.shortcut)
        try:
            exchange = await self._sending
        except CancelledError:
            self.say("prohibit", "Cancelled", "The server may have received the request all the same.")
        except SendoffError as error:
            self.report(error.problem)
        else:
            self.show_exchange(exchange)
            self._backend.exchanged.emit(exchange)

        self._sending = None
        self.sending_changed.emit(False)
        self._backend.announce_sends()
