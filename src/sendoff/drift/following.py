"""Learning alongside something that makes traffic, before that traffic is pruned."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

from sendoff.engine.session import Session
from sendoff.model.errors import SendoffError

T = TypeVar("T")

_PARTING_BATCHES = 20


class Follower:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._has_news = asyncio.Event()

    def nudge(self) -> None:
        """There is more traffic."""
        self._has_news.set()

    async def accompany(self, work: Awaitable[T]) -> T:
        """It takes a last look also when the work is cancelled, which is how a capture ends."""
        following = asyncio.create_task(self._follow())
        try:
            return await work
        finally:
            following.cancel()
            await asyncio.gather(following, return_exceptions=True)
            if self._has_news.is_set():
                await self._look(_PARTING_BATCHES)

    async def _follow(self) -> None:
        while await self._has_news.wait():
            await self._look(None)
            self._has_news.clear()  # the look ends only once it has caught up

    async def _look(self, most_batches: int | None) -> None:
        from sendoff.drift.learning import catch_up  # the app starts without it

        with suppress(SendoffError):  # it must not disturb the work; whoever asks about drift is told
            await catch_up(self._session, most_batches)
