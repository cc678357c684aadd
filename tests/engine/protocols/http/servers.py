"""Loopback servers beyond `Api`: one that speaks raw bytes, a proxy, and one that speaks HTTP/2."""

import asyncio
import json
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import trustme
from hypercorn.asyncio import serve
from hypercorn.config import Config

Reader, Writer = asyncio.StreamReader, asyncio.StreamWriter
Handler = Callable[[Reader, Writer], Awaitable[None]]


def server_context(certificate: trustme.LeafCert) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    return context


@asynccontextmanager
async def listening(handler: Handler, tls: ssl.SSLContext | None = None) -> AsyncIterator[str]:
    """Yields `127.0.0.1:PORT`. A connection is closed when `handler` returns."""
    connections: list[asyncio.Task[None]] = []

    async def handle(reader: Reader, writer: Writer) -> None:
        try:
            await handler(reader, writer)
        finally:
            writer.close()

    def accept(reader: Reader, writer: Writer) -> None:
        connections.append(asyncio.create_task(handle(reader, writer)))

    server = await asyncio.start_server(accept, "127.0.0.1", 0, ssl=tls)
    try:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for connection in connections:
            connection.cancel()
        await asyncio.gather(*connections, return_exceptions=True)


def answering(content: bytes) -> Handler:
    async def answer(reader: Reader, writer: Writer) -> None:
        await reader.read(65536)
        writer.write(content)

    return answer


class Proxy:
    """Forwards, tunnels and speaks SOCKS5. Whatever host is asked for, it connects to loopback."""

    def __init__(self) -> None:
        self.address = ""
        self.asked: list[str] = []
        self.heads: list[str] = []

    async def __call__(self, reader: Reader, writer: Writer) -> None:
        first = await reader.readexactly(1)
        if first == b"\x05":
            await _relay(reader, writer, await self._socks_port(reader, writer))
            return

        head = first + await reader.readuntil(b"\r\n\r\n")
        method, target, _ = head.decode().split(" ", 2)
        self.asked.append(f"{method} {target}")
        self.heads.append(head.decode())
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await _relay(reader, writer, int(target.rpartition(":")[2]))
        else:
            closing = head.replace(b"\r\n", b"\r\nConnection: close\r\n", 1)
            await _relay(reader, writer, urlsplit(target).port, closing)

    async def _socks_port(self, reader: Reader, writer: Writer) -> int:
        await reader.read(256)
        writer.write(b"\x05\x00")
        port = int.from_bytes((await reader.read(512))[-2:])
        self.asked.append(f"SOCKS {port}")
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        return port


async def _relay(reader: Reader, writer: Writer, port: int | None, first: bytes = b"") -> None:
    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
    far_writer.write(first)
    await asyncio.gather(_pump(reader, far_writer), _pump(far_reader, writer))


async def _pump(reader: Reader, writer: Writer) -> None:
    try:
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
    finally:
        writer.close()


@asynccontextmanager
async def serving_http2(certificate: trustme.LeafCert, folder: Path) -> AsyncIterator[str]:
    """Yields the URL of a server that echoes each request, and never answers at /stall."""
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"https://127.0.0.1:{listener.getsockname()[1]}"
    settings = {"bind": f"fd://{listener.detach()}", "graceful_timeout": 0, "loglevel": "ERROR"}
    config = Config.from_mapping(
        settings, certfile=str(folder / "server.pem"), keyfile=str(folder / "server.pem")
    )

    stop = asyncio.Event()
    server = asyncio.create_task(serve(_echo, config, shutdown_trigger=stop.wait))
    try:
        yield url
    finally:
        stop.set()
        await asyncio.gather(server, return_exceptions=True)


async def _echo(scope: dict[str, Any], receive: Any, send: Any) -> None:
    if scope["type"] != "http":
        return
    size, message = 0, {"more_body": True}
    while message.get("more_body") or (scope["path"] == "/stall" and message["type"] != "http.disconnect"):
        message = await receive()
        size += len(message.get("body", b""))

    headers = [[name.decode(), value.decode()] for name, value in scope["headers"]]
    seen = {"version": scope["http_version"], "headers": headers, "size": size, "port": scope["client"][1]}
    await send({"type": "http.response.start", "status": 200, "headers": []})
    await send({"type": "http.response.body", "body": json.dumps(seen).encode()})
