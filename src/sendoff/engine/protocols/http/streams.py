"""Event streams. One need never end, so what arrived is the response, however the reading stops."""

import asyncio
import codecs
from collections.abc import AsyncIterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import time
from typing import TYPE_CHECKING, Protocol

from sendoff.model.event_stream import EventParser, ServerEvent
from sendoff.model.messages import MessageLog

if TYPE_CHECKING:
    from sendoff.engine.protocols.http.transport import Arrival


class Watcher(Protocol):
    """Someone who sees a stream as it flows. They can stop it, so it has no timeout."""

    def stream_opened(self, arrival: "Arrival") -> None: ...

    def events_arrived(self, events: list[ServerEvent]) -> None: ...

    def conversation_opened(self, arrival: "Arrival", log: MessageLog) -> None: ...

    def text_arrived(self, text: str) -> None: ...


WATCHER = ContextVar[Watcher | None]("watcher", default=None)
"""Who watches the request that this task is sending."""


@dataclass
class Stream:
    """Takes a response's body, should it turn out to be an event stream."""

    watcher: Watcher | None = field(default_factory=WATCHER.get)
    deadline: asyncio.Timeout | None = None
    arrival: "Arrival | None" = None

    async def follow(self, arrival: "Arrival", chunks: AsyncIterator[bytes]) -> None:
        self.arrival = arrival
        if self.watcher and self.deadline:
            self.deadline.reschedule(None)
            self.watcher.stream_opened(arrival)

        parser, decoder = EventParser(), codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        async for chunk in chunks:
            arrival.body.append(chunk)
            if self.watcher and (events := parser.feed(decoder.decode(chunk), time())):
                self.watcher.events_arrived(events)
            await asyncio.sleep(0)  # or a fast server would keep a timeout or a cancel out
