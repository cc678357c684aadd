"""Kafka. It reads partitions directly, so it joins no group, commits no offset and disturbs no consumer."""

import asyncio
from base64 import b64encode
from collections.abc import Coroutine
from contextlib import AsyncExitStack, suppress
from typing import Self
from urllib.parse import urlsplit

from aiokafka import AIOKafkaClient, AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.errors import KafkaError

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.realtime.kafka_brokers import FETCH_BYTES, Brokers, LoginRefusedError
from sendoff.engine.protocols.realtime.line import (
    Line,
    encoded,
    message_of,
    readable,
    too_large,
    topic_of,
    until_one_ends,
)
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.outbound import Outbound
from sendoff.model.entries import values_of
from sendoff.model.errors import NetworkError, SendoffError, UsageError, nearest
from sendoff.model.exact_json import Json
from sendoff.model.messages import Message
from sendoff.model.origins import DEFAULT_PORTS

_REQUEST_MS = 15_000
_IDLE_MS = 60_000  # sooner than a broker would close one, which would look like a loss


class KafkaLine(Line):
    def __init__(self, errand: Errand, call: Connection) -> None:
        self._errand, self._call = errand, call
        self._brokers = Brokers(errand, call)
        address = urlsplit(errand.outgoing.url)
        host = f"[{address.hostname}]" if ":" in (address.hostname or "") else address.hostname
        self._options = {
            "bootstrap_servers": f"{host}:{address.port or DEFAULT_PORTS[address.scheme]}",
            "client_id": call.client_id or "sendoff",
            "request_timeout_ms": _REQUEST_MS,
            "connections_max_idle_ms": _IDLE_MS,
            "ssl_context": self._brokers,
        }
        self._client = AIOKafkaClient(**self._options)
        self._producer: AIOKafkaProducer | None = None
        self._starting = asyncio.Lock()
        self._consumers: dict[str, AIOKafkaConsumer] = {}
        self._readers: dict[str, asyncio.Task[None]] = {}
        self.conversation = Conversation(errand.log, version="Kafka")

    @classmethod
    async def open(cls, errand: Errand, call: Connection) -> Self | Arrival:
        line = cls(errand, call)
        async with AsyncExitStack() as unless_open:
            unless_open.push_async_callback(line.aclose)
            try:
                await line._attempt(line._client.bootstrap(), "the connection")
            except LoginRefusedError as refusal:
                body = {"error": {"message": refusal.problem.message}}
                return errand.answer(401, "Login refused", body, version="Kafka")
            unless_open.pop_all()
        line.conversation.certificate = line._brokers.certificate
        return line

    @classmethod
    def check(cls, message: Outbound, call: Connection) -> None:
        super().check(message, call)
        topic_of(message, call)

    async def receive(self) -> None:
        await self._brokers.failure()

    async def send(self, message: Outbound) -> None:
        topic = topic_of(message, self._call)
        await self._attempt(self._produce(topic, message), f'a message to "{topic}"')

    async def subscribe(self, name: str) -> None:
        if name not in self._readers:
            await self._attempt(self._start_reading(name), f'the subscription to "{name}"')

    async def unsubscribe(self, name: str) -> None:
        if name in self._readers:
            await self._stop_reading(name)
            self.conversation.log.note(f"Unsubscribed from {name}.")

    async def aclose(self) -> None:
        for topic in list(self._consumers):
            await self._stop_reading(topic)
        if self._producer:
            with suppress(TimeoutError, KafkaError):  # it waits for what a lost broker will never take
                await asyncio.wait_for(self._producer.stop(), 1)
            await self._producer.client.close()
        await self._client.close()

    async def _attempt(self, work: Coroutine[None, None, None], what: str) -> None:
        try:
            await until_one_ends(self._brokers.failure(), work)
        except KafkaError as error:
            raise self._refused(what, error) from None

    def _refused(self, what: str, error: KafkaError) -> NetworkError:
        message = f"{self._errand.server} did not take {what}: {type(error).__name__.removesuffix('Error')}."
        return NetworkError("refused_by_broker", message, "Check the topic, and what this user may do.")

    async def _started_producer(self) -> AIOKafkaProducer:
        async with self._starting:
            if self._producer is None:
                most = self._errand.limits.message_bytes
                self._producer = AIOKafkaProducer(**self._options, acks="all", max_request_size=most)
            await self._producer.start()
        return self._producer

    async def _produce(self, topic: str, message: Outbound) -> None:
        producer = await self._started_producer()
        partitions = await producer.partitions_for(topic)
        if message.partition is not None and message.partition not in partitions:
            said = f'"{topic}" has no partition {message.partition}.'
            raise UsageError("invalid_message", said, f"Its partitions are 0 to {max(partitions)}.")

        payload = message.payload()
        details = {"key": message.key, "partition": message.partition}
        headers = values_of(message.headers) or None
        self.conversation.log.add(message_of("sent", payload, topic, **details, headers=headers))
        await producer.send_and_wait(
            topic,
            encoded(payload) if message.format or message.key is None else None,
            None if message.key is None else message.key.encode(),
            message.partition,
            headers=[(it.name, it.value.encode()) for it in message.headers if it.enabled],
        )

    async def _start_reading(self, topic: str) -> None:
        """Where to begin is settled here, before anything is sent."""
        partitions = [TopicPartition(topic, number) for number in await self._partitions_of(topic)]
        await self._stop_reading(topic)
        consumer = self._consumers[topic] = AIOKafkaConsumer(
            **self._options,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            fetch_max_bytes=FETCH_BYTES,
            fetch_max_wait_ms=100,
        )
        await consumer.start()
        ask = consumer.beginning_offsets if self._call.from_beginning else consumer.end_offsets
        offsets = await ask(partitions)
        consumer.assign(partitions)
        for partition, offset in offsets.items():
            consumer.seek(partition, offset)
        self.conversation.log.note(f"Subscribed to {topic}.")
        self._readers[topic] = asyncio.create_task(self._read(topic, consumer))

    async def _partitions_of(self, topic: str) -> set[int]:
        """Asking for a topic by name can create it, which only one who also writes to it may."""
        if any(topic_of(message, self._call) == topic for message in self._call.opening_messages):
            return set(await (await self._started_producer()).partitions_for(topic))
        cluster = await self._client.fetch_all_metadata()
        if partitions := cluster.partitions_for_topic(topic):
            return set(partitions)
        likely = nearest(topic, cluster.topics())
        hint = f'Did you mean "{likely}"?' if likely else "Check its name, and that this user may read it."
        raise NetworkError("no_such_topic", f'{self._errand.server} has no topic "{topic}".', hint)

    async def _stop_reading(self, topic: str) -> None:
        if reader := self._readers.pop(topic, None):
            reader.cancel()
            await asyncio.wait([reader])
        if consumer := self._consumers.pop(topic, None):
            await asyncio.gather(consumer.stop(), return_exceptions=True)  # it can raise a stray cancel

    async def _read(self, topic: str, consumer: AIOKafkaConsumer) -> None:
        try:
            async for record in consumer:
                await self.conversation.hear(self._received(record))
        except KafkaError as error:
            self._brokers.fail(self._refused(f'the reading of "{topic}"', error))
        except SendoffError as error:
            self._brokers.fail(error)

    def _received(self, record: ConsumerRecord) -> Message:
        if len(record.value or b"") > self._errand.limits.message_bytes:
            raise too_large(self._errand)
        return message_of(
            "received",
            readable(record.value or b""),
            record.topic,
            key=_shown(record.key),
            partition=record.partition,
            offset=record.offset,
            headers={name: _shown(value) for name, value in record.headers} or None,
            timestamp=record.timestamp,
            tombstone=record.value is None or None,
        )


def _shown(value: bytes | None) -> Json:
    shown = None if value is None else readable(value)
    return {"base64": b64encode(shown).decode()} if isinstance(shown, bytes) else shown
