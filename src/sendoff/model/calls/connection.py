"""A connection over which messages flow: WebSocket, Socket.IO, MQTT, Kafka or server-sent events."""

from typing import ClassVar, Literal

from pydantic import Field

from sendoff.model.base import Data, Names
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.documents import DataEffect
from sendoff.model.settings import Milliseconds

Mode = Literal["websocket", "socketio", "mqtt", "kafka", "sse"]

LABELS: dict[Mode, str] = {
    "websocket": "WS",
    "socketio": "IO",
    "mqtt": "MQTT",
    "kafka": "KAFKA",
    "sse": "SSE",
}


class ConnectionKeys(CallKeys):
    kind: ClassVar[str] = "websocket"
    noun = "a connection"
    marks: ClassVar[tuple[str, ...]] = ("mode", "send", "subscribe")

    mode: Mode = "websocket"
    subscribe: Names = ()
    send: tuple[Data, ...] = ()
    wait: Milliseconds = 1000
    """How long to listen, where nobody is there to disconnect."""

    count: int | None = Field(default=None, ge=1)
    """It stops listening once this many messages have come."""


class Connection(ConnectionKeys, Call):
    type: Literal["websocket"] = "websocket"

    @property
    def label(self) -> str:
        return LABELS[self.mode]

    @property
    def effect(self) -> DataEffect:
        return "writes" if self.send else "reads"
