"""One request and its response on the wire. Redirects, cookies and guards are the caller's business."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from time import monotonic

import h2.exceptions
import h11
import httpx
import socksio

from sendoff.engine.protocols.http import tls
from sendoff.engine.protocols.http.compression import decompress, decompress_stream
from sendoff.engine.protocols.http.failures import broken_body, explain_failure, is_tls_failure, overlong_body
from sendoff.engine.protocols.http.framing import frame
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.engine.protocols.http.pools import Pools
from sendoff.engine.protocols.http.routes import Route, Router
from sendoff.engine.protocols.http.sockets import surplus_of, use_asyncio_sockets
from sendoff.engine.protocols.http.stopwatch import Stopwatch
from sendoff.engine.protocols.http.streams import Stream
from sendoff.engine.response import Spool, content_type_of
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import NetworkError
from sendoff.model.event_stream import is_event_stream
from sendoff.model.origins import DEFAULT_PORTS, SECURE_SCHEMES, invalid_proxy, is_proxy_address, over_http
from sendoff.model.results import Certificate
from sendoff.model.settings import HttpSettings, Limits
from sendoff.safety import network

DEFAULT_TIMEOUT_MS = 30_000

_ADDRESS_LIFETIME_SECONDS = 30
PATIENCE_PER_ADDRESS_SECONDS = 3
_MOST_POOLS = 64
_FAILURES = (
    httpx.HTTPError,
    httpx.InvalidURL,
    OSError,
    UnicodeError,
    h11.ProtocolError,
    h2.exceptions.H2Error,
    socksio.SOCKSError,
)


@dataclass(frozen=True)
class Arrival:
    status: int
    reason: str
    http_version: str
    headers: list[tuple[str, str]]
    body: Spool
    certificate: Certificate | None
    sent_headers: list[tuple[str, str]]


@dataclass(frozen=True)
class Trip:
    """What the transport needs to know beyond the request itself."""

    settings: HttpSettings
    policy: NetworkPolicy
    stopwatch: Stopwatch
    shown_as: str
    own_pools: Pools | None = None
    stream: Stream = field(default_factory=Stream)

    @property
    def timeout_ms(self) -> int:
        """Zero means none."""
        return DEFAULT_TIMEOUT_MS if self.settings.timeout is None else self.settings.timeout

    def timed_out(self) -> NetworkError:
        message = f"{self.shown_as} did not finish answering within {self.timeout_ms:,} ms."
        return NetworkError("timeout", message, "Check the server, or raise settings.timeout.")

    @asynccontextmanager
    async def on_own_connection(self) -> AsyncIterator["Trip"]:
        """For auth that logs in a whole HTTP/1.1 connection, which no other request may then use."""
        pools = Pools()
        try:
            yield replace(self, settings=self.settings.replace(http2=False), own_pools=pools)
        finally:
            await pools.close()


@dataclass(frozen=True)
class Way:
    """How another protocol's own library is to reach a server."""

    route: Route
    addresses: list[str]
    """Connect to these, which were checked, and not to the name. There are none if there is a proxy."""

    context: ssl.SSLContext | None
    """None without TLS."""


class Transport:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._router = Router()
        self._pools = Pools()
        self._contexts: dict[tls.TlsOptions, ssl.SSLContext] = {}
        self._addresses: dict[str, tuple[float, list[str]]] = {}
        self._in_flight = 0
        self._wants_fresh_start = False

    async def send(self, outgoing: Outgoing, trip: Trip) -> Arrival:
        proxy = ""
        self._in_flight += 1
        try:
            url = httpx.URL(outgoing.url)
            if url.port == 0:
                raise httpx.InvalidURL("httpcore would take port 0 for the default port")
            port = url.port or DEFAULT_PORTS[url.scheme]
            route = self._router.route(url.scheme, url.raw_host.decode(), port, trip.settings)
            if trip.policy.only_local:  # to a proxy, localhost is some other machine
                route = route._replace(proxy="")
            if not (proxy := route.proxy):
                return await self._send_directly(outgoing, url, route, trip)

            await self._guard_proxied(outgoing, route, trip)
            return await self._exchange(outgoing, url, route, trip)
        except _FAILURES as error:
            # The cure is often a new certificate file under the old name, which must then be read.
            self._wants_fresh_start |= is_tls_failure(error)
            raise explain_failure(error, trip.shown_as, proxy) from error
        finally:
            self._in_flight -= 1
            if (self._wants_fresh_start or self._pools.routes > _MOST_POOLS) and not self._in_flight:
                await self.close()

    async def way(self, outgoing: Outgoing, trip: Trip) -> Way:
        try:
            url = httpx.URL(over_http(outgoing.url))
            host, port = url.raw_host.decode(), url.port or DEFAULT_PORTS[url.scheme]
            route = self._router.route(url.scheme, host, port, trip.settings)
            if trip.policy.only_local or url.scheme not in ("http", "https"):
                route = route._replace(proxy="")
            if route.proxy:
                await self._guard_proxied(outgoing, route, trip)
            addresses = [] if route.proxy else list(await self._checked_addresses(host, port, trip))
        except _FAILURES as error:
            raise explain_failure(error, trip.shown_as) from error
        # A context of its own, since httpcore would otherwise have told it to offer HTTP/2.
        return Way(route, addresses, tls.make_context(route.tls) if url.scheme in SECURE_SCHEMES else None)

    async def close(self) -> None:
        self._contexts.clear()
        self._wants_fresh_start = False
        await self._pools.close()

    async def _send_directly(self, outgoing: Outgoing, url: httpx.URL, route: Route, trip: Trip) -> Arrival:
        """Connect to the very addresses that were checked, so that a second DNS answer cannot differ."""
        addresses = await self._checked_addresses(route.host, route.port, trip)
        *others, last = addresses
        for address in others:
            try:
                return await self._exchange(outgoing, url, route, trip, address, PATIENCE_PER_ADDRESS_SECONDS)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if is_tls_failure(error):
                    raise
                addresses.remove(address)
                addresses.append(address)  # try it last from now on
        return await self._exchange(outgoing, url, route, trip, last)

    async def _guard_proxied(self, outgoing: Outgoing, route: Route, trip: Trip) -> None:
        """A proxy resolves the host itself, so the best check is what the name resolves to here."""
        hosts = [(route.host, route.port)]
        # A person's own proxy may well be private; a workspace's may not. Either would bear a load.
        if outgoing.overrides.proxy or trip.policy.only_nearby:
            proxy = _proxy_url(route.proxy)
            hosts.append((proxy.host, proxy.port or DEFAULT_PORTS.get(proxy.scheme, 1080)))
        for host, port in hosts:
            if trip.policy.only_nearby or network.is_guarded(trip.policy, host, port):
                await self._checked_addresses(host, port, trip)

    async def _checked_addresses(self, host: str, port: int, trip: Trip) -> list[str]:
        expires, addresses = self._addresses.get(host, (0, []))
        if expires < monotonic():
            with trip.stopwatch.measure("dns_ms"):
                addresses = await _look_up(host)
            self._addresses[host] = monotonic() + _ADDRESS_LIFETIME_SECONDS, addresses
        if network.is_guarded(trip.policy, host, port):
            network.refuse_private(addresses, trip.shown_as)
        if trip.policy.only_local:
            network.refuse_remote(addresses, trip.shown_as)
        if trip.policy.only_nearby:
            network.refuse_distant(addresses, trip.shown_as)
        return addresses

    async def _exchange(
        self,
        outgoing: Outgoing,
        url: httpx.URL,
        route: Route,
        trip: Trip,
        address: str | None = None,
        connect_seconds: float | None = None,
    ) -> Arrival:
        async with AsyncExitStack() as stack:
            pool = await stack.enter_async_context(
                (trip.own_pools or self._pools).lent(route, self._new_pool)
            )
            request = frame(outgoing, url, stack.enter_context(ExitStack()))
            request.extensions = {"trace": trip.stopwatch.trace, "timeout": {"connect": connect_seconds}}
            if address and address != route.host:
                request.url = url.copy_with(host=address)
                request.extensions["sni_hostname"] = route.host

            response = await pool.send(request)
            try:
                arrival = Arrival(
                    status=response.status_code,
                    reason=response.reason_phrase,
                    http_version=response.http_version,
                    headers=as_text(response.headers),
                    body=Spool(self._limits),
                    certificate=_certificate(response, route),
                    sent_headers=as_text(request.headers),
                )
                return await self._download(response, arrival, trip)
            finally:
                await response.aclose()

    async def _download(self, response: httpx.Response, arrival: Arrival, trip: Trip) -> Arrival:
        codings = response.headers.get_list("content-encoding", split_commas=True)
        if response.is_success and is_event_stream(content_type_of(arrival.headers)):
            await trip.stream.follow(arrival, decompress_stream(response.aiter_raw(), codings, self._limits))
            return arrival

        try:
            async for chunk in response.aiter_raw():
                arrival.body.append(chunk)
        except (httpx.RemoteProtocolError, httpx.ReadError) as error:
            raise broken_body(trip.shown_as, arrival.status, response.headers, arrival.body.size) from error
        if arrival.http_version != "HTTP/2" and (surplus := surplus_of(response)):
            await response.extensions["network_stream"].aclose()  # or it would begin the next response
            if surplus.strip() and response.headers.get("content-length") == str(arrival.body.size):
                raise overlong_body(trip.shown_as, arrival.status, arrival.body.size)
        if not codings:
            return arrival
        return replace(arrival, body=await decompress(arrival.body, codings, self._limits))

    def _new_pool(self, route: Route) -> httpx.AsyncHTTPTransport:
        # Plain HTTP never uses its context, so it need not wait for the system's store to be read.
        is_secure = route.scheme == "https"
        context = self._context(route.tls) if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        pool = httpx.AsyncHTTPTransport(verify=context, http2=route.tls.http2, proxy=self._proxy(route))
        return use_asyncio_sockets(pool)

    def _proxy(self, route: Route) -> httpx.Proxy | None:
        if not route.proxy:
            return None
        url = _proxy_url(route.proxy)
        # The proxy is another server: the client certificate and `verifyTls` were not meant for it.
        options = tls.TlsOptions(ca_files=route.tls.ca_files, http2=False)
        return httpx.Proxy(url, ssl_context=self._context(options) if url.scheme == "https" else None)

    def _context(self, options: tls.TlsOptions) -> ssl.SSLContext:
        if options not in self._contexts:
            self._contexts[options] = tls.make_context(options)
        return self._contexts[options]


def _proxy_url(address: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        if is_proxy_address(address):
            return httpx.URL(address)
    raise invalid_proxy()


async def _look_up(host: str) -> list[str]:
    try:
        return [str(ip_address(host))]
    except ValueError:
        answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def _certificate(response: httpx.Response, route: Route) -> Certificate | None:
    if route.scheme != "https":
        return None
    connection = response.extensions["network_stream"].get_extra_info("ssl_object")
    return tls.describe_peer(connection, verified=route.tls.verify) if connection else None


def as_text(headers: httpx.Headers) -> list[tuple[str, str]]:
    """In their order and their own letter case, with repeats kept apart."""
    encoding = headers.encoding
    return [(name.decode(encoding), value.decode(encoding)) for name, value in headers.raw]
