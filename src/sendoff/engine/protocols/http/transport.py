"""One request and its response on the wire. Redirects, cookies and guards are the caller's business."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import ExitStack
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from time import monotonic

import h2.exceptions
import h11
import httpx

from sendoff.engine.protocols.http import tls
from sendoff.engine.protocols.http.failures import explain_failure
from sendoff.engine.protocols.http.outgoing import Outgoing
from sendoff.engine.protocols.http.routes import Route, Router
from sendoff.engine.protocols.http.stopwatch import Stopwatch
from sendoff.engine.response import Spool
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import UsageError
from sendoff.model.origins import DEFAULT_PORTS
from sendoff.model.results import Certificate
from sendoff.model.settings import HttpSettings, Limits
from sendoff.safety import network

_ADDRESS_LIFETIME_SECONDS = 30
_PATIENCE_PER_ADDRESS_SECONDS = 3
_MOST_POOLS = 64
_FAILURES = (
    httpx.HTTPError,
    httpx.InvalidURL,
    OSError,
    UnicodeError,
    h11.ProtocolError,
    h2.exceptions.H2Error,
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


class Transport:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._router = Router()
        self._pools: dict[Route, httpx.AsyncHTTPTransport] = {}
        self._contexts: dict[tls.TlsOptions, ssl.SSLContext] = {}
        self._addresses: dict[str, tuple[float, list[str]]] = {}
        self._in_flight = 0

    async def send(self, outgoing: Outgoing, trip: Trip) -> Arrival:
        target = trip.shown_as
        self._in_flight += 1
        try:
            url = httpx.URL(outgoing.url)
            port = url.port or DEFAULT_PORTS[url.scheme]
            route = self._router.route(url.scheme, url.raw_host.decode(), port, trip.settings)
            if not route.proxy:
                return await self._send_directly(outgoing, url, route, trip)

            await self._guard_proxied(outgoing, route, trip)
            target = f"The proxy for {trip.shown_as}"
            return await self._exchange(outgoing, url, route, trip)
        except _FAILURES as error:
            raise explain_failure(error, target) from error
        finally:
            self._in_flight -= 1
            if len(self._pools) > _MOST_POOLS and not self._in_flight:
                await self.close()

    async def close(self) -> None:
        pools, self._pools = self._pools, {}
        for pool in pools.values():
            await pool.aclose()

    async def _send_directly(self, outgoing: Outgoing, url: httpx.URL, route: Route, trip: Trip) -> Arrival:
        """Connect to the very addresses that were checked, so that a second DNS answer cannot differ."""
        addresses = await self._checked_addresses(route.host, route.port, trip)
        for address in addresses[:-1]:
            try:
                return await self._exchange(
                    outgoing, url, route, trip, address, _PATIENCE_PER_ADDRESS_SECONDS
                )
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if explain_failure(error, "").problem.code.startswith("tls"):
                    raise
                if address in addresses:
                    addresses.append(addresses.pop(addresses.index(address)))  # try it last from now on
        return await self._exchange(outgoing, url, route, trip, addresses[0])

    async def _guard_proxied(self, outgoing: Outgoing, route: Route, trip: Trip) -> None:
        """A proxy resolves the host itself, so the best check is what the name resolves to here."""
        hosts = [(route.host, route.port)]
        if outgoing.overrides.proxy:  # a person's own proxy may well be private; a workspace's may not
            proxy = httpx.URL(route.proxy)
            hosts.append((proxy.host, proxy.port or DEFAULT_PORTS.get(proxy.scheme, 1080)))
        for host, port in hosts:
            if network.is_guarded(trip.policy, host, port):
                await self._checked_addresses(host, port, trip)

    async def _checked_addresses(self, host: str, port: int, trip: Trip) -> list[str]:
        expires, addresses = self._addresses.get(host, (0, []))
        if expires < monotonic():
            with trip.stopwatch.measure("dns_ms"):
                addresses = await _look_up(host)
            self._addresses[host] = monotonic() + _ADDRESS_LIFETIME_SECONDS, addresses
        if network.is_guarded(trip.policy, host, port):
            network.refuse_private(addresses, trip.shown_as)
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
        with ExitStack() as files:
            request = _request(outgoing, url, files)
            request.extensions = {"trace": trip.stopwatch.trace, "timeout": {"connect": connect_seconds}}
            if address and address != route.host:
                request.url = url.copy_with(host=address)
                request.extensions["sni_hostname"] = route.host

            response = await self._pool(route).handle_async_request(request)
            try:
                certificate = _certificate(response, route)
                body = await self._download(response)
            finally:
                await response.aclose()

        return Arrival(
            status=response.status_code,
            reason=response.reason_phrase,
            http_version=response.http_version,
            headers=_as_text(response.headers),
            body=body,
            certificate=certificate,
            sent_headers=_as_text(request.headers),
        )

    async def _download(self, response: httpx.Response) -> Spool:
        if "content-encoding" in response.headers and isinstance(response.stream, httpx.AsyncByteStream):
            response.stream = _InSmallPieces(response.stream)
        body = Spool(self._limits)
        async for chunk in response.aiter_bytes():
            body.append(chunk)
        return body

    def _pool(self, route: Route) -> httpx.AsyncHTTPTransport:
        """One pool for each host, so that two names at one address never share a verified connection."""
        if route not in self._pools:
            if route.tls not in self._contexts:
                self._contexts[route.tls] = tls.make_context(route.tls)
            try:
                self._pools[route] = httpx.AsyncHTTPTransport(
                    verify=self._contexts[route.tls], http2=route.tls.http2, proxy=route.proxy or None
                )
            except ValueError:
                hint = "Use an http://, https://, socks5:// or socks5h:// address."
                raise UsageError(
                    "invalid_proxy", "The proxy's address has an unknown scheme.", hint
                ) from None
        return self._pools[route]


class _InSmallPieces(httpx.AsyncByteStream):
    """httpx decompresses each piece whole. With small ones, the size limit stops a bomb in time."""

    _SIZE = 512

    def __init__(self, stream: httpx.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            for start in range(0, len(chunk), self._SIZE):
                yield chunk[start : start + self._SIZE]

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _look_up(host: str) -> list[str]:
    try:
        return [str(ip_address(host))]
    except ValueError:
        answers = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


def _request(outgoing: Outgoing, url: httpx.URL, files: ExitStack) -> httpx.Request:
    headers = [(name.encode(), value.encode()) for name, value in outgoing.headers]
    payload = outgoing.payload
    if payload and isinstance(payload.content, Path) and not outgoing.has_header("content-length"):
        headers.append((b"Content-Length", b"%d" % payload.content.stat().st_size))
    return httpx.Request(outgoing.method, url, headers=headers, **(payload.open(files) if payload else {}))


def _certificate(response: httpx.Response, route: Route) -> Certificate | None:
    if route.scheme != "https":
        return None
    connection = response.extensions["network_stream"].get_extra_info("ssl_object")
    return tls.describe_peer(connection, verified=route.tls.verify) if connection else None


def _as_text(headers: httpx.Headers) -> list[tuple[str, str]]:
    """In their order and their own letter case, with repeats kept apart."""
    encoding = headers.encoding
    return [(name.decode(encoding), value.decode(encoding)) for name, value in headers.raw]
