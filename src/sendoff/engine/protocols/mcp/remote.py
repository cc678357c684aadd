"""A server at a URL, over streamable HTTP or the older HTTP with SSE."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Literal

import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from sendoff.engine.protocols.http import tls
from sendoff.engine.protocols.http.failures import is_tls_failure
from sendoff.engine.protocols.http.transport import PATIENCE_PER_ADDRESS_SECONDS, Way
from sendoff.engine.protocols.mcp.link import Link, Streams
from sendoff.model import exact_json
from sendoff.model.errors import LimitError, UsageError
from sendoff.model.event_stream import is_event_stream
from sendoff.model.origins import origin_after, origin_of
from sendoff.model.results import Certificate
from sendoff.model.settings import Limits

_FAREWELL_SECONDS = 2
_KEEPS_THE_BODY = (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT)
_NOT_ABOUT_THE_CALL = (401, 403, 407, 429, 502, 503, 504)
"""These are told as HTTP statuses even with a JSON-RPC error in the body, so that auth and retries work."""

_OF_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding")


class HttpAnswerError(httpx2.RequestError):
    """The server answered in HTTP, and not in JSON-RPC. The SDK would keep the status to itself."""

    def __init__(self, response: httpx2.Response, *, had_session: bool) -> None:
        super().__init__(f"HTTP {response.status_code}")
        self.response = response
        self.is_session_gone = had_session and response.status_code == HTTPStatus.NOT_FOUND


class RemoteLink(Link):
    def __init__(
        self, transport: Literal["http", "sse"], url: str, headers: dict[str, str], way: Way, limits: Limits
    ) -> None:
        self.transport = transport
        self._url = url
        self._headers = {name.encode(): value.encode() for name, value in headers.items()}
        self._wire = _Wire(way, limits, is_sse=transport == "sse")
        self._largest = limits.message_bytes

    @property
    def certificate(self) -> Certificate | None:  # type: ignore[override]
        return self._wire.certificate

    @asynccontextmanager
    async def opened(self, on_failure: Callable[[Exception], None]) -> AsyncIterator[Streams]:
        # The call's own timeout covers everything, and the proxy has been chosen already.
        client = httpx2.AsyncClient(
            transport=self._wire, headers=self._headers, timeout=None, trust_env=False
        )
        if self.transport == "sse":
            self._wire.on_failure = on_failure  # there, a POST that fails would leave its call waiting
            async with sse_client(
                self._url, httpx_client_factory=lambda *_, **__: client, max_sse_event_size=self._largest
            ) as streams:
                yield streams
            return

        async with (
            client,
            streamable_http_client(
                self._url,
                http_client=client,
                max_sse_event_size=self._largest,
                keep_open_on_network_error=True,
            ) as streams,
        ):
            yield streams


class _Wire(httpx2.AsyncBaseTransport):
    """Connects to the addresses that the network guard has checked, and to no other."""

    def __init__(self, way: Way, limits: Limits, *, is_sse: bool) -> None:
        self.certificate: Certificate | None = None
        self.on_failure: Callable[[Exception], None] = lambda _: None
        self._route = way.route
        self._addresses = list(way.addresses)
        self._limits = limits
        self._is_sse = is_sse
        try:
            self._pool = httpx2.AsyncHTTPTransport(verify=way.context or False, proxy=way.route.proxy or None)
        except (ValueError, httpx2.InvalidURL):
            hint = "Write settings.proxy or HTTP_PROXY like http://host:3128."
            raise UsageError("invalid_proxy", "The proxy's address is not valid.", hint) from None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            response = await self._send(request)
            if response.is_success and is_event_stream(response.headers.get("content-type", "")):
                return response
            response = await self._whole(response)
            if self._is_outside_the_protocol(request, response):
                raise HttpAnswerError(response, had_session="mcp-session-id" in request.headers)
        except httpx2.RequestError as error:
            self.on_failure(error)
            raise
        return response

    async def aclose(self) -> None:
        await self._pool.aclose()

    async def _send(self, request: httpx2.Request) -> httpx2.Response:
        while len(self._addresses) > 1:
            try:
                response = await self._send_to(self._addresses[0], request, PATIENCE_PER_ADDRESS_SECONDS)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                if is_tls_failure(error):
                    raise
                self._addresses = self._addresses[1:] or self._addresses
            else:
                self._addresses = self._addresses[:1]
                return response
        return await self._send_to(self._addresses[0] if self._addresses else request.url.host, request)

    async def _send_to(
        self, address: str, request: httpx2.Request, connect_seconds: float | None = None
    ) -> httpx2.Response:
        seconds = _FAREWELL_SECONDS if request.method == "DELETE" else None
        extensions = {"timeout": {"connect": connect_seconds or seconds, "read": seconds}}
        pinned = httpx2.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions=extensions | ({"sni_hostname": self._route.host} if self._addresses else {}),
        )
        response = await self._pool.handle_async_request(pinned)
        secured = response.extensions["network_stream"].get_extra_info("ssl_object")
        if secured and self._route.scheme == "https":
            self.certificate = tls.describe_peer(secured, verified=self._route.tls.verify)
        return response

    async def _whole(self, response: httpx2.Response) -> httpx2.Response:
        content = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > self._limits.message_bytes:
                    limit = LimitError("The size of a message", "messageBytes", self._limits.message_bytes)
                    raise httpx2.RequestError(str(limit)) from limit
        finally:
            await response.aclose()
        headers = [it for it in response.headers.raw if it[0].decode().lower() not in _OF_THE_WIRE]
        return httpx2.Response(response.status_code, headers=headers, content=bytes(content))

    def _is_outside_the_protocol(self, request: httpx2.Request, response: httpx2.Response) -> bool:
        status, url = response.status_code, str(request.url)
        if response.has_redirect_location:  # the SDK follows the harmless ones, and the pipeline the rest
            is_near = origin_after(url, response.headers["location"]) == origin_of(url)
            return not (is_near and status in _KEEPS_THE_BODY)
        if self._is_sse:
            return request.method == "GET" or not response.is_success
        if request.method != "POST" or not {"id", "method"} <= _object_in(request.content).keys():
            return False

        is_json = response.headers.get("content-type", "").lower().startswith("application/json")
        answer = _object_in(response.content) if is_json else {}
        if response.is_success:
            return "jsonrpc" not in answer
        is_session_gone = status == HTTPStatus.NOT_FOUND and "mcp-session-id" in request.headers
        return is_session_gone or status in _NOT_ABOUT_THE_CALL or not {"jsonrpc", "error"} <= answer.keys()


def _object_in(content: bytes) -> dict[str, exact_json.Json]:
    with suppress(ValueError):
        if isinstance(document := exact_json.loads(content), dict):
            return document
    return {}
