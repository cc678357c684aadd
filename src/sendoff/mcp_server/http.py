"""Serve any number of clients over Streamable HTTP, on loopback."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from sendoff.mcp_server.connections import SESSION_HEADER
from sendoff.mcp_server.gate import Gate
from sendoff.mcp_server.server import Tools
from sendoff.model.access import server_url
from sendoff.operations.dispatcher import Dispatcher
from sendoff.operations.listening import LAST_WORDS_SECONDS, QuietServer
from sendoff.operations.serving import current_token


@asynccontextmanager
async def serving(dispatcher: Dispatcher, tools: Tools, held: socket.socket) -> AsyncIterator[str]:
    """Yields the URL. Leaving stops all that its agents began, and leaves `held` open."""
    largest = dispatcher.session.limits.file_bytes  # an import may carry a whole file
    sessions = StreamableHTTPSessionManager(tools.server(), max_request_body_size=largest)

    with held.dup() as listener:
        port = listener.getsockname()[1]
        gate = Gate(port, lambda: current_token(dispatcher))
        unanswered: set[asyncio.Task[None]] = set()

        async def application(scope: Scope, receive: Receive, send: Send) -> None:
            request = Request(scope)
            if refusal := await gate.refusal(request):
                await refusal(scope, receive, send)
                return
            if request.method == "POST" and (task := asyncio.current_task()):
                unanswered.add(task)
                task.add_done_callback(unanswered.remove)
            try:
                await sessions.handle_request(scope, receive, send)
            finally:
                # A client that leaves says DELETE, or at least drops the stream that it holds open with GET.
                if request.method != "POST" and SESSION_HEADER in request.headers:
                    tools.connections.end(request.headers[SESSION_HEADER])
                    if request.method == "DELETE":  # a stream that was only dropped may be opened again
                        tools.announcer.leave_out(request.headers[SESSION_HEADER])

        server = QuietServer(application)
        try:
            async with sessions.run():
                running = asyncio.create_task(server.serve([listener]))
                try:
                    yield server_url(port)
                finally:
                    await tools.stop()
                    if unanswered:  # so that each agent learns why, and not just that its stream broke
                        await asyncio.wait(unanswered, timeout=LAST_WORDS_SECONDS)
        finally:
            server.should_exit = True
            await asyncio.wait([running])
