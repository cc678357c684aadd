"""A connection over which messages flow: WebSocket, Socket.IO, MQTT, Kafka or server-sent events."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from sendoff.model.base import Data, Model, Names, Text, as_list, as_text
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.calls.outbound import Outbound, Qos
from sendoff.model.documents import SAFE_METHODS, DataEffect
from sendoff.model.exact_json import Json
from sendoff.model.origins import with_scheme
from sendoff.model.settings import Milliseconds

Mode = Literal["websocket", "socketio", "mqtt", "kafka", "sse"]
MqttVersion = Literal["3.1.1", "5"]
Sasl = Literal["plain", "scram-sha-256", "scram-sha-512", "oauthbearer"]


class Traits(NamedTuple):
    title: str
    label: str
    schemes: tuple[str, ...]
    """The first is meant by an address that names none."""

    keys: tuple[str, ...]
    """The fields of a connection that it takes, of those that not every mode does."""

    message_keys: tuple[str, ...] = ()


_WEB = ("ws", "wss", "http", "https")
_SENDS = ("send", "messages", "saved_messages")

MODES: dict[Mode, Traits] = {
    "websocket": Traits("WebSocket", "WS", _WEB, (*_SENDS, "subprotocols")),
    "socketio": Traits(
        "Socket.IO",
        "IO",
        _WEB,
        (*_SENDS, "subscribe", "event", "ack", "path", "namespace", "auth_payload"),
        ("event", "ack", "args"),
    ),
    "mqtt": Traits(
        "MQTT",
        "MQTT",
        ("mqtt", "mqtts", "ws", "wss"),
        (*_SENDS, "subscribe", "topic", "qos", "client_id", "mqtt_version"),
        ("topic", "qos", "retain", "headers"),
    ),
    "kafka": Traits(
        "Kafka",
        "KAFKA",
        ("kafka", "kafkas"),
        (*_SENDS, "subscribe", "topic", "client_id", "from_beginning", "sasl"),
        ("topic", "key", "partition", "headers"),
    ),
    "sse": Traits(
        "SSE",
        "SSE",
        ("http", "https"),
        ("subscribe", "method", "body", "json_body", "last_event_id", "reconnect"),
    ),
}
MODE_KEYS = tuple(dict.fromkeys(key for traits in MODES.values() for key in traits.keys))
MESSAGE_KEYS = tuple(dict.fromkeys(key for traits in MODES.values() for key in traits.message_keys))

_MODES_BY_SCHEME: dict[str, Mode] = {"mqtt": "mqtt", "mqtts": "mqtt", "kafka": "kafka", "kafkas": "kafka"}


def _as_keyword(written: object) -> object:
    text = as_text(written)
    return text.strip().lower() if isinstance(text, str) else text


class ConnectionKeys(CallKeys):
    kind: ClassVar[str] = "websocket"
    noun = "a connection"
    marks: ClassVar[tuple[str, ...]] = ("mode", "send", "messages", "subscribe")
    unused: ClassVar[tuple[str, ...]] = ()
    json_texts = ("auth_payload",)
    sequences = ("send", "messages")

    mode: Annotated[Mode | None, BeforeValidator(_as_keyword)] = None
    """By default it goes by the address."""

    subscribe: Names = ()
    """MQTT or Kafka topics. For Socket.IO and SSE, the only events to keep."""

    topic: Text = ""
    """Where a message that names no topic goes."""

    event: Text = ""
    """The event of a message that names none. By default, `message`."""

    send: Annotated[tuple[Data, ...], BeforeValidator(as_list, json_schema_input_type=Json)] = ()
    """Sent on connecting: a string as text, and anything else as JSON. No key in these has a meaning."""

    messages: tuple[Outbound, ...] = ()
    """Sent after those, for a message that is binary or has options of its own."""

    saved_messages: tuple[Outbound, ...] = ()
    """Sent only when someone picks one."""

    wait: Milliseconds = 1000
    """How long to listen once all is sent, where nobody is there to disconnect."""

    count: int | None = Field(default=None, ge=1)
    """It stops listening once this many messages have come."""

    subprotocols: Names = ()
    path: Text = ""
    namespace: Text = ""
    auth_payload: Data = None
    ack: bool = False
    client_id: Text = ""
    qos: Qos = 0
    mqtt_version: Annotated[
        MqttVersion, BeforeValidator(_as_keyword, json_schema_input_type=MqttVersion | Literal[5])
    ] = "3.1.1"
    from_beginning: bool = False
    sasl: Annotated[Sasl, BeforeValidator(_as_keyword)] = "plain"
    last_event_id: Text = ""
    reconnect: bool | None = None
    """By default only the app does, and only if the method changes nothing."""

    @model_validator(mode="after")
    def _fits_its_mode(self) -> Self:
        if self.mode and (complaint := self.misfit(self.mode)):
            raise ValueError(complaint)
        return self

    @property
    def opening_messages(self) -> tuple[Outbound, ...]:
        return (*map(Outbound.of, self.send), *self.messages)

    def misfit(self, mode: Mode) -> str | None:
        """What it has that means nothing in this mode."""
        traits = MODES[mode]
        if key := _first_given(self, (key for key in MODE_KEYS if key not in traits.keys)):
            return f"{traits.title} takes no {key}"
        complaints = (message_misfit(message, mode) for message in self.messages)
        return next(filter(None, complaints), None)


def message_misfit(message: Outbound, mode: Mode) -> str | None:
    traits = MODES[mode]
    key = _first_given(message, (key for key in MESSAGE_KEYS if key not in traits.message_keys))
    return key and f"a message in {traits.title} takes no {key}"


def _first_given(model: Model, names: Iterable[str]) -> str | None:
    fields = type(model).model_fields
    given = (name for name in names if getattr(model, name) not in (fields[name].default, ""))
    return next((fields[name].alias or name for name in given), None)


class Connection(ConnectionKeys, Call):
    unsent = ("saved_messages",)

    type: Literal["websocket"] = "websocket"

    def mode_at(self, url: str) -> Mode:
        """Its mode, if its address comes to `url`. An event stream takes no messages."""
        scheme = url.strip().partition("://")[0].lower()
        speaks = self.send or self.messages or self.saved_messages or self.subprotocols
        is_stream = scheme in MODES["sse"].schemes and not speaks
        return self.mode or _MODES_BY_SCHEME.get(scheme, "sse" if is_stream else "websocket")

    def with_scheme(self, url: str) -> str:
        return with_scheme(url, MODES[self.mode_at(url)].schemes[0])

    @property
    def label(self) -> str:
        """Where a variable hides the scheme, its keys may leave only one mode."""
        is_hidden = self.mode is None and self.url.startswith("{{")
        fitting = (
            [mode for mode in MODES if mode != "socketio" and not self.misfit(mode)] if is_hidden else []
        )
        return MODES[fitting[0] if len(fitting) == 1 else self.mode_at(self.url)].label

    @property
    def effect(self) -> DataEffect:
        return "writes" if self.send or self.messages or self.method not in SAFE_METHODS else "reads"
