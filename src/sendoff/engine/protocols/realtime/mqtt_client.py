"""paho's MQTT client, as a state machine that does no I/O.

With a socket of its own it would look the host up again, buffer a message of any size, and need an event
loop that Windows does not have by default.
"""

from collections import deque
from collections.abc import Callable
from typing import Any

from paho.mqtt import client as paho
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.reasoncodes import ReasonCode

from sendoff.model.calls.connection import MqttVersion

_ROOM_FOR_TOPIC_AND_PROPERTIES = 128 * 1024


class PacketTooLargeError(Exception):
    pass


class Buffers:
    """What paho takes for its socket."""

    def __init__(self, most_bytes: int) -> None:
        self.incoming = bytearray()
        self.outgoing = bytearray()
        self._most_bytes = most_bytes + _ROOM_FOR_TOPIC_AND_PROPERTIES

    def recv(self, size: int) -> bytes:
        """paho asks for a packet's whole length at once, before any of it is kept."""
        if size > self._most_bytes:
            raise PacketTooLargeError
        if not self.incoming:
            raise BlockingIOError
        data = bytes(self.incoming[:size])
        del self.incoming[:size]
        return data

    def send(self, data: bytes) -> int:
        self.outgoing += data
        return len(data)

    def setblocking(self, flag: bool) -> None:
        pass

    def close(self) -> None:
        pass


class MqttClient(paho.Client):
    def __init__(
        self, name: str, version: MqttVersion, buffers: Buffers, answered: Callable[[int, ReasonCode], None]
    ) -> None:
        """`answered` hears how the broker took the subscription or message with a number."""
        protocol = paho.MQTTv5 if version == "5" else paho.MQTTv311
        super().__init__(CallbackAPIVersion.VERSION2, name, protocol=protocol, reconnect_on_failure=False)
        self.inbox = deque[paho.MQTTMessage]()
        self.welcome: ReasonCode | None = None
        self.farewell: ReasonCode | None = None
        """Only MQTT 5 lets a broker say why it disconnects."""

        self._buffers, self._answered = buffers, answered
        self.on_connect = self._note_welcome
        self.on_disconnect = self._note_farewell
        self.on_message = lambda _client, _data, message: self.inbox.append(message)
        self.on_publish = lambda _client, _data, number, reason, _properties: answered(number, reason)
        self.on_subscribe = lambda _client, _data, number, reasons, _properties: answered(number, reasons[0])

    def _note_welcome(self, _client: Any, _data: Any, _flags: Any, reason: ReasonCode, _more: Any) -> None:
        self.welcome = reason

    def _note_farewell(
        self, _client: Any, _data: Any, flags: paho.DisconnectFlags, reason: ReasonCode, _more: Any
    ) -> None:
        if flags.is_disconnect_packet_from_server:
            self.farewell = reason

    def _create_socket(self) -> Any:
        return self._buffers

    def _handle_pubrec(self) -> MQTTErrorCode:
        """paho overlooks that a broker may refuse a message of QoS 2 here (MQTT 5, section 3.5.2.1)."""
        packet = self._in_packet["packet"]
        if len(packet) > 2 and (reason := ReasonCode(PacketTypes.PUBREC, identifier=packet[2])).is_failure:
            self._answered(int.from_bytes(packet[:2]), reason)
        return super()._handle_pubrec()
