"""A connection that has opened, over which messages come and go until something ends it."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field

from sendoff.model.exact_json import Json
from sendoff.model.messages import Message, MessageLog
from sendoff.model.results import Certificate

Say = Callable[[dict[str, Json]], Awaitable[None]]
"""Sends one more message, given as a file would have it, with its variables still to be filled in."""


@dataclass
class Conversation:
    """However it ends, the response is made from these fields as they then are."""

    log: MessageLog
    status: int = 200
    reason: str = "Connected"
    version: str = ""
    headers: list[tuple[str, str]] = field(default_factory=list)
    certificate: Certificate | None = None
    body: Callable[[], Json] | None = None
    """In place of `received`."""

    say: Say | None = None
    is_watched: bool = False
    """A person sees it, and will end it."""

    _wanted: int | None = None
    _has_enough: asyncio.Event = field(default_factory=asyncio.Event)

    async def hear(self, message: Message) -> None:
        """Log what arrived. Once `listen` has all that it wanted, this waits to be cancelled."""
        if self._has_enough.is_set():
            await asyncio.Future()
        self.log.add(message)
        if self.log.received == self._wanted:
            self._has_enough.set()
        await asyncio.sleep(0)  # or a fast server would keep a timeout or a cancel out

    async def listen(self, work: Coroutine[None, None, None], wait_ms: int | None, count: int | None) -> None:
        """Let `work` send and hear until it returns, `count` messages have come, or `wait_ms` have passed.

        A person who is watching ends it themselves, so then neither limit holds.
        """
        self._wanted = None if self.is_watched else count
        seconds = None if self.is_watched or wait_ms is None else wait_ms / 1000
        working, enough = asyncio.create_task(work), asyncio.create_task(self._has_enough.wait())
        try:
            await asyncio.wait((working, enough), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            enough.cancel()
            await asyncio.wait((working, enough))
        if not working.cancelled():
            working.result()

    def received(self) -> Json:
        """The usual body. Checks find the first message's data at `$.messages[0].data`."""
        kept = [message for message in self.log.kept() if message.direction == "received"]
        return {
            "count": self.log.received,
            "dropped": self.log.received - len(kept),
            "messages": [
                {**({"topic": it.topic} if it.topic else {}), "data": it.value, **it.details} for it in kept
            ],
        }
