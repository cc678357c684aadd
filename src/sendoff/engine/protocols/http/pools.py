"""Which of httpx's connection pools a request goes through."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx

from sendoff.engine.protocols.http.routes import Route

# nginx and others end an HTTP/2 connection at its 1,000th request, and httpcore then loses the response.
_LAST_STREAM_ID = 2 * 900


@dataclass
class Pool:
    transport: httpx.AsyncHTTPTransport
    in_flight: int = 0
    stream_id: int = 0
    """The highest so far. Only HTTP/2 has them."""

    @property
    def has_room(self) -> bool:
        """httpcore slows down badly with many connections in one pool, but HTTP/2 needs only one."""
        return not self.in_flight or 0 < self.stream_id <= _LAST_STREAM_ID

    async def send(self, request: httpx.Request) -> httpx.Response:
        response = await self.transport.handle_async_request(request)
        self.stream_id = max(self.stream_id, response.extensions.get("stream_id", 0))
        return response


class Pools:
    """Each host has its own, so that two names at one address never share a verified connection."""

    def __init__(self) -> None:
        self._by_route = defaultdict[Route, list[Pool]](list)

    @property
    def routes(self) -> int:
        return len(self._by_route)

    @asynccontextmanager
    async def lent(
        self, route: Route, make: Callable[[Route], httpx.AsyncHTTPTransport]
    ) -> AsyncIterator[Pool]:
        pools = self._by_route[route]
        if (pool := next((it for it in pools if it.has_room), None)) is None:
            pools.append(pool := Pool(make(route)))

        pool.in_flight += 1
        try:
            yield pool
        finally:
            pool.in_flight -= 1
            if pool.stream_id > _LAST_STREAM_ID and not pool.in_flight:
                pools[:] = (it for it in pools if it is not pool)
                await pool.transport.aclose()

    async def close(self) -> None:
        pools = [pool for each in self._by_route.values() for pool in each]
        self._by_route.clear()
        for pool in pools:
            await pool.transport.aclose()
