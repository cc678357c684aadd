"""Serve a GraphQL subscription on a connection that the demo's HTTP server has accepted."""

import json
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress

from websockets.frames import Frame, Opcode
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from sendoff.demo import graphql
from sendoff.model.exact_json import Json

_BETWEEN_EVENTS_SECONDS = 0.25


def serve_subscription(
    connection: socket.socket, request_line: str, headers: Iterable[tuple[str, str]]
) -> None:
    """Until the client leaves."""
    protocol = ServerProtocol(subprotocols=[Subprotocol(graphql.SUBPROTOCOL)])
    head = "\r\n".join((request_line, *(f"{name}: {value}" for name, value in headers), "", ""))
    protocol.receive_data(head.encode("latin-1"))
    protocol.send_response(protocol.accept(protocol.events_received()[0]))  # type: ignore[arg-type]
    connection.settimeout(_BETWEEN_EVENTS_SECONDS)

    running: dict[str, Iterator[Json]] = {}
    while _flush(protocol, connection):
        with suppress(TimeoutError):
            if data := connection.recv(65536):
                protocol.receive_data(data)
            else:
                protocol.receive_eof()
        frames = (
            it for it in protocol.events_received() if isinstance(it, Frame) and it.opcode is Opcode.TEXT
        )
        replies = [reply for frame in frames if (reply := _take(json.loads(bytes(frame.data)), running))]
        replies += ({"id": key, "type": "next", "payload": next(events)} for key, events in running.items())
        for reply in () if protocol.close_expected() or protocol.close_rcvd else replies:
            protocol.send_text(json.dumps(reply).encode())


def _take(message: dict[str, Json], running: dict[str, Iterator[Json]]) -> Json:
    if message["type"] == "subscribe":
        running[message["id"]] = graphql.events(message["payload"])
    elif message["type"] == "complete":
        running.pop(message["id"], None)
    return {"type": "connection_ack"} if message["type"] == "connection_init" else None


def _flush(protocol: ServerProtocol, connection: socket.socket) -> bool:
    """False once the connection is to be closed, which the library says with empty bytes."""
    pieces = protocol.data_to_send()
    connection.sendall(b"".join(pieces))
    return all(pieces)
