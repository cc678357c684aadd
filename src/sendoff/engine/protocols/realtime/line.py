"""What every mode that both sends and receives gives the speaker."""

import asyncio
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Coroutine
from typing import Self

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.model.calls.connection import Connection
from sendoff.model.calls.outbound import Outbound
from sendoff.model.errors import LimitError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.messages import Direction, Message


class Line(ABC):
    """An open connection."""

    conversation: Conversation

    @classmethod
    @abstractmethod
    async def open(cls, errand: Errand, call: Connection) -> Self | Arrival:
        """The line, or the server's refusal."""

    @classmethod
    def check(cls, message: Outbound, call: Connection) -> None:
        """Raise if it cannot be sent. A call's messages are all checked before it connects."""
        message.payload()

    @abstractmethod
    async def receive(self) -> None:
        """Tell the conversation what comes, until the server closes it. It reads no faster than that."""

    @abstractmethod
    async def send(self, message: Outbound) -> None:
        """Log it, and return once the server has it, as far as the protocol can tell."""

    async def subscribe(self, name: str) -> None:
        raise UsageError("invalid_message", "This connection has nothing to subscribe to.", "Send a message.")

    async def unsubscribe(self, name: str) -> None:
        await Line.subscribe(self, name)

    @abstractmethod
    async def aclose(self) -> None: ...


def message_of(direction: Direction, payload: str | bytes, topic: str = "", **details: Json) -> Message:
    """Details that are None are left out."""
    data = payload if isinstance(payload, str) else b64encode(payload).decode()
    given = {name: value for name, value in details.items() if value is not None}
    return Message(
        direction=direction, data=data, topic=topic, is_binary=isinstance(payload, bytes), details=given
    )


def readable(payload: bytes) -> str | bytes:
    """A broker does not say whether a payload is text."""
    try:
        return payload if b"\0" in payload else payload.decode()
    except UnicodeDecodeError:
        return payload


def encoded(payload: str | bytes) -> bytes:
    return payload.encode() if isinstance(payload, str) else payload


def too_large(errand: Errand) -> LimitError:
    return LimitError("A message", "messageBytes", errand.limits.message_bytes)


def topic_of(message: Outbound, call: Connection) -> str:
    if topic := message.topic or call.topic:
        return topic
    hint = "Give the connection a topic, or write the message under messages with a topic of its own."
    raise UsageError("invalid_message", "A message has no topic to go to.", hint)


async def until_one_ends(*work: Coroutine[None, None, None]) -> None:
    """Raises what that one raised, and cancels the rest."""
    tasks = [asyncio.create_task(it) for it in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()
