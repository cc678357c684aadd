"""Serve MCP mocks: over stdio, or over HTTP on loopback for as long as their session lasts."""

import asyncio
import socket
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from sendoff.mcp_testing.mocks.files import MockFiles
from sendoff.model.access import MCP_HOST, server_url

if TYPE_CHECKING:
    from pathlib import Path

    from sendoff.engine.session import Session
    from sendoff.mcp_testing.mocks.server import MockServer
    from sendoff.workspace.workspace import Workspace


class _Hosted(NamedTuple):
    url: str
    task: asyncio.Task[None]


def _hosted(_: "Workspace") -> dict[str, _Hosted]:
    return {}


def location_of(session: "Session", name: str) -> str:
    return session.workspace.kept(MockFiles).find(name).location


def url_of(session: "Session", location: str) -> str | None:
    """Where this process serves the mock, if it does."""
    found = session.workspace.kept(_hosted).get(location)
    return found.url if found and not found.task.done() else None


def start(session: "Session", location: str, port: int = 0, path: "Path | None" = None) -> str:
    """Gives its URL. One that is being served already stays where it is."""
    from sendoff.operations.listening import listening

    if url := url_of(session, location):
        return url
    server, listener = _server(session, location, path), listening(port)
    url = server_url(listener.getsockname()[1])
    task = asyncio.create_task(_over_http(server, listener))
    session.services.add(task)
    task.add_done_callback(session.services.discard)
    task.add_done_callback(lambda _: listener.close())
    session.workspace.kept(_hosted)[location] = _Hosted(url, task)
    return url


async def stop(session: "Session", location: str) -> None:
    if found := session.workspace.kept(_hosted).pop(location, None):
        found.task.cancel()
        await asyncio.wait([found.task])


async def over_stdio(session: "Session", location: str, path: "Path | None" = None) -> None:
    """Until stdin closes."""
    from mcp.server.stdio import stdio_server

    server = _server(session, location, path)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


def _server(session: "Session", location: str, path: "Path | None") -> "MockServer":
    from sendoff.mcp_testing.mocks.server import MockServer

    files = session.workspace.kept(MockFiles)
    return MockServer(lambda: files.read(location, path), session.limits)


async def _over_http(server: "MockServer", listener: socket.socket) -> None:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
    from mcp.server.transport_security import TransportSecuritySettings

    from sendoff.operations.listening import QuietServer

    hosts = [f"{name}:{listener.getsockname()[1]}" for name in (MCP_HOST, "localhost")]
    own = TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=[f"http://{it}" for it in hosts])
    sessions = StreamableHTTPSessionManager(server, security_settings=own)
    web = QuietServer(sessions.handle_request)

    async with sessions.run():
        running = asyncio.create_task(web.serve([listener]))
        with suppress(asyncio.CancelledError):  # which is how it is told to stop
            await asyncio.wait([running])
        server.streams.close()
    web.should_exit = True
    await running
