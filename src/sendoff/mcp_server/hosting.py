"""The app as a server. It follows the person's choices, wherever they are changed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from sendoff.model.caller import Caller
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.review import Desk
from sendoff.operations.dispatcher import Dispatcher
from sendoff.operations.serving import current_choices, current_token, prepare_for_agents

_LOOK_EVERY_SECONDS = 0.2
_RETRY_SECONDS = 2


@dataclass(frozen=True)
class ServerState:
    """With neither, it is off."""

    url: str = ""
    problem: Problem | None = None


class _Setup(NamedTuple):
    """A change to any of these starts the server anew, which disconnects its clients."""

    port: int
    token: str
    agent: Caller


async def host(dispatcher: Dispatcher, desk: Desk, on_change: Callable[[ServerState], object]) -> None:
    """Goes on until it is cancelled. After a failure, such as a port that is taken, it keeps trying."""
    while True:
        try:
            await _serve_as_chosen(dispatcher, desk, on_change)
        except SendoffError as error:
            on_change(ServerState(problem=error.problem))
            await asyncio.sleep(_RETRY_SECONDS)


async def _serve_as_chosen(
    dispatcher: Dispatcher, desk: Desk, on_change: Callable[[ServerState], object]
) -> None:
    setup = _chosen(dispatcher)
    if setup is None:
        on_change(ServerState())
        await _until_changed(dispatcher, setup)
        return

    await asyncio.to_thread(import_module, "sendoff.mcp_server.http")  # it takes a second, and sends go on
    from sendoff.mcp_server.http import serving
    from sendoff.mcp_server.server import Tools
    from sendoff.operations.listening import listening

    prepare_for_agents(dispatcher)
    port = setup.port
    with listening(port) as held:  # also between two starts, when another window would take it
        while setup and setup.port == port:
            async with serving(dispatcher, Tools(dispatcher, setup.agent, desk, minimal=False), held) as url:
                on_change(ServerState(url))
                await _until_changed(dispatcher, setup)
            setup = _chosen(dispatcher)


async def _until_changed(dispatcher: Dispatcher, setup: _Setup | None) -> None:
    with suppress(SendoffError):  # it is met again, and reported, once the server has stopped
        while _chosen(dispatcher) == setup:
            await asyncio.sleep(_LOOK_EVERY_SECONDS)


def _chosen(dispatcher: Dispatcher) -> _Setup | None:
    choices = current_choices(dispatcher)
    if not choices.serves:
        return None
    agent = Caller(
        "agent", "agent", read_only=choices.read_only, production_unlocked=choices.allow_production
    )
    return _Setup(choices.port, current_token(dispatcher), agent)
