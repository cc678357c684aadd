"""Tell clients that the list of tools has changed, each in the way of its protocol era."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import perf_counter
from typing import Any

from mcp.server import NotificationOptions, Server
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged
from mcp_types import SubscriptionsListenRequestParams, SubscriptionsListenResult

from sendoff.mcp_server.connections import session_of
from sendoff.mcp_server.questions import Context, answers_by_calling_again
from sendoff.operations.catalogue import Tool
from sendoff.operations.dispatcher import Dispatcher

_SHORTEST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 2
_PAUSE_BY_LOOK = 50
"""A pause lasts so many times as long as the look before it, so that thousands of files cost little too."""

_TELLING_SECONDS = 1
_MOST_SESSIONS = 1024
"""An HTTP client may leave without a word. Past this many, the one that was heard from longest ago goes."""


class AnnouncingServer(Server):
    """The SDK's HTTP transport asks for these options itself, and would say that the list never changes."""

    def create_initialization_options(
        self, notification_options: NotificationOptions | None = None, *rest: Any, **named: Any
    ) -> InitializationOptions:
        options = notification_options or NotificationOptions(tools_changed=True)
        return super().create_initialization_options(options, *rest, **named)


class Announcer:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._bus = InMemorySubscriptionBus()
        self._streams = ListenHandler(self._bus)
        self._sessions: dict[str, ServerSession] = {}
        self._known: dict[str, Tool] | None = None
        """None until a client cares."""

        self._has_news = False

    def look(self) -> dict[str, Tool]:
        """Every tool, as the files are now."""
        tools = self._dispatcher.tools
        self._has_news |= self._known is not None and tools != self._known
        self._known = tools
        return tools

    def include(self, context: Context) -> None:
        """After the handshake, a client is told without asking. From 2026-07-28 on, it has to `listen`."""
        if answers_by_calling_again(context):
            return
        if self._known is None:
            self.look()
        self.leave_out(session_of(context))
        self._sessions[session_of(context)] = context.session
        if len(self._sessions) > _MOST_SESSIONS:
            self.leave_out(next(iter(self._sessions)))

    def leave_out(self, session: str) -> None:
        self._sessions.pop(session, None)

    async def listen(
        self, context: Context, params: SubscriptionsListenRequestParams
    ) -> SubscriptionsListenResult:
        self.look()
        return await self._streams(context, params)

    def end_streams(self) -> None:
        self._streams.close()

    @asynccontextmanager
    async def following(self, server: Server) -> AsyncIterator[dict[str, Any]]:
        """A server's lifespan."""
        task = asyncio.create_task(self._follow())
        try:
            yield {}
        finally:
            task.cancel()

    async def _follow(self) -> None:
        pause = _SHORTEST_PAUSE_SECONDS
        while True:
            await asyncio.sleep(pause)
            if self._known is not None:
                await self._dispatcher.prepare_tools()
                began = perf_counter()
                self.look()
                earned = (perf_counter() - began) * _PAUSE_BY_LOOK
                pause = min(max(earned, _SHORTEST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
            if self._has_news:
                self._has_news = False
                await self._bus.publish(ToolsListChanged())
                await asyncio.gather(*map(_tell, self._sessions.values()))


async def _tell(session: ServerSession) -> None:
    with suppress(TimeoutError):  # a client that has stopped reading must not hold the others up
        async with asyncio.timeout(_TELLING_SECONDS):
            await session.send_tool_list_changed()
