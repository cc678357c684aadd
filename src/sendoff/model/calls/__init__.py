"""Requests in other protocols than plain HTTP. A new one is a `Call`, a line here, and a `Speaker`."""

from collections.abc import Mapping

from sendoff.model.base import is_blank
from sendoff.model.calls.base import Call
from sendoff.model.calls.connection import MODES, Connection
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.calls.mcp import McpCall
from sendoff.model.calls.prompt import PromptCall

CALL_TYPES: dict[str, type[Call]] = {
    it.kind: it for it in (GraphqlCall, GrpcCall, Connection, McpCall, PromptCall)
}
CALL_LABELS = ("GQL", "GRPC", "WS", "IO", "MQTT", "KAFKA", "SSE", "MCP", "LLM")
"""What stands before a call in a list, where an HTTP request has its method."""


def call_type_of(written: Mapping[str, object]) -> type[Call] | None:
    """The type that it names, or else the one that its keys suggest. None means HTTP."""
    if not is_blank(named := written.get("type")):
        return CALL_TYPES.get(str(named).strip().lower())
    return next((it for it in CALL_TYPES.values() if any(mark in written for mark in it.marks)), None)


def advice_on_type(named: object) -> str:
    """For someone who gave a connection's mode as its type."""
    mode = str(named).strip().lower().replace(".", "")
    return f"For {MODES[mode].title}, write mode: {mode}, and no type." if mode in MODES else ""
