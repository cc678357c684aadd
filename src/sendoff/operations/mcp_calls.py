"""What the operations that speak to an MCP server share."""

from dataclasses import replace
from http import HTTPStatus
from typing import Literal

from pydantic import Field

from sendoff.model import exact_json
from sendoff.model.calls.mcp import McpCall
from sendoff.model.content import content_of
from sendoff.model.documents import Request
from sendoff.model.errors import LimitError, NetworkError
from sendoff.model.exact_json import Json
from sendoff.model.mcp.offers import McpOffers
from sendoff.model.results import Exchange
from sendoff.model.settings import Limits
from sendoff.model.tree import Step
from sendoff.operations.arguments import AnyText
from sendoff.operations.calling import CallArguments
from sendoff.operations.definition import Context

_HINTS = {
    HTTPStatus.UNAUTHORIZED: "Give it its credentials, as headers in mcp.json or as the call's auth.",
    HTTPStatus.FORBIDDEN: "Check its credentials, and what they allow.",
    HTTPStatus.NOT_FOUND: "Check the URL's path, which often ends in /mcp or /sse.",
}


class ReachesServer(CallArguments):
    server: AnyText = Field(default="", description="Its name from list_mcp_servers, or an http(s) URL.")
    transport: Literal["http", "sse"] | None = Field(
        default=None, description="For a URL. By default streamable HTTP is tried, then SSE."
    )

    def keys(self) -> dict[str, Json]:
        return {"server": self.server or None, "transport": self.transport}

    def mcp_step(self, context: Context) -> Step:
        return self.step(context, McpCall, self.keys())

    def listing_step(self, context: Context) -> Step:
        step = self.step(context, McpCall, ReachesServer.keys(self))
        return replace(step, request=as_listing(step.request), ref=None)


def as_listing(call: Request) -> Request:
    """Only the way to its server is kept."""
    unasked = dict.fromkeys(("name", "tool", "resource", "prompt", "pre_request_script", "test_script"), "")
    return call.replace(**unasked, arguments=None, assertions=(), extract={})


def body_of(exchange: Exchange, limits: Limits) -> dict[str, Json]:
    try:
        body: dict[str, Json] = exact_json.loads(content_of(exchange).text() or "{}")
    except ValueError:
        raise LimitError("The size of the answer", "historyBodyBytes", limits.history_body_bytes) from None
    return body


def offers_in(exchange: Exchange, limits: Limits) -> McpOffers:
    body = body_of(exchange, limits)
    if exchange.status == HTTPStatus.OK:
        return McpOffers.read(body)
    said = body.get("error", {}).get("message") or exchange.reason or ""
    hint = next(
        (hint for status, hint in _HINTS.items() if status == exchange.status), "Check the server's log."
    )
    raise NetworkError("listing_failed", f"The server did not say what it offers. {said}".strip(), hint)
