"""One operation over a WebSocket, in graphql-transport-ws or in the older graphql-ws."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import NamedTuple

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.payloads import graphql_payload
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.websocket_link import WebSocketLink, open_websocket
from sendoff.model import exact_json
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.messages import Message

_ID = "1"
_REFUSED_BY_CLOSE_CODE = {4401: 401, 4403: 403}


class _Dialect(NamedTuple):
    """What it calls each type of message."""

    start: str
    event: str
    stop: str


_DIALECTS = {
    "graphql-transport-ws": _Dialect("subscribe", "next", "complete"),
    "graphql-ws": _Dialect("start", "data", "stop"),
}


async def run_over_websocket(errand: Errand, call: GraphqlCall, *, is_subscription: bool) -> Arrival:
    operation = exact_json.loads(graphql_payload(call.as_body).preview)
    parameters = _parameters_of(call)
    link = await open_websocket(errand, [call.subprotocol] if call.subprotocol else list(_DIALECTS))
    if isinstance(link, Arrival):
        return link

    async with aclosing(link):
        running = _Operation(errand, link, link.subprotocol or call.subprotocol or next(iter(_DIALECTS)))
        if refusal := await running.greet(parameters):
            return refusal
        await running.start(operation)
        try:
            return await (running.subscribe(call) if is_subscription else running.answer())
        finally:
            await running.stop()


class _Operation:
    def __init__(self, errand: Errand, link: WebSocketLink, subprotocol: str) -> None:
        self._errand, self._link = errand, link
        self._dialect = _DIALECTS[subprotocol]
        self._conversation = link.conversation()
        self._incoming = self._read()
        self._errors: list[Json] = []
        self._first_errors: list[Json] = []
        """Of any event, since the log may drop that one."""

        self._is_complete = False

    async def greet(self, parameters: Json) -> Arrival | None:
        """Gives the server's refusal, if it makes one."""
        await self._write({"type": "connection_init", "payload": parameters})
        async for kind, payload in self._incoming:
            if kind == "connection_ack":
                return None
            if kind == "connection_error":
                return self._refusal(403, payload)
        connection = self._link.connection
        status = _REFUSED_BY_CLOSE_CODE.get(connection.close_code or 0, 400)
        return self._refusal(
            status, {"message": f"{connection.close_code} {connection.close_reason}".strip()}
        )

    async def start(self, operation: Json) -> None:
        self._errand.log.add(Message(direction="sent", data=exact_json.dumps(operation)))
        await self._write({"id": _ID, "type": self._dialect.start, "payload": operation})

    async def subscribe(self, call: GraphqlCall) -> Arrival:
        self._conversation.body = self._events
        await self._errand.open(self._conversation).listen(self._hear_all(), call.wait, call.count)
        return self._errand.ending()

    async def answer(self) -> Arrival:
        """A query or a mutation has one result, which is the body, as it would be over HTTP."""
        await self._hear_all()
        results = self._events()["events"]
        body = results[-1] if results else {"errors": self._errors}
        return self._errand.answer(200, "OK", body, self._conversation.headers)

    async def stop(self) -> None:
        with suppress(NetworkError, TimeoutError):
            if self._link.is_open and not self._is_complete:
                await asyncio.wait_for(self._write({"id": _ID, "type": self._dialect.stop}), 1)

    async def _hear_all(self) -> None:
        async for kind, payload in self._incoming:
            if kind == self._dialect.event:
                self._first_errors = self._first_errors or _errors_of(payload)
                await self._conversation.hear(Message(direction="received", data=exact_json.dumps(payload)))
            elif kind in ("error", "complete"):
                self._is_complete = True
                self._errors = _as_errors(payload) if kind == "error" else []
                said = f"failed: {exact_json.dumps(payload)}" if self._errors else "is complete."
                self._errand.log.note(f"The operation {said}")
                return
        raise self._errand.lost("it closed before the operation was complete")

    def _events(self) -> Json:
        """With all errors at the top, where they are in any other result."""
        body = self._conversation.received()
        events = [message["data"] for message in body.pop("messages")]
        within = [error for event in events for error in _errors_of(event)]
        errors = [*(within or (self._first_errors if body["dropped"] else ())), *self._errors]
        return body | {"events": events} | ({"errors": errors} if errors else {})

    async def _read(self) -> AsyncIterator[tuple[str, Json]]:
        async for frame in self._link.frames():
            try:
                message = exact_json.loads(frame)
                kind = message["type"]
            except (ValueError, LookupError, TypeError):
                said = f"{self._errand.server} sent something that is not GraphQL over WebSocket."
                raise NetworkError("bad_message", said, "Check the path, and the subprotocol.") from None
            if kind == "ping":
                await self._write({"type": "pong"})
            await asyncio.sleep(0)  # a flood of keep-alives must not keep a cancel out
            yield kind, message.get("payload")

    async def _write(self, message: dict[str, Json]) -> None:
        await self._link.send(exact_json.dumps(message))

    def _refusal(self, status: int, error: Json) -> Arrival:
        return self._errand.answer(
            status, "Refused", {"errors": _as_errors(error)}, self._conversation.headers
        )


def _errors_of(event: Json) -> list[Json]:
    return _as_errors(event["errors"]) if isinstance(event, dict) and event.get("errors") else []


def _as_errors(payload: Json) -> list[Json]:
    """The older protocol sends one error, and the newer a list."""
    return payload if isinstance(payload, list) and payload else [payload]


def _parameters_of(call: GraphqlCall) -> Json:
    given = call.connection_params
    try:
        return exact_json.loads(given) if isinstance(given, str) and given.strip() else given or {}
    except ValueError as error:
        message = f"The connectionParams are not valid JSON: {error}."
        raise UsageError(
            "invalid_body", message, 'Write them as an object: {"token": "{{token}}"}.'
        ) from None
