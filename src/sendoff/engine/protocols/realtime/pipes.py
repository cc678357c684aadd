"""A stream of bytes to a broker: over TCP, TLS or a WebSocket."""

import asyncio
from typing import Protocol

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.dialling import certificate_of, dial, explain_broker_failure
from sendoff.engine.protocols.realtime.line import encoded
from sendoff.engine.protocols.realtime.websocket_link import WebSocketLink, open_websocket
from sendoff.model.origins import over_http
from sendoff.model.results import Certificate

_READ_BYTES = 64 * 1024


class Pipe(Protocol):
    certificate: Certificate | None

    async def read(self) -> bytes:
        """Empty once the other side has closed it."""

    async def write(self, data: bytes) -> None: ...

    async def aclose(self) -> None: ...


async def open_pipe(errand: Errand, subprotocol: str) -> Pipe | Arrival:
    if over_http(errand.outgoing.url).lower().startswith("http"):
        link = await open_websocket(errand, [subprotocol])
        return link if isinstance(link, Arrival) else _WebSocketPipe(link)

    way = await errand.way()
    name = way.route.host if way.context else None
    try:
        reader, writer = await dial(
            way, lambda at: asyncio.open_connection(at, way.route.port, ssl=way.context, server_hostname=name)
        )
    except OSError as error:
        raise explain_broker_failure(error, errand.server) from None
    return _StreamPipe(errand, reader, writer, certificate_of(writer.transport, way))


class _StreamPipe:
    def __init__(
        self,
        errand: Errand,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        certificate: Certificate | None,
    ) -> None:
        self._errand, self._reader, self._writer, self.certificate = errand, reader, writer, certificate

    async def read(self) -> bytes:
        try:
            return await self._reader.read(_READ_BYTES)
        except OSError:
            return b""

    async def write(self, data: bytes) -> None:
        try:
            self._writer.write(data)
            await self._writer.drain()
        except OSError:
            raise self._errand.lost() from None

    async def aclose(self) -> None:
        """Closing with data unread would reset the connection, and could lose what was last written."""
        try:
            async with asyncio.timeout(1):
                while await self.read():
                    pass
        except TimeoutError:
            pass
        finally:
            self._writer.transport.abort()


class _WebSocketPipe:
    def __init__(self, link: WebSocketLink) -> None:
        self._link, self._frames, self.certificate = link, link.frames(), link.certificate

    async def read(self) -> bytes:
        async for frame in self._frames:
            if frame:
                return encoded(frame)
        return b""

    async def write(self, data: bytes) -> None:
        await self._link.send(data)

    async def aclose(self) -> None:
        await self._link.aclose()
