"""Tell a person at the window what is arriving, before the pipeline has finished with it."""

from collections.abc import Callable
from dataclasses import dataclass

from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.sent import Sent
from sendoff.model.event_stream import ServerEvent
from sendoff.model.events import ConversationOpened, EventsArrived, ResponseArrived, SendEvent, TextArrived
from sendoff.model.messages import MessageLog
from sendoff.model.settings import MEGABYTE

SendListener = Callable[[SendEvent], None]


@dataclass
class Commentary:
    sent: Sent
    listener: SendListener
    _is_stream: bool = False

    def stream_opened(self, arrival: Arrival) -> None:
        self._is_stream = True
        if self.sent.journey:
            self.sent.journey.arrival = arrival
        self.listener(ResponseArrived(self.sent.unmasked(), is_streaming=True))

    def conversation_opened(self, arrival: Arrival, log: MessageLog) -> None:
        self._is_stream = True
        if self.sent.journey:
            self.sent.journey.arrival = arrival
        self.listener(ConversationOpened(self.sent.unmasked(), log))

    def events_arrived(self, events: list[ServerEvent]) -> None:
        self.listener(EventsArrived(events))

    def text_arrived(self, text: str) -> None:
        self.listener(TextArrived(text))

    def announce_large_body(self) -> bool:
        """Says whether there was one. A small body is shown once, with its checks."""
        sent = self.sent
        if sent.error or sent.body is None or sent.body.size <= MEGABYTE:
            return False
        if sent.body.size > sent.kept_body_bytes:
            # History cannot hold it whole anyway, and masking megabytes of it would stall the window.
            sent.kept_body_bytes = min(sent.kept_body_bytes, MEGABYTE)
        if not self._is_stream:
            self.listener(ResponseArrived(sent.unmasked(), is_streaming=False))
        return True
