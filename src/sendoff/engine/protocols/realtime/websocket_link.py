"""Open a WebSocket for an errand. Socket.IO, MQTT and GraphQL's subscriptions travel over one too."""

import logging
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast
from urllib.parse import urlsplit

from websockets import exceptions
from websockets.asyncio.client import ClientConnection, connect
from websockets.client import ClientProtocol
from websockets.frames import CloseCode
from websockets.protocol import State
from websockets.typing import Subprotocol
from websockets.uri import parse_uri

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http import tls
from sendoff.engine.protocols.http.outgoing import DEFAULT_HEADERS
from sendoff.engine.protocols.http.transport import Arrival, Way
from sendoff.engine.protocols.realtime.dialling import certificate_of, dial
from sendoff.engine.protocols.realtime.line import too_large
from sendoff.model.errors import NetworkError, SendoffError, UsageError
from sendoff.model.origins import over_http
from sendoff.model.results import Certificate

_SUBPROTOCOLS = "sec-websocket-protocol"
_HANDSHAKE_HEADERS = frozenset(
    {"host", "connection", "upgrade", "sec-websocket-key", "sec-websocket-version"}
    | {"sec-websocket-extensions", _SUBPROTOCOLS}
)
"""The library writes these. They come along in a request that was copied from a browser."""

_LOGGER = logging.Logger(__name__, logging.CRITICAL)  # the library would print what is also raised


@dataclass
class WebSocketLink:
    """An open WebSocket. Use it in `contextlib.aclosing`."""

    errand: Errand
    connection: ClientConnection
    certificate: Certificate | None

    @property
    def subprotocol(self) -> str:
        return self.connection.subprotocol or ""

    @property
    def is_open(self) -> bool:
        return self.connection.state is State.OPEN

    def conversation(self) -> Conversation:
        """One that bears the handshake's status and headers, for `Errand.open`."""
        response = self.connection.response
        assert response
        headers = list(response.headers.raw_items())
        status, reason = response.status_code, response.reason_phrase
        return Conversation(self.errand.log, status, reason, "HTTP/1.1", headers, self.certificate)

    async def send(self, data: str | bytes) -> None:
        try:
            await self.connection.send(data)
        except exceptions.ConnectionClosed as closed:
            raise self._failure(closed) or self.errand.lost("it closed before all was sent") from None

    async def frames(self) -> AsyncIterator[str | bytes]:
        """Until the server closes it, which the log notes. If it just vanishes, that is an error."""
        try:
            while True:
                yield await self.connection.recv()
        except exceptions.ConnectionClosed as closed:
            if failure := self._failure(closed):
                raise failure from None
            self.errand.log.note(f"The server closed the connection: {closed.rcvd}")

    async def aclose(self) -> None:
        await self.connection.close()

    def _failure(self, closed: exceptions.ConnectionClosed) -> SendoffError | None:
        if closed.rcvd and closed.rcvd_then_sent is not False:
            return None
        if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
            return too_large(self.errand)
        return self.errand.lost(closed.sent.reason if closed.sent else "")


async def open_websocket(
    errand: Errand, subprotocols: Sequence[str] = (), url: str | None = None
) -> WebSocketLink | Arrival:
    """The link, or the response with which the server turned it down.

    A `url` may differ from the errand's in its path and query, but not in its origin.
    """
    way = await errand.way()
    try:
        connection = await _connect(errand, way, url or errand.outgoing.url, subprotocols)
    except exceptions.InvalidStatus as refusal:
        response = refusal.response
        headers = list(response.headers.raw_items())
        status, reason = response.status_code, response.reason_phrase
        return errand.answer(status, reason, bytes(response.body), headers, "HTTP/1.1")
    except (exceptions.WebSocketException, OSError, ValueError) as error:
        raise _explain(error, errand, way) from None
    return WebSocketLink(errand, connection, certificate_of(connection.transport, way))


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """The pipeline follows redirects, since each has to pass the guards."""
        return exc


async def _connect(errand: Errand, way: Way, url: str, subprotocols: Sequence[str]) -> ClientConnection:
    outgoing, parts = errand.outgoing, urlsplit(over_http(url))
    scheme, server = "wss" if way.context else "ws", parts.netloc.rpartition("@")[2]
    uri = parts._replace(scheme=scheme, netloc=server, fragment="").geturl()
    typed = (outgoing.header(_SUBPROTOCOLS) or "").replace(",", " ").split()

    def named_as_typed(protocol: ClientProtocol, **options: Any) -> ClientConnection:
        if host := outgoing.header("host"):
            named = parse_uri(f"{scheme}://{host}")
            protocol.uri = replace(protocol.uri, host=named.host, port=named.port)
        return ClientConnection(protocol, **options)

    async def connect_with(**where: Any) -> ClientConnection:
        return await _Connect(
            uri,
            subprotocols=[Subprotocol(name) for name in dict.fromkeys((*subprotocols, *typed))] or None,
            additional_headers=[it for it in outgoing.headers if it[0].lower() not in _HANDSHAKE_HEADERS],
            user_agent_header=DEFAULT_HEADERS["User-Agent"],
            compression=None,  # one read could otherwise unpack to a thousand times its size
            max_size=errand.limits.message_bytes,
            max_queue=2,
            open_timeout=None,
            close_timeout=1,
            logger=_LOGGER,
            create_connection=cast(type[ClientConnection], named_as_typed),
            ssl=way.context,
            **where,
        )

    proxy = way.route.proxy
    if not proxy:
        return await dial(way, lambda address: connect_with(proxy=None, host=address))
    if proxy.startswith("https:"):  # another server, for which the client certificate was not meant
        context = tls.make_context(tls.TlsOptions(ca_files=way.route.tls.ca_files))
        return await connect_with(proxy=proxy, proxy_ssl=context)
    return await connect_with(proxy=proxy)


def _explain(error: Exception, errand: Errand, way: Way) -> SendoffError:
    """The library's own words are used only where they cannot quote what was sent."""
    server, explained = errand.server, errand.explain(error)
    if explained.problem.code.startswith("tls_"):
        return explained
    if way.route.proxy and isinstance(error, exceptions.ProxyError | exceptions.InvalidProxy | OSError):
        is_refusal = isinstance(error, exceptions.InvalidProxyStatus)
        cause = f"would not pass the connection on: {error}" if is_refusal else "could not be used"
        hint = "Check its address and credentials in settings.proxy or HTTP(S)_PROXY."
        return NetworkError("proxy_failed", f"The proxy for {server} {cause}.", hint)
    if isinstance(error, OSError):
        return explained
    if isinstance(error, exceptions.InvalidHandshake):
        hint = "Check ws:// against wss://, the path, and the subprotocols."
        return NetworkError("handshake_failed", f"{server} did not answer as a WebSocket: {error}.", hint)
    hint = "Check its URL and headers, and that each subprotocol is one word."
    return UsageError(
        "invalid_request", f"The handshake for {server} is not valid, so it was not sent.", hint
    )
