"""Copy each JSON-RPC message that passes into the logs of the calls that it concerns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from sendoff.model.messages import Direction, Message, MessageLog

_NOT_JSON_RPC = "The server sent something that is not JSON-RPC"


@dataclass(eq=False)
class Follower:
    """One call's share of the trace: its own requests and their answers, and all that has no owner."""

    log: MessageLog
    request_ids: set[int] = field(default_factory=set)
    has_met_noise: bool = False


class Trace:
    def __init__(self, whole: MessageLog | None) -> None:
        """The `whole` log gets everything, also between calls."""
        self._whole = whole
        self._followers: list[Follower] = []
        self._methods: dict[tuple[Direction, object], str] = {}

    @contextmanager
    def followed_by(self, follower: Follower) -> Iterator[None]:
        self._followers.append(follower)
        try:
            yield
        finally:
            self._followers.remove(follower)
            for request_id in follower.request_ids:
                self._methods.pop(("sent", request_id), None)

    @property
    def is_followed(self) -> bool:
        return bool(self._followers)

    def note(self, text: str, topic: str = "") -> None:
        self._add(Message(direction="note", data=text, topic=topic), self._followers)

    def record(self, direction: Direction, item: SessionMessage | Exception) -> None:
        if isinstance(item, Exception):
            self._note_failure(item)
            return
        if getattr(item.metadata, "error_type", None):
            return  # the SDK made it up, to end a call whose answer cannot come

        message = item.message
        method, request_id = getattr(message, "method", ""), getattr(message, "id", None)
        asker: Direction = direction if method else "sent" if direction == "received" else "received"
        if method and request_id is not None:
            self._methods[asker, request_id] = method
        topic = method or self._methods.pop((asker, request_id), "")

        owners = [it for it in self._followers if asker == "sent" and request_id in it.request_ids]
        text = message.model_dump_json(by_alias=True, exclude_unset=True)
        self._add(Message(direction=direction, data=text, topic=topic), owners or self._followers)

    def _note_failure(self, error: Exception) -> None:
        if isinstance(error, ValidationError) and str(sent := error.errors()[0]["input"]).strip():
            self.note(f"{_NOT_JSON_RPC}: {sent}")
            for follower in self._followers:
                follower.has_met_noise = True

    def _add(self, message: Message, followers: list[Follower]) -> None:
        for follower in followers:
            follower.log.add(message)
        if self._whole:
            self._whole.add(message)


class Tap:
    """One of the SDK's streams, with a witness to what goes through it."""

    def __init__(self, stream: Any, witness: Callable[[Any], None]) -> None:
        self._stream = stream
        self._witness = witness

    async def send(self, item: SessionMessage, /) -> None:
        self._witness(item)
        await self._stream.send(item)

    async def receive(self) -> Any:
        return await anext(self)

    async def __anext__(self) -> Any:
        item = await anext(self._stream)
        self._witness(item)
        return item

    def __aiter__(self) -> Self:
        return self

    async def aclose(self) -> None:
        await self._stream.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
