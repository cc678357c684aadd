"""Exchanging messages over WebSocket, Socket.IO, MQTT, Kafka and server-sent events."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from sendoff.model import exact_json
from sendoff.model.calls.connection import Connection, Mode, Sasl
from sendoff.model.calls.outbound import Outbound
from sendoff.model.errors import ExitCode, NotFoundError
from sendoff.model.exact_json import Json
from sendoff.model.messages import Message
from sendoff.model.results import Exchange, Header, Outcome
from sendoff.model.settings import Milliseconds
from sendoff.model.tree import Step
from sendoff.operations.arguments import AnyText, Decoded
from sendoff.operations.call_time import LONGEST_CONNECTION_WAIT_MS
from sendoff.operations.calling import CallArguments, CallResult, FromTerminal, send_call, send_for_tool
from sendoff.operations.definition import Context, Effect, Usage, operation

_AS_IN_A_FILE = {
    *("url", "mode", "subscribe", "topic", "event", "count", "subprotocols", "path", "namespace"),
    *("auth_payload", "ack", "client_id", "qos", "mqtt_version", "from_beginning", "sasl"),
    *("method", "body", "last_event_id"),
}


def _as_list(given: Json) -> Json:
    """One text alone stays as it is, unless it is the whole list as JSON."""
    with suppress(ValueError):
        if isinstance(given, str) and isinstance(decoded := exact_json.loads(given), list):
            return decoded
    return given if isinstance(given, list) else [given]


Texts = Annotated[list[AnyText], BeforeValidator(_as_list)]


class ConnectionArguments(CallArguments):
    url: AnyText | None = Field(
        default=None, description="ws(s)://, mqtt(s)://, kafka(s)://, or http(s):// for SSE and Socket.IO."
    )
    mode: Mode | None = Field(default=None, description="By default from the url. Name socketio always.")
    subscribe: Texts | None = Field(
        default=None, description="MQTT or Kafka topics. Socket.IO and SSE: the only events to keep."
    )
    send: Texts = Field(default=[], description="Messages to send in order, as text or JSON.")
    messages: Annotated[list[dict[str, Json]], Decoded] = Field(
        default=[],
        description="Or in full: one of text, json, base64, args; and topic, qos, retain, key, partition, "
        "headers, event, ack, after (hold it until that many have come).",
    )
    saved_messages: Texts = Field(default=[], description="Names of the saved connection's messages to send.")
    topic: AnyText | None = Field(default=None, description="MQTT, Kafka: where messages go.")
    event: AnyText | None = Field(default=None, description="Socket.IO: the event to emit.")
    count: int | None = Field(default=None, ge=1, description="Stop once this many messages have come.")
    subprotocols: Texts | None = Field(default=None, description="WebSocket: those to offer.")
    path: AnyText | None = Field(default=None, description="Socket.IO: by default /socket.io.")
    namespace: AnyText | None = Field(default=None, description="Socket.IO: by default the url's path.")
    auth_payload: Annotated[dict[str, Json] | None, Decoded] = Field(
        default=None, description="Socket.IO: the handshake's auth."
    )
    ack: bool | None = Field(default=None, description="Socket.IO: wait for each event's acknowledgement.")
    client_id: AnyText | None = Field(default=None, description="MQTT, Kafka.")
    qos: int | None = Field(default=None, description="MQTT: 0, 1 or 2.")
    mqtt_version: AnyText | None = Field(default=None, description="3.1.1, the default, or 5.")
    from_beginning: bool | None = Field(default=None, description="Kafka: read old records too.")
    sasl: Sasl | None = Field(default=None, description="Kafka: how auth logs in. By default plain.")
    method: AnyText | None = Field(default=None, description="SSE: by default GET, or POST with a body.")
    body: AnyText | None = Field(default=None, description="SSE: the request's body.")
    last_event_id: AnyText | None = Field(default=None, description="SSE: resume after this event.")

    def connection(self, context: Context) -> tuple[Step, Connection]:
        """Messages that are given take the place of those that a saved one sends."""
        keys = {Connection.model_fields[name].alias or name: getattr(self, name) for name in _AS_IN_A_FILE}
        if self.body is not None and not (self.method or self.request):
            keys["method"] = "POST"
        given = [*(Outbound.typed(text).as_written() for text in self.send), *self.messages]
        if given or self.saved_messages:
            keys |= {"send": [], "messages": given}

        step = self.step(context, Connection, keys)
        call = step.request if isinstance(step.request, Connection) else Connection()
        picked = (_saved_message(call, name) for name in self.saved_messages if not step.problem)
        return step, call.replace(messages=(*call.messages, *picked))


def _saved_message(call: Connection, name: str) -> Outbound:
    named = {message.name.casefold(): message for message in call.saved_messages}
    if name.casefold() in named:
        return named[name.casefold()]
    raise NotFoundError("saved message", name, [message.name for message in call.saved_messages])


class Exchanged(CallResult):
    is_connected: bool
    status: int | None
    status_text: str
    headers: list[Header]
    body: str | None
    """The server's answer, if it did not accept the connection."""

    messages: list[Message]

    @property
    def exit_code(self) -> ExitCode:
        is_turned_down = not self.is_connected and self.outcome is Outcome.UNCHECKED
        return ExitCode.COULD_NOT_RUN if is_turned_down else super().exit_code

    @classmethod
    def of(cls, exchange: Exchange) -> Self:
        is_connected = bool(exchange.messages) and (exchange.status or 0) < 400
        return cls(
            **CallResult.fields_of(exchange),
            is_connected=is_connected,
            status=exchange.status,
            status_text=exchange.status_text,
            headers=exchange.headers,
            body=None if is_connected else exchange.body,
            messages=exchange.messages or [],
        )


class RealtimeExchange(ConnectionArguments):
    wait_ms: int | None = Field(
        default=None,
        ge=0,
        le=LONGEST_CONNECTION_WAIT_MS,
        description="How long to listen after sending; 1000.",
    )

    @classmethod
    def listed_as(cls, given: str) -> str:
        return "wait_ms" if given == "wait" else super().listed_as(given)


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Exchange realtime messages",
        when="you need to send to, or listen to, a socket, a broker or an event stream. Basic auth is a "
        "broker's login. Sending is a write in production; listening is not.",
        when_not="for a GraphQL subscription; use graphql_subscribe.",
        keywords="websocket ws socket.io socketio mqtt kafka sse server-sent events stream broker topic "
        "publish subscribe produce consume emit listen push queue",
    ),
    example={"url": "{{baseUrl}}/prices", "count": 3, "environment": "Local"},
)
async def realtime_exchange(context: Context, arguments: RealtimeExchange) -> Exchanged:
    """Connects by WebSocket, Socket.IO, MQTT, Kafka or SSE, subscribes, sends, listens for wait_ms or until
    count messages have come, and closes. Gives each message with its direction, time and topic or event.
    """
    step, call = arguments.connection(context)
    if arguments.wait_ms is not None:
        call = call.replace(wait=arguments.wait_ms)
    return Exchanged.of(await send_for_tool(context, arguments.options(context), replace(step, request=call)))


class ConnectFromTerminal(FromTerminal, ConnectionArguments):
    wait: Milliseconds | None = None
    reconnect: bool = False
    lines: Callable[[], AsyncIterator[str]] | None = None
    """Each is a further message."""

    is_typed: bool = False


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"url": "{{baseUrl}}/prices", "count": 3})
async def connect_from_terminal(context: Context, arguments: ConnectFromTerminal) -> Exchanged:
    """As `realtime_exchange`, but it reports each message as it passes, and has no end but the one given.

    Cancelling it once it has connected ends it, and gives what came.
    """
    from sendoff.engine.protocols.realtime.attending import Attendance  # the app starts without it

    step, call = arguments.connection(context)
    call = call.replace(reconnect=arguments.reconnect or call.reconnect)
    options = arguments.over(arguments.options(context))
    lines = arguments.lines() if arguments.lines else None
    attendance = Attendance(
        context.session, context.listener, lines, arguments.wait, arguments.count, arguments.is_typed
    )
    async with aclosing(attendance):
        sent = await send_call(context, options, replace(step, request=call), attendance.hear)
    if attendance.failure:
        raise attendance.failure
    return Exchanged.of(sent.exchange)
