"""Plain WebSocket: each frame is a message."""

from typing import Self

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.line import Line, message_of
from sendoff.engine.protocols.realtime.websocket_link import WebSocketLink, open_websocket
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.outbound import Outbound
from sendoff.model.exact_json import Json


class WebSocketLine(Line):
    def __init__(self, link: WebSocketLink) -> None:
        self._link = link
        self._closing: dict[str, Json] = {}
        self.conversation = link.conversation()
        self.conversation.body = lambda: self.conversation.received() | self._closing

    @classmethod
    async def open(cls, errand: Errand, call: Connection) -> Self | Arrival:
        link = await open_websocket(errand, [name for name in call.subprotocols if name])
        return link if isinstance(link, Arrival) else cls(link)

    async def receive(self) -> None:
        async for frame in self._link.frames():
            await self.conversation.hear(message_of("received", frame))
        connection = self._link.connection
        self._closing = {"closed": {"code": connection.close_code, "reason": connection.close_reason}}

    async def send(self, message: Outbound) -> None:
        payload = message.payload()
        self.conversation.log.add(message_of("sent", payload))
        await self._link.send(payload)

    async def aclose(self) -> None:
        await self._link.aclose()
