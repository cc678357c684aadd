"""The transport of load tests: aiohttp, wherever that sends the very bytes that httpx would."""

import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import aiohttp
import httpx
from aiohttp.http import HttpProcessingError
from multidict import CIMultiDict
from yarl import URL

from sendoff.engine.protocols.http import tls
from sendoff.engine.protocols.http.compression import decompress, decompress_stream
from sendoff.engine.protocols.http.failures import broken_body, explain_failure
from sendoff.engine.protocols.http.framing import frame
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.engine.protocols.http.routes import Route
from sendoff.engine.protocols.http.transport import Arrival, Transport, Trip, as_text
from sendoff.engine.response import Spool, content_type_of
from sendoff.model.errors import SendoffError
from sendoff.model.event_stream import is_event_stream
from sendoff.model.results import Certificate
from sendoff.model.settings import Limits

Response = aiohttp.ClientResponse

_LONGEST_HEADER = 100 * 1024  # as in httpcore
_ACTED_ON = frozenset({"transfer-encoding", "expect", "upgrade"})  # aiohttp does more than send these
_SENT_WITHOUT_LENGTH = frozenset({"GET", "HEAD", "OPTIONS", "TRACE"})  # it adds one to any other
_BROKEN = (aiohttp.ClientError, HttpProcessingError)  # a bad chunk is no ClientError
_NO_TIMEOUT = aiohttp.ClientTimeout(total=None, sock_connect=None)


@dataclass(frozen=True)
class Wire:
    """A request as it leaves for an address that the guards have passed. It can be sent again and again."""

    client: aiohttp.ClientSession
    method: str
    url: URL
    headers: CIMultiDict[str]
    body: bytes | None
    server_name: str | None
    trip: Trip
    timeout: aiohttp.ClientTimeout = field(default=_NO_TIMEOUT)

    async def open(self) -> Response:
        return await self.client.request(
            self.method,
            self.url,
            headers=self.headers,
            data=self.body,
            allow_redirects=False,
            server_hostname=self.server_name,
            timeout=self.timeout,
            skip_auto_headers=None if self.method == "GET" else ("Content-Type",),
        )

    async def repeat(self, status: int) -> Response | None:
        """Send it, and read the answer to its end. One with another `status` or a cookie is given unread."""
        try:
            response = await self.open()
            if response.status != status or "Set-Cookie" in response.headers:
                return response
            try:
                if response.content.is_eof():
                    return None
                with _noticing_bad_chunks(response):
                    while await response.content.readany():
                        pass
            finally:
                response.release()
        except (*_BROKEN, OSError) as error:
            raise self._explain(error) from None
        return None

    def _explain(self, error: Exception) -> SendoffError:
        if isinstance(error, TimeoutError):
            return self.trip.timed_out()
        return explain_failure(_as_from_httpx(error), self.trip.shown_as)


@dataclass
class Handover:
    """What passes between a task that repeats a request and the transport, around the pipeline."""

    opened: Response | None = None
    """The next exchange takes this as its response, and sends nothing."""

    wire: Wire | None = None
    """What the latest exchange sent, if that can be repeated."""


HANDOVER = ContextVar[Handover | None]("handover", default=None)


class _Line(NamedTuple):
    client: aiohttp.ClientSession
    certificate: Certificate | None


class SwiftTransport(Transport):
    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._lines: dict[Route, _Line] = {}

    async def shut_down(self) -> None:
        """Unlike `close`, which the transport calls itself, this ends its wires too."""
        await self.close()
        while self._lines:
            await self._lines.popitem()[1].client.close()

    async def _exchange(
        self,
        outgoing: Outgoing,
        url: httpx.URL,
        route: Route,
        trip: Trip,
        address: str | None = None,
        connect_seconds: float | None = None,
    ) -> Arrival:
        handover = HANDOVER.get() or Handover()
        if route.scheme == "http" and address:
            self._open_line(route, None)
        wire = self._wire(outgoing, url, route, trip, address) if address and route in self._lines else None
        handover.wire = None
        if wire is None:
            arrival = await super()._exchange(outgoing, url, route, trip, address, connect_seconds)
            if address and arrival.http_version != "HTTP/2":  # which only asking the server can tell
                self._open_line(route, arrival.certificate)
            return arrival

        if connect_seconds:
            wire = replace(wire, timeout=aiohttp.ClientTimeout(total=None, sock_connect=connect_seconds))
        opened, handover.opened = handover.opened, None
        with _translated():
            with trip.stopwatch.measure("wait_ms"):
                response = opened or await wire.open()
            try:
                with trip.stopwatch.measure("download_ms"):
                    arrival = await self._read(response, wire, self._lines[route].certificate)
            finally:
                response.release()

        if not is_event_stream(content_type_of(arrival.headers)):
            whole = aiohttp.ClientTimeout(total=trip.timeout_ms / 1000 or None, ceil_threshold=3600)
            handover.wire = replace(wire, timeout=whole)
        return arrival

    def _open_line(self, route: Route, certificate: Certificate | None) -> None:
        if route in self._lines:
            return
        context: ssl.SSLContext | bool = tls.make_context(route.tls) if route.scheme == "https" else True
        client = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=context),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_field_size=_LONGEST_HEADER,
            max_line_size=_LONGEST_HEADER,
        )
        client._retry_connection = False  # it would repeat a request unasked, and hide the failure
        self._lines[route] = _Line(client, certificate)

    def _wire(
        self, outgoing: Outgoing, url: httpx.URL, route: Route, trip: Trip, address: str
    ) -> Wire | None:
        """None if aiohttp would send it otherwise."""
        if trip.own_pools or (outgoing.payload and not isinstance(outgoing.payload.content, str)):
            return None
        request = frame(outgoing, url, ExitStack())  # which has no file to close
        headers, names = as_text(request.headers), request.headers.keys()
        if len(names) < len(headers) or not _ACTED_ON.isdisjoint(names):
            return None
        if "content-length" not in names and outgoing.method not in _SENT_WITHOUT_LENGTH:
            return None

        host, target = f"[{address}]" if ":" in address else address, url.raw_path.decode()
        pinned = URL(f"{route.scheme}://{host}:{route.port}{target}", encoded=True)
        if pinned.raw_path_qs != target or outgoing.method == "CONNECT":
            return None
        server_name = route.host if route.scheme == "https" else None
        client, body = self._lines[route].client, request.content or None
        return Wire(client, outgoing.method, pinned, CIMultiDict(headers), body, server_name, trip)

    async def _read(self, response: Response, wire: Wire, certificate: Certificate | None) -> Arrival:
        headers = httpx.Headers(response.raw_headers)
        arrival = Arrival(
            status=response.status,
            reason=(response.reason or "").encode("ascii", "ignore").decode(),
            http_version="HTTP/1.0" if response.version == aiohttp.HttpVersion10 else "HTTP/1.1",
            headers=as_text(headers),
            body=Spool(self._limits),
            certificate=certificate,
            sent_headers=list(wire.headers.items()),
        )
        codings = headers.get_list("content-encoding", split_commas=True)
        if httpx.codes.is_success(arrival.status) and is_event_stream(content_type_of(arrival.headers)):
            await wire.trip.stream.follow(
                arrival, decompress_stream(response.content.iter_any(), codings, self._limits)
            )
            return arrival

        try:
            with _noticing_bad_chunks(response):
                while chunk := await response.content.readany():
                    arrival.body.append(chunk)
        except _BROKEN as error:
            raise broken_body(wire.trip.shown_as, arrival.status, headers, arrival.body.size) from error
        return replace(arrival, body=await decompress(arrival.body, codings, self._limits))


@contextmanager
def _noticing_bad_chunks(response: Response) -> Iterator[None]:
    """At a malformed chunk aiohttp closes the connection, but leaves whoever reads the body waiting."""
    protocol = response.connection.protocol if response.connection else None
    if protocol is None:  # the body is whole already
        yield
        return

    def wake_reader(_: object = None) -> None:
        error = protocol.exception()
        if isinstance(error, HttpProcessingError) and not response.content.is_eof():
            response.content.set_exception(error)

    wake_reader()
    with ExitStack() as watching:
        if closed := protocol.closed:
            closed.add_done_callback(wake_reader)
            watching.callback(closed.remove_done_callback, wake_reader)
        yield


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except _BROKEN as error:
        translation = _as_from_httpx(error)
        raise translation from translation.__cause__


def _as_from_httpx(error: Exception) -> httpx.HTTPError:
    """So that both clients' failures are put in the same words. The cause is the socket's own error."""
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        translation: httpx.HTTPError = httpx.ConnectError("")
    else:
        translation = httpx.RemoteProtocolError("")
    translation.__cause__ = error.__cause__ or error
    return translation
