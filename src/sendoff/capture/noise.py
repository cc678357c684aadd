"""What a recording holds that nobody would write into a collection or a flow."""

import re
from collections import Counter
from collections.abc import Sequence

from sendoff.formats.har.credentials import is_data
from sendoff.model.capture import TUNNEL, Captured, header_in
from sendoff.model.results import Header

_ASSET = re.compile(r"(?i)\.(?:css|m?js|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|otf|mp4|webm|wasm)$")
_TELEMETRY = re.compile(
    r"(?:^|\.)(?:google-analytics\.com|googletagmanager\.com|doubleclick\.net|ingest\.(?:\w+\.)?sentry\.io"
    r"|api\.segment\.io|hotjar\.com|nr-data\.net|clarity\.ms|browser-intake-[\w-]+\.\w+)$"
)
_INCIDENTAL_HEADER = re.compile(
    r"sec-.*|proxy-.*|user-agent|accept-language|cache-control|pragma|priority|dnt|expect|if-none-match"
    r"|if-modified-since|upgrade-insecure-requests|traceparent|tracestate|baggage|sentry-trace|x-b3-.*"
)


def sifted(exchanges: Sequence[Captured], *, is_for_a_flow: bool) -> tuple[list[Captured], dict[str, int]]:
    """Those worth keeping, without their incidental headers; and how many were left out, by reason."""
    kept: list[Captured] = []
    left_out = Counter[str]()
    seen: set[tuple[str, str, str]] = set()
    for exchange in exchanges:
        if reason := _noise(exchange) or (is_for_a_flow and _unrepeatable(exchange)):
            left_out[reason] += 1
            continue

        exchange = exchange.replace(request_headers=list(filter(_matters, exchange.request_headers)))
        if is_for_a_flow and kept and _polls(kept[-1], exchange):
            kept[-1] = exchange
        elif is_for_a_flow or _identity(exchange) not in seen:
            kept.append(exchange)
            seen.add(_identity(exchange))
            continue
        left_out["repeats"] += 1
    return kept, dict(left_out)


def _noise(exchange: Captured) -> str | None:
    is_asset = _ASSET.search(exchange.url.partition("?")[0]) or not is_data(exchange.content_type)
    if exchange.method == TUNNEL:
        return "HTTPS that was not decrypted"
    if exchange.status == 101 or exchange.url.startswith("ws"):
        return "WebSockets"
    if exchange.method == "OPTIONS" and header_in(exchange.request_headers, "access-control-request-method"):
        return "CORS preflights"
    if exchange.method == "GET" and is_asset:
        return "scripts, styles and media"
    return "telemetry" if _TELEMETRY.search(exchange.host) else None


def _unrepeatable(exchange: Captured) -> str | None:
    """Why a step could not expect the same response again."""
    if exchange.status is None:
        return "no response"
    if exchange.is_staged:
        return "answered by a rule"
    if exchange.status == 304:
        return "answered from a cache"
    if exchange.status == 429 or exchange.status >= 500:
        return "server failures"
    if exchange.request_body_state != "complete":
        return "a body that is binary or was cut"
    return "event streams" if exchange.content_type == "text/event-stream" else None


def _matters(header: Header) -> bool:
    name = header.name.lower()
    return not _INCIDENTAL_HEADER.fullmatch(name) and (name, header.value) != ("accept", "*/*")


def _identity(exchange: Captured) -> tuple[str, str, str]:
    return exchange.method, exchange.url, exchange.request_body


def _polls(earlier: Captured, later: Captured) -> bool:
    is_same = (earlier.url, earlier.request_headers, earlier.status) == (
        later.url,
        later.request_headers,
        later.status,
    )
    return is_same and earlier.method == later.method == "GET"
