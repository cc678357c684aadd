"""Socket.IO 3 and 4, over a WebSocket or else by long polling.

python-socketio reads and writes the packets. Its client is not used, since it would choose its own
address, hide a refusal's status, and start a task for each message of a flood.
"""

import asyncio
from base64 import b64encode
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress
from functools import partial
from itertools import count
from typing import Self
from urllib.parse import urlsplit

from socketio import packet as packets

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.line import Line, message_of, too_large
from sendoff.engine.protocols.realtime.long_polling import PollingLink, open_polling
from sendoff.engine.protocols.realtime.websocket_link import WebSocketLink, open_websocket
from sendoff.model import exact_json
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.outbound import Outbound
from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.messages import Direction, Message

_CLOSE, _PING, _PONG, _MESSAGE = "1", "2", "3", "4"  # how a frame of Engine.IO 4 begins
_OWN_PARAMS = ("", "EIO", "transport")
_USUAL_PATH = "/socket.io"
_WITHOUT_WEBSOCKETS = (400, 426, 500, 501)

Link = WebSocketLink | PollingLink


class _ExactJson:
    loads = staticmethod(exact_json.loads)

    @staticmethod
    def dumps(value: Json, **_layout: object) -> str:
        return exact_json.dumps(value)


class _Packet(packets.Packet):  # type: ignore[misc]
    json = _ExactJson


class SocketIoLine(Line):
    def __init__(self, errand: Errand, call: Connection, link: Link, namespace: str) -> None:
        self._errand, self._call, self._link, self._namespace = errand, call, link, namespace
        self._packets = self._read()
        self._events = set(filter(None, call.subscribe))
        self._ids = count()
        self._awaited: dict[int, tuple[str, asyncio.Future[bool]]] = {}
        self._sending = asyncio.Lock()
        self.conversation = link.conversation()

    @classmethod
    async def open(cls, errand: Errand, call: Connection) -> Self | Arrival:
        """As in Socket.IO's own client, the URL's path is the namespace."""
        auth = _parsed(call.auth_payload, "authPayload")
        typed = urlsplit(errand.journey.outgoing.url).path
        namespace = call.namespace or ("" if _is_usual_path(typed) else typed)
        link = await _open_link(errand, call)
        if isinstance(link, Arrival):
            return link
        async with AsyncExitStack() as unless_joined:
            unless_joined.push_async_callback(link.aclose)
            line = cls(errand, call, link, "/" + namespace.strip("/"))
            if refusal := await line._join(auth):
                return refusal
            unless_joined.pop_all()
        return line

    @classmethod
    def check(cls, message: Outbound, call: Connection) -> None:
        _arguments_of(message)

    async def receive(self) -> None:
        try:
            async for packet in self._packets:
                if packet.packet_type == packets.DISCONNECT:
                    self.conversation.log.note("The server disconnected this client.")
                    return
                await self._take(packet)
        finally:
            while self._awaited:
                self._awaited.popitem()[1][1].set_result(False)

    async def send(self, message: Outbound) -> None:
        event, arguments = message.event or self._call.event or "message", _arguments_of(message)
        self.conversation.log.add(_logged("sent", event, arguments))
        if not (self._call.ack if message.ack is None else message.ack):
            await self._write(packets.EVENT, [event, *arguments])
            return

        number, acknowledged = next(self._ids), asyncio.Future[bool]()
        self._awaited[number] = event, acknowledged
        await self._write(packets.EVENT, [event, *arguments], number)
        if not await asyncio.shield(acknowledged):
            raise self._errand.lost("it closed before an event was acknowledged")

    async def subscribe(self, name: str) -> None:
        self._events.add(name)

    async def unsubscribe(self, name: str) -> None:
        self._events.discard(name)

    async def aclose(self) -> None:
        with suppress(NetworkError, TimeoutError):
            # To the server, giving up a poll has already ended the session.
            if isinstance(self._link, WebSocketLink) and self._link.is_open:
                await asyncio.wait_for(self._write(packets.DISCONNECT), 1)
        await self._link.aclose()

    async def _join(self, auth: Json) -> Arrival | None:
        greeting = await anext(self._link.frames(), "")
        if not (isinstance(greeting, str) and greeting.startswith("0{")):
            raise self._not_socketio()
        await self._write(packets.CONNECT, auth)
        async for packet in self._packets:
            if packet.packet_type == packets.CONNECT:
                return None
            if packet.packet_type == packets.CONNECT_ERROR:
                return self._errand.answer(403, "Refused", {"error": packet.data}, self.conversation.headers)
            await self._take(packet)  # python-socketio's server lets a connect handler emit before it accepts
        raise self._errand.lost("it closed before the namespace was joined")

    async def _take(self, packet: _Packet) -> None:
        match packet.packet_type, packet.data:
            case packets.EVENT | packets.BINARY_EVENT, [event, *arguments]:
                await self._hear_event(str(event), arguments, packet.id)
            case packets.ACK | packets.BINARY_ACK, list(arguments) if packet.id in self._awaited:
                event, acknowledged = self._awaited.pop(packet.id)
                acknowledged.set_result(True)
                await self.conversation.hear(_logged("received", event, arguments, ack=True))

    async def _hear_event(self, event: str, arguments: list[Json], number: int | None) -> None:
        if number is not None and self._call.ack:
            await self._write(packets.ACK, [], number)
        if event in self._events or not self._events:
            await self.conversation.hear(_logged("received", event, arguments))
        else:
            await asyncio.sleep(0)  # a flood of other events must not keep a cancel out

    async def _write(self, kind: int, data: Json = None, number: int | None = None) -> None:
        frames = _Packet(kind, data, self._namespace, number).encode()
        head, *attachments = frames if isinstance(frames, list) else [frames]
        async with self._sending:
            for frame in (_MESSAGE + head, *attachments):
                await self._link.send(frame)

    async def _read(self) -> AsyncIterator[_Packet]:
        frames = self._link.frames()
        async for frame in frames:
            if frame == _CLOSE:
                self.conversation.log.note("The server closed the connection.")
                return
            if frame == _PING:
                await self._link.send(_PONG)
            elif isinstance(frame, str) and frame.startswith(_MESSAGE):
                packet = await self._whole(frame[1:], frames)
                if (packet.namespace or "/") == self._namespace:
                    yield packet

    async def _whole(self, head: str, frames: AsyncIterator[str | bytes]) -> _Packet:
        """A packet's binary parts follow it, a frame each."""
        try:
            packet, size = _Packet(encoded_packet=head), len(head)
            while len(packet.attachments) < packet.attachment_count:
                frame = await anext(frames)
                if frame == _PING:
                    await self._link.send(_PONG)
                    continue
                if (size := size + len(frame)) > self._errand.limits.message_bytes:
                    raise too_large(self._errand)
                packet.add_attachment(frame)
        except (ValueError, LookupError, TypeError, RecursionError, StopAsyncIteration):
            raise self._not_socketio() from None
        return packet

    def _not_socketio(self) -> NetworkError:
        message = f"{self._errand.server} sent something that is not Socket.IO 3 or 4."
        return NetworkError("bad_message", message, "Check the path, or try the mode websocket.")


async def _open_link(errand: Errand, call: Connection) -> Link | Arrival:
    address = urlsplit(errand.outgoing.url)
    is_whole = errand.journey.redirects or (not call.path and _is_usual_path(address.path))
    path = address.path if is_whole else f"/{(call.path or _USUAL_PATH).strip('/')}/".replace("//", "/")
    typed = [pair for pair in address.query.split("&") if pair.partition("=")[0] not in _OWN_PARAMS]
    url = address._replace(path=path, query="&".join((*typed, "EIO=4")), fragment="").geturl()

    poll = partial(open_polling, errand, f"{url}&transport=polling")
    try:
        link = await open_websocket(errand, url=f"{url}&transport=websocket")
    except NetworkError as error:  # Node's server just hangs up on a transport that it does not offer
        if error.problem.code == "handshake_failed" and (polling := await poll()):
            return polling
        raise
    if isinstance(link, Arrival) and link.status in _WITHOUT_WEBSOCKETS:
        return await poll() or link
    return link


def _is_usual_path(path: str) -> bool:
    """As in an address that was copied from a browser."""
    return path.rstrip("/").endswith(_USUAL_PATH)


def _parsed(written: Json, what: str) -> Json:
    try:
        return exact_json.loads(written) if isinstance(written, str) else written
    except ValueError as error:
        message = f"The {what} is not valid JSON: {error}."
        raise UsageError("invalid_message", message, "Check its quotes, and its variables.") from None


def _arguments_of(message: Outbound) -> list[Json]:
    match message.format:
        case None:
            return []
        case "json":
            return [_parsed(message.json_data, "message")]
        case "args":
            if isinstance(arguments := _parsed(message.args, "list of args"), list):
                return arguments
            raise UsageError("invalid_message", "A message's args are not a list.", 'Write them as [1, "a"].')
    return [message.payload()]


def _logged(direction: Direction, event: str, arguments: list[Json], ack: bool | None = None) -> Message:
    """One argument is the data, and any other number of them is a list."""
    if len(arguments) != 1:
        return message_of(direction, _as_json(arguments), event, arguments=len(arguments), ack=ack)
    only = arguments[0]
    return message_of(direction, only if isinstance(only, bytes) else _as_json(only), event, ack=ack)


def _as_json(value: Json) -> str:
    return exact_json.dumps(_without_bytes(value))


def _without_bytes(value: Json) -> Json:
    match value:
        case bytes():
            return {"base64": b64encode(value).decode()}
        case dict():
            return {key: _without_bytes(item) for key, item in value.items()}
        case list():
            return [_without_bytes(item) for item in value]
    return value
