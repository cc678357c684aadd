"""A loopback HTTP server that lets in programs and pages of this machine, and no other site."""

import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

from aiohttp import web

from sendoff.model.origins import matches, origin_of
from sendoff.model.traffic import SANDBOX_HEADER
from sendoff.sandbox.messages import Answer, plain_refusal

Headers = list[tuple[str, str]]
Handler = Callable[[web.BaseRequest, Headers], Awaitable[web.StreamResponse]]
"""It is also given the headers that its response must have."""

_LOCAL = r"(?:(?:[a-z0-9-]+\.)*localhost|127\.0\.0\.1|\[::1\])(?::\d+)?"
_LOCAL_HOST = re.compile(_LOCAL, re.IGNORECASE)
_LOCAL_ORIGIN = re.compile(f"https?://{_LOCAL}", re.IGNORECASE)
_USUALLY_EXPOSED = "*, Retry-After, Location, Link, X-Total-Count, Idempotent-Replayed"
_LAST_WORDS_SECONDS = 0.1
_MARK = (SANDBOX_HEADER, "true")


def url_of(listener: socket.socket) -> str:
    return "http://{}:{}".format(*listener.getsockname())


def response_of(answer: Answer, more: Headers) -> web.Response:
    return web.Response(status=answer.status, headers=[*answer.headers, *more], body=answer.body)


@asynccontextmanager
async def hosted(handle: Handler, listener: socket.socket, origins: Sequence[str] = ()) -> AsyncIterator[str]:
    """Gives its URL. `origins` are the sites whose pages may call it, beside those on localhost."""

    async def admit(request: web.BaseRequest) -> web.StreamResponse:
        if objection := _objection(request, origins):
            return response_of(plain_refusal(403, objection), [])
        if (origin := request.headers.get("Origin")) is None:
            return await handle(request, [_MARK])
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            return web.Response(status=204, headers=[_MARK, *_sharing_with(origin), *_preflight(request)])
        return await handle(request, [_MARK, *_sharing_with(origin)])

    # A handler is cancelled when its client leaves, which is how a client's timeout is seen.
    server = web.Server(admit, handler_cancellation=True, access_log=None)
    runner = web.ServerRunner(server, shutdown_timeout=_LAST_WORDS_SECONDS)
    await runner.setup()
    try:
        url = url_of(listener)
        await web.SockSite(runner, listener).start()
        yield url
    finally:
        await runner.cleanup()


def _objection(request: web.BaseRequest, origins: Sequence[str]) -> str:
    headers = request.headers
    if not _LOCAL_HOST.fullmatch(headers.get("Host", "")):  # as after DNS rebinding
        return "This server answers only to localhost and 127.0.0.1."
    if (origin := headers.get("Origin")) is None:
        is_embedded = (
            headers.get("Sec-Fetch-Site") == "cross-site" and headers.get("Sec-Fetch-Dest") != "document"
        )
        return "Another site may not embed this server." if is_embedded else ""
    if _LOCAL_ORIGIN.fullmatch(origin) or any(matches(it, origin_of(origin) or "") for it in origins):
        return ""
    return "Pages of that origin may not call this server. Start it with --allow-origin."


def _sharing_with(origin: str) -> Headers:
    """With credentials, a browser does not take `*` to mean every header."""
    return [
        ("Access-Control-Allow-Origin", origin),
        ("Access-Control-Allow-Credentials", "true"),
        ("Access-Control-Expose-Headers", _USUALLY_EXPOSED),
        ("Vary", "Origin"),
    ]


def _preflight(request: web.BaseRequest) -> Headers:
    return [
        ("Access-Control-Allow-Methods", request.headers["Access-Control-Request-Method"]),
        ("Access-Control-Allow-Headers", request.headers.get("Access-Control-Request-Headers", "")),
        ("Access-Control-Allow-Private-Network", "true"),
    ]
