"""Connections that last as long as a run, so that its steps talk to one and the same server process."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Protocol, TypeVar

from sendoff.model.messages import MessageLog


class Keepable(Protocol):
    @property
    def is_open(self) -> bool: ...

    async def aclose(self) -> None: ...


K = TypeVar("K", bound=Keepable)


class Kept:
    def __init__(self, log: MessageLog | None = None) -> None:
        self.log = log
        """For an inspector, which sees all that passes, also between calls."""

        self._by_key: dict[Hashable, Any] = {}
        self._opening = defaultdict[Hashable, asyncio.Lock](asyncio.Lock)

    async def get(self, key: Hashable, open_anew: Callable[[], Awaitable[K]]) -> K:
        """`key` has to hold all that makes one connection differ from another, credentials included."""
        async with self._opening[key]:
            kept: K | None = self._by_key.get(key)
            if kept is None or not kept.is_open:
                if kept is not None:
                    await self._by_key.pop(key).aclose()
                kept = self._by_key[key] = await open_anew()
            return kept

    async def aclose(self) -> None:
        while self._by_key:
            await self._by_key.popitem()[1].aclose()
