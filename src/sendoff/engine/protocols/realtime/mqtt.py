"""MQTT 3.1.1 and 5."""

import asyncio
import struct
from contextlib import AsyncExitStack, suppress
from secrets import token_hex
from typing import Self

from paho.mqtt import MQTTException
from paho.mqtt.client import MQTTMessage
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.dialling import explain_broker_failure
from sendoff.engine.protocols.realtime.line import (
    Line,
    encoded,
    message_of,
    readable,
    too_large,
    topic_of,
    until_one_ends,
)
from sendoff.engine.protocols.realtime.mqtt_client import Buffers, MqttClient, PacketTooLargeError
from sendoff.engine.protocols.realtime.pipes import Pipe, open_pipe
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.outbound import Outbound
from sendoff.model.entries import values_of
from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.messages import Message

_STATUSES = {134: 401, 135: 401, 140: 401, 138: 403, 136: 503, 137: 503, 151: 429, 159: 429}
"""By a refusal's reason code (MQTT 5, section 3.2.2.2), to which paho also maps those of 3.1.1."""

_LONGEST_TOPIC = 65_535
_UNREADABLE = (ValueError, LookupError, struct.error, MQTTException)


class MqttLine(Line):
    def __init__(self, errand: Errand, call: Connection, pipe: Pipe) -> None:
        self._errand, self._call, self._pipe = errand, call, pipe
        self._buffers = Buffers(errand.limits.message_bytes)
        name = call.client_id or f"sendoff{token_hex(6)}"
        self._client = MqttClient(name, call.mqtt_version, self._buffers, self._answered)
        self._awaited: dict[int, asyncio.Future[ReasonCode | None]] = {}
        self._version = f"MQTT {call.mqtt_version}"
        self.conversation = Conversation(errand.log, version=self._version, certificate=pipe.certificate)

    @classmethod
    async def open(cls, errand: Errand, call: Connection) -> Self | Arrival:
        pipe = await open_pipe(errand, "mqtt")
        if isinstance(pipe, Arrival):
            return pipe
        async with AsyncExitStack() as unless_welcome:
            unless_welcome.push_async_callback(pipe.aclose)
            line = cls(errand, call, pipe)
            if refusal := await line._log_in():
                return refusal
            unless_welcome.pop_all()
        return line

    @classmethod
    def check(cls, message: Outbound, call: Connection) -> None:
        super().check(message, call)
        topic = topic_of(message, call)
        if "+" in topic or "#" in topic or len(topic.encode()) > _LONGEST_TOPIC:
            hint = "Name one topic. The wildcards + and # are for subscribing."
            raise UsageError("invalid_message", "A message's topic is not one to publish to.", hint)
        if message.headers and call.mqtt_version != "5":
            raise UsageError("invalid_message", "MQTT 3.1.1 has no headers.", "Set mqttVersion to 5.")

    async def receive(self) -> None:
        try:
            await until_one_ends(self._hear_all(), self._keep_alive())
        finally:
            while self._awaited:
                self._awaited.popitem()[1].set_result(None)

    async def send(self, message: Outbound) -> None:
        topic, payload = topic_of(message, self._call), message.payload()
        qos = self._call.qos if message.qos is None else message.qos
        headers, properties = [(it.name, it.value) for it in message.headers if it.enabled], None
        if headers:
            properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
            properties.UserProperty = headers

        details = {"qos": qos, "retain": message.retain, "headers": values_of(message.headers) or None}
        self.conversation.log.add(message_of("sent", payload, topic, **details))
        self._check_open()
        number = self._client.publish(topic, encoded(payload), qos, message.retain, properties).mid
        await (self._confirmed(number, f'a message to "{topic}"') if qos else self._flush())

    async def subscribe(self, name: str) -> None:
        self._check_open()
        try:
            _, number = self._client.subscribe(name, self._call.qos)
        except ValueError:
            hint = "A + stands for one whole level, and a # for all the rest: sensors/+/heat, sensors/#."
            raise UsageError("invalid_topic", f'"{name}" is not a topic filter.', hint) from None
        assert number is not None
        await self._confirmed(number, f'the subscription to "{name}"')
        self.conversation.log.note(f"Subscribed to {name}.")

    async def unsubscribe(self, name: str) -> None:
        self._client.unsubscribe(name)
        await self._flush()
        self.conversation.log.note(f"Unsubscribed from {name}.")

    async def aclose(self) -> None:
        self._client.disconnect()
        with suppress(NetworkError, TimeoutError):
            await asyncio.wait_for(self._flush(), 1)
        await self._pipe.aclose()

    async def _log_in(self) -> Arrival | None:
        client = self._client
        if login := self._errand.login:
            client.username_pw_set(*login)
        client.connect("unused")
        await self._flush()
        while client.welcome is None:
            if not await self._advance():
                raise explain_broker_failure(ConnectionResetError(), self._errand.server)

        if not client.welcome.is_failure:
            return None
        code, reason = client.welcome.value, str(client.welcome)
        body = {"error": {"code": code, "message": reason}}
        return self._errand.answer(_STATUSES.get(code, 400), reason, body, version=self._version)

    async def _hear_all(self) -> None:
        while await self._advance():
            while self._client.inbox:
                await self.conversation.hear(self._received(self._client.inbox.popleft()))

        farewell = self._client.farewell
        if farewell is None or farewell.is_failure:
            raise self._errand.lost(str(farewell or "").lower())
        self.conversation.log.note("The broker closed the connection.")

    async def _advance(self) -> bool:
        """Take in about one packet. Says whether the connection is still there."""
        if self._client.socket() is None:
            return False
        if not self._buffers.incoming:
            await self._flush()
            self._buffers.incoming += await self._pipe.read()
            if not self._buffers.incoming:
                return False
        try:
            self._client.loop_read()
            self._client.loop_write()
        except PacketTooLargeError:
            raise too_large(self._errand) from None
        except _UNREADABLE:
            raise self._errand.lost("it sent something that is not MQTT") from None
        return True

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._client.loop_misc()
            if self._client.socket() is None:
                raise self._errand.lost("it stopped answering")
            await self._flush()

    async def _flush(self) -> None:
        if data := bytes(self._buffers.outgoing):
            self._buffers.outgoing.clear()
            await self._pipe.write(data)

    def _check_open(self) -> None:
        if self._client.socket() is None:
            raise self._errand.lost("it closed before all was sent")

    async def _confirmed(self, number: int, what: str) -> None:
        answer = self._awaited[number] = asyncio.Future()
        await self._flush()
        reason = await asyncio.shield(answer)
        if reason is None:
            raise self._errand.lost(f"it closed before it confirmed {what}")
        if reason.is_failure:
            message = f"{self._errand.server} refused {what}: {str(reason).lower()}."
            raise NetworkError("refused_by_broker", message, "Check the topic, and what this user may do.")

    def _answered(self, number: int, reason: ReasonCode) -> None:
        if answer := self._awaited.pop(number, None):
            answer.set_result(reason)

    def _received(self, message: MQTTMessage) -> Message:
        if len(message.payload) > self._errand.limits.message_bytes:
            raise too_large(self._errand)
        try:
            topic = message.topic
        except UnicodeDecodeError:
            raise self._errand.lost("it sent a topic that is not UTF-8") from None
        return message_of(
            "received",
            readable(bytes(message.payload)),
            topic,
            qos=message.qos,
            retain=bool(message.retain),
            headers=dict(getattr(message.properties, "UserProperty", ())) or None,
            contentType=getattr(message.properties, "ContentType", None),
            responseTopic=getattr(message.properties, "ResponseTopic", None),
        )
