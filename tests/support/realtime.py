"""Real WebSocket, Socket.IO and SSE servers on loopback, which run on a thread of their own."""

import asyncio
import json
import logging
import ssl
import threading
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from pathlib import Path

import socketio
import trustme
from aiohttp import web
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

_QUIET = logging.Logger("quiet", logging.CRITICAL)


class Certificates:
    """For the name localhost alone, so a client that checked the address would refuse it."""

    def __init__(self, folder: Path) -> None:
        authority = trustme.CA()
        issued = authority.issue_cert("localhost")
        self.ca_pem = authority.cert_pem.bytes()
        self.file = folder / "server.pem"
        issued.private_key_and_cert_chain_pem.write_to_path(str(self.file))
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        issued.configure_cert(self.context)


class Servers:
    def __init__(self, certificates: Certificates) -> None:
        self.certificates = certificates
        self.heard: list[str | bytes] = []
        """Every frame that the WebSocket server got."""

        self.tunnels: list[str] = []
        """What the proxy was asked to connect to."""

        self._running = AsyncExitStack()
        self._loop = asyncio.new_event_loop()

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)

    def listen(self, handler, context: ssl.SSLContext | None = None) -> int:
        """Serve plain streams on one more port."""

        async def quietly(reader, writer):
            with suppress(OSError, EOFError):
                await handler(reader, writer)
            writer.close()

        server = self.run(asyncio.start_server(quietly, "127.0.0.1", 0, ssl=context))
        self._running.callback(server.close)
        return server.sockets[0].getsockname()[1]

    async def _start(self) -> None:
        self.ws = f"ws://127.0.0.1:{await self._serve_websockets(None)}"
        self.wss = f"wss://localhost:{await self._serve_websockets(self.certificates.context)}"

        app = web.Application()
        app.router.add_route("*", "/events/{how}", _events)
        _socketio_server().attach(app)
        _socketio_server().attach(app, socketio_path="live")
        _socketio_server(transports=["polling"]).attach(app, socketio_path="polled")
        runner = web.AppRunner(app, shutdown_timeout=0.01, handler_cancellation=True, logger=_QUIET)
        await runner.setup()
        self._running.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.http = f"http://127.0.0.1:{runner.addresses[0][1]}"

    async def _stop(self) -> None:
        await self._running.aclose()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    async def _serve_websockets(self, context: ssl.SSLContext | None) -> int:
        server = await self._running.enter_async_context(
            serve(
                self._talk,
                "127.0.0.1",
                0,
                ssl=context,
                process_request=_admit,
                select_subprotocol=lambda _, offered: "chat.v2" if "chat.v2" in offered else None,
                close_timeout=0.1,
                logger=_QUIET,
            )
        )
        return server.sockets[0].getsockname()[1]

    async def _talk(self, connection) -> None:
        with suppress(ConnectionClosed):
            match connection.request.path.partition("?")[0].strip("/").split("/"):
                case ["headers"]:
                    await connection.send(json.dumps(list(connection.request.headers.raw_items())))
                case ["greets"]:
                    await connection.send("welcome")
                case ["closes"]:
                    await connection.send("first")
                    await connection.close(4001, "done here")
                case ["drops"]:
                    await connection.send("first")
                    connection.transport.close()
                case ["floods", size]:
                    while True:
                        await connection.send("x" * int(size))
                        await asyncio.sleep(0)
            async for frame in connection:
                self.heard.append(frame)
                await connection.send(frame)

    async def _tunnel(self, reader, writer) -> None:
        target = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
        self.tunnels.append(target)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(target.rpartition(":")[2]))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))


async def _copy(reader, writer) -> None:
    while data := await reader.read(65536):
        writer.write(data)
    writer.close()


def _admit(connection, request):
    if request.path == "/private":
        return connection.respond(401, "Log in first.")
    if request.path.startswith("/moved?"):
        response = connection.respond(307, "")
        response.headers["Location"] = request.path.partition("?")[2]
        return response
    return None


def _socketio_server(**options: object) -> socketio.AsyncServer:
    server = socketio.AsyncServer(async_mode="aiohttp", async_handlers=False, ping_interval=1, **options)
    transports = {}

    @server.on("connect")
    async def connect(sid, environ):
        transports[sid] = environ["aiohttp.request"].transport

    @server.on("connect", namespace="/staff")
    async def connect_staff(sid, environ, auth):
        if (auth or {}).get("badge") != 7:
            raise socketio.exceptions.ConnectionRefusedError("Staff only")
        await server.emit("welcome", environ["QUERY_STRING"], to=sid, namespace="/staff")

    @server.on("*")
    async def answer(event, sid, *arguments):
        match event:
            case "add":
                return sum(arguments)
            case "kick":
                await server.disconnect(sid)
            case "drop":
                transports[sid].close()
            case "flood":
                server.start_background_task(_flood, server, sid, arguments[0])
            case _:
                await server.emit(event, arguments, to=sid)
        return None

    return server


async def _flood(server: socketio.AsyncServer, sid: str, size: int) -> None:
    queue = server.eio.sockets[server.manager.eio_sid_from_sid(sid, "/")].queue
    while server.manager.is_connected(sid, "/"):
        await server.emit("tick", "x" * size, to=sid)
        await asyncio.sleep(0.01 if queue.qsize() > 8 else 0)


async def _events(request: web.Request) -> web.StreamResponse:
    how, last_id = request.match_info["how"], int(request.headers.get("Last-Event-ID", 0))
    if how == "private":
        return web.json_response({"error": "Log in first."}, status=401)
    if how == "resumes" and last_id >= 3:
        return web.Response(status=204)

    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    match how:
        case "echoes":
            said = {"method": request.method, "body": await request.text(), "after": last_id}
            await response.write(f"\ufeffdata: {json.dumps(said)}\r\n\r\n".encode())
        case "resumes":
            await response.write(f"retry: 100\nid: {last_id + 1}\ndata: {last_id + 1}\n\n".encode())
        case "drops":
            await response.write(b"data: first\n\ndata: unfinished")
            request.transport.close()
        case "floods":
            while True:
                await response.write(b"data: " + b"x" * int(request.query["size"]) + b"\n\n")
                await asyncio.sleep(0)
        case _:
            await response.write(
                b': hello\n\nevent: price\nid: 1\ndata: {"cents": 1.10}\n\ndata: a\ndata: b\n\n'
            )
            await asyncio.Future()
    return response


@contextmanager
def running_servers(folder: Path) -> Iterator[Servers]:
    servers = Servers(Certificates(folder))
    thread = threading.Thread(target=servers._loop.run_forever, daemon=True)
    thread.start()
    servers.run(servers._start())
    servers.proxy = f"http://127.0.0.1:{servers.listen(servers._tunnel)}"
    try:
        yield servers
    finally:
        servers.run(servers._stop())
        servers._loop.call_soon_threadsafe(servers._loop.stop)
        thread.join()
        servers._loop.close()
