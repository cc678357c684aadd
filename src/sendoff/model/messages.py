"""The messages of a conversation, and a log of them that no flood can make large."""

from collections import deque
from collections.abc import Callable
from threading import Lock
from time import time
from typing import Literal

from pydantic import Field

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits

Direction = Literal["sent", "received", "note"]
"""A note is something that happened to the connection, such as its closing."""

DROPPED = "dropped"
"""The detail of the note that stands for the messages that were not kept."""


class Message(Model):
    direction: Direction
    data: str
    topic: str = ""
    """Or the name of its event or method."""

    is_binary: bool = False
    """Then `data` is base64."""

    details: dict[str, Json] = {}
    """What its protocol adds, such as a partition and an offset."""

    time: float = Field(default_factory=time)
    """Seconds since the epoch."""

    @property
    def value(self) -> Json:
        """Its data as checks see it: parsed if it is JSON, and otherwise its text."""
        try:
            return self.data if self.is_binary else exact_json.loads(self.data)
        except ValueError:
            return self.data

    @property
    def weight(self) -> int:
        return len(self.data) + len(self.topic) + (len(str(self.details)) if self.details else 0)


class MessageLog:
    """Keeps the first messages and the latest, and counts those between. The window reads it as it fills."""

    def __init__(self, limits: Limits) -> None:
        self.total = 0
        self.received = 0
        self.dropped = 0
        self.follower: Callable[[Message], None] | None = None
        """Is given every message as it comes, also those that will not be kept."""

        self._most = max(limits.logged_messages // 2, 1)
        self._room = limits.logged_message_bytes // 2
        self._first: list[Message] = []
        self._latest = deque[Message]()
        self._first_weight = self._latest_weight = 0
        self._changing = Lock()

    def add(self, message: Message) -> None:
        if self.follower:
            self.follower(message)
        with self._changing:
            self.total += 1
            self.received += message.direction == "received"
            if not self._latest and len(self._first) < self._most and self._first_weight < self._room:
                self._first.append(message)
                self._first_weight += message.weight
                return

            self._latest.append(message)
            self._latest_weight += message.weight
            while len(self._latest) > 1 and (
                len(self._latest) > self._most or self._latest_weight > self._room
            ):
                self._latest_weight -= self._latest.popleft().weight
                self.dropped += 1

    def note(self, text: str) -> None:
        self.add(Message(direction="note", data=text))

    def ends_with_note(self, text: str) -> bool:
        last = self._latest or self._first
        return bool(last) and (last[-1].direction, last[-1].data) == ("note", text)

    def kept(self) -> list[Message]:
        """With a note where some were dropped."""
        with self._changing:
            if not self.dropped:
                return [*self._first, *self._latest]
            said = f"{self.dropped:,} more messages were not kept."
            gap = Message(
                direction="note", data=said, details={DROPPED: self.dropped}, time=self._latest[0].time
            )
            return [*self._first, gap, *self._latest]
