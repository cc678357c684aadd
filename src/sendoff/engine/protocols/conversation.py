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

    has_begun: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once it has sent what it opens with, and only listens."""

    _heard: int = 0
    _has_heard_more: asyncio.Event = field(default_factory=asyncio.Event)
    _wanted: int | None = None
    _has_enough: asyncio.Event = field(default_factory=asyncio.Event)

    async def hear(self, message: Message) -> None:
        """Log what arrived. Once `listen` has all that it wanted, this waits to be cancelled."""
        self._heard += 1
        self._has_heard_more.set()
        if not self._has_enough.is_set():
            self.log.add(message)
            self.stop_at(self._wanted)
        elif self.has_begun.is_set():  # until then reading goes on, for the server's acknowledgements
            await asyncio.Future()
        await asyncio.sleep(0)  # or a fast server would keep a timeout or a cancel out

    async def until_heard(self, count: int) -> None:
        while self._heard < count:
            self._has_heard_more.clear()
            await self._has_heard_more.wait()

    def stop_at(self, count: int | None) -> None:
        """End it once this many messages have come."""
        self._wanted = count
        if count is not None and self.log.received >= count:
            self._has_enough.set()

    async def listen(
        self,
        work: Coroutine[None, None, None],
        wait_ms: int | None,
        count: int | None,
        opening: Coroutine[None, None, None] | None = None,
    ) -> None:
        """Let `work` send and hear until it returns, `count` messages have come, or `wait_ms` have passed.

        A person who is watching ends it themselves, so then neither limit holds.
        An `opening` runs beside `work`. No limit cuts it short, and the wait begins when it is done.
        """
        if not self.is_watched:
            self.stop_at(count)
        seconds = None if self.is_watched or wait_ms is None else wait_ms / 1000
        working, enough = asyncio.create_task(work), asyncio.create_task(self._has_enough.wait())
        try:
            if opening:
                await _finish_beside(working, opening)
            self.has_begun.set()
            await asyncio.wait((working, enough), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.has_begun.set()
            working.cancel()
            enough.cancel()
            await asyncio.gather(working, enough, return_exceptions=True)
        if not working.cancelled():
            working.result()

    def received(self) -> dict[str, Json]:
        """The usual body. Checks find the first message's data at `$.messages[0].data`."""
        kept = [message for message in self.log.kept() if message.direction == "received"]
        return {
            "count": self.log.received,
            "dropped": self.log.received - len(kept),
            "messages": list(map(_as_checked, kept)),
        }


async def _finish_beside(working: asyncio.Task[None], opening: Coroutine[None, None, None]) -> None:
    """If both fail, the failure of `working` is the cause."""
    speaking = asyncio.create_task(opening)
    try:
        await asyncio.wait((working, speaking), return_when=asyncio.FIRST_COMPLETED)
        if working.done():
            working.result()
        await speaking
    finally:
        speaking.cancel()
        await asyncio.gather(speaking, return_exceptions=True)


def _as_checked(message: Message) -> dict[str, Json]:
    topic = {"topic": message.topic} if message.topic else {}
    return (
        topic | {"data": message.value} | ({"isBinary": True} if message.is_binary else {}) | message.details
    )
