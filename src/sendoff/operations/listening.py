"""What Sendoff's HTTP servers share: the socket, uvicorn as a guest, and being told to stop."""

import asyncio
import errno
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from sendoff.model.access import MCP_HOST
from sendoff.model.errors import UsageError

LAST_WORDS_SECONDS = 1


class QuietServer(uvicorn.Server):
    """It leaves the process's logging and signals alone, since it is a guest in it."""

    def __init__(self, application: ASGIApp) -> None:
        config = uvicorn.Config(
            application,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=LAST_WORDS_SECONDS,
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def listening(port: int, host: str = MCP_HOST) -> socket.socket:
    """The system chooses the port if it is 0."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        cause = "another program or Sendoff window has it" if is_taken else error.strerror
        hint = "Choose another port." if is_taken or host == MCP_HOST else "Choose another host or port."
        raise UsageError(
            "port_unavailable", f"Sendoff cannot listen on port {port}: {cause}.", hint
        ) from None


def stop_signal() -> asyncio.Event:
    """It is set by Ctrl+C, and when the process is asked to end."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop
