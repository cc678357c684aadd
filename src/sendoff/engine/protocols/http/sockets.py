"""httpcore's sockets, straight on asyncio. Its default goes through anyio, which slows every request."""

import asyncio
import ssl
from collections.abc import Iterable
from typing import Any

import httpcore
import httpx

_BUFFERED_BYTES = 1024 * 1024


def use_asyncio_sockets(transport: httpx.AsyncHTTPTransport) -> httpx.AsyncHTTPTransport:
    """httpcore takes a backend as an argument, but httpx has no way to pass one on."""
    transport._pool._network_backend = _Backend()
    return transport


def surplus_of(response: httpx.Response) -> bytes:
    """What had come beyond the end of an HTTP/1 response once that was read. Only httpcore's parser knows."""
    stream: Any = response.stream
    surplus: bytes = stream._httpcore_stream._stream._connection._h11_state.trailing_data[0]
    return surplus


class _Backend(httpcore.AsyncNetworkBackend):
    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        try:
            async with asyncio.timeout(timeout):
                return _Stream(*await asyncio.open_connection(host, port, limit=_BUFFERED_BYTES))
        except TimeoutError as error:
            raise httpcore.ConnectTimeout from error
        except OSError as error:
            raise httpcore.ConnectError from error


class _Stream(httpcore.AsyncNetworkStream):
    """It ignores timeouts: one covers the whole request, and works by cancelling it."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        try:
            return await self._reader.read(max_bytes)
        except OSError as error:
            raise httpcore.ReadError from error

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        try:
            self._writer.write(buffer)
            await self._writer.drain()
        except OSError as error:
            raise httpcore.WriteError from error

    async def aclose(self) -> None:
        self._writer.transport.abort()

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.AsyncNetworkStream:
        try:
            await self._shake_hands(ssl_context, server_hostname)
        except OSError as error:
            await self.aclose()
            raise httpcore.ConnectError from error
        return self

    async def _shake_hands(self, context: ssl.SSLContext, hostname: str | None) -> None:
        try:
            await self._writer.start_tls(context, server_hostname=hostname)
        except ConnectionResetError as error:  # which would not tell that it was the handshake that failed
            raise ssl.SSLEOFError from error

    def get_extra_info(self, info: str) -> Any:
        if info == "is_readable":  # of an idle connection: has the server closed it, or sent more?
            has_more = bool(self._reader._buffer)  # type: ignore[attr-defined]
            return has_more or self._reader.at_eof() or self._writer.is_closing()
        return self._writer.get_extra_info(info)
