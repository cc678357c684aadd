"""The HTTP server as a process of its own, until it is told to stop."""

import asyncio
from collections.abc import Callable
from contextlib import closing

from sendoff.mcp_server.http import serving
from sendoff.mcp_server.server import Tools
from sendoff.model.caller import Caller
from sendoff.operations.approvals.remote_desk import RemoteDesk
from sendoff.operations.listening import listening, stop_signal
from sendoff.operations.opening import open_for_agents
from sendoff.operations.serving import current_choices


def serve(
    workspace: str | None,
    agent: Caller,
    *,
    port: int | None,
    minimal: bool,
    announce: Callable[[str], object],
) -> None:
    """`announce` is given the URL once it answers. With no `port`, it is the one in the user's settings."""
    dispatcher = open_for_agents(workspace)
    wanted_port = current_choices(dispatcher).port if port is None else port

    async def until_stopped() -> None:
        stop = stop_signal()
        try:
            with closing(RemoteDesk(dispatcher)) as desk, listening(wanted_port) as held:
                async with serving(dispatcher, Tools(dispatcher, agent, desk, minimal=minimal), held) as url:
                    announce(url)
                    await stop.wait()
        finally:
            await dispatcher.close()

    asyncio.run(until_stopped())
