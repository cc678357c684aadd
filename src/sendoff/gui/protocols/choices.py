"""The protocols that a person can choose, and the face that each has in the editor."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from sendoff.model.documents import Request
from sendoff.model.exact_json import Json

if TYPE_CHECKING:
    from sendoff.gui.protocols.face import Face

_FACES = {
    "http": "protocols.http:HttpFace",
    "graphql": "protocols.graphql.face:GraphqlFace",
    "grpc": "protocols.grpc.face:GrpcFace",
    "websocket": "protocols.realtime.face:ConnectionFace",
    "mcp": "protocols.mcp_call:McpFace",
    "llm": "models.face:PromptFace",
}


class Protocol(NamedTuple):
    title: str
    keys: dict[str, Json]

    def blank(self) -> Request:
        return Request.model_validate(self.keys)


PROTOCOLS = {
    "GQL": Protocol("GraphQL", {"type": "graphql"}),
    "GRPC": Protocol("gRPC", {"type": "grpc"}),
    "WS": Protocol("WebSocket", {"type": "websocket", "mode": "websocket"}),
    "IO": Protocol("Socket.IO", {"type": "websocket", "mode": "socketio"}),
    "MQTT": Protocol("MQTT", {"type": "websocket", "mode": "mqtt"}),
    "KAFKA": Protocol("Kafka", {"type": "websocket", "mode": "kafka"}),
    "SSE": Protocol("SSE", {"type": "websocket", "mode": "sse"}),
    "MCP": Protocol("MCP", {"type": "mcp"}),
    "LLM": Protocol("Prompt", {"type": "llm"}),
}
"""By the label that a request of each has."""


def face_class_of(request: Request) -> "type[Face[Any]]":
    found: type[Face[Any]] = resolve_name(f"sendoff.gui.{_FACES[request.protocol]}")
    return found
