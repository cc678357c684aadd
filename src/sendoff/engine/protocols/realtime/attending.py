"""A person at a terminal attends a conversation: they see every message, masked, and type more."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from sendoff.engine.protocols.conversation import Conversation
from sendoff.engine.sent import mask_message
from sendoff.engine.session import Session
from sendoff.model.calls.outbound import Outbound
from sendoff.model.errors import SendoffError
from sendoff.model.events import ConversationOpened, MessagePassed, SendEvent

_WAIT_AFTER_INPUT_MS = 1000


@dataclass
class Attendance:
    session: Session
    show: Callable[[MessagePassed], None]
    lines: AsyncIterator[str] | None
    wait_ms: int | None
    """It ends this long after the last thing was sent."""

    count: int | None
    is_typed: bool
    """Then a line that cannot be sent is only remarked on."""

    failure: SendoffError | None = None
    _attending: asyncio.Task[None] | None = None
    _ending: asyncio.TimerHandle | None = None

    def hear(self, event: SendEvent) -> None:
        """The send's listener."""
        if not isinstance(event, ConversationOpened):
            return
        conversation, log = self.session.conversations[event.exchange.history_id], event.log
        log.follower = lambda message: self.show(MessagePassed(mask_message(message, self.session.redactor)))
        for message in log.kept():
            log.follower(message)
        conversation.stop_at(self.count)
        self._attending = asyncio.create_task(self._attend(conversation))

    async def aclose(self) -> None:
        self._hold()
        if self._attending:
            self._attending.cancel()
            await asyncio.wait([self._attending])

    async def _attend(self, conversation: Conversation) -> None:
        await conversation.has_begun.wait()
        self._end_after(self.wait_ms, conversation)
        if self.lines is None:
            return

        had_input = self.is_typed
        async for line in self.lines:
            had_input = True
            self._hold()
            if not await self._say(line, conversation):
                conversation.stop_at(0)
                return
            self._end_after(self.wait_ms, conversation)
        if had_input and self.wait_ms is None:
            self._end_after(_WAIT_AFTER_INPUT_MS, conversation)

    async def _say(self, line: str, conversation: Conversation) -> bool:
        assert conversation.say
        try:
            await conversation.say(Outbound.typed(line).as_written())
        except SendoffError as error:
            if self.is_typed:
                conversation.log.note(f"Not sent. {error} {error.problem.hint}")
            else:
                self.failure = error
        return self.failure is None

    def _end_after(self, wait_ms: int | None, conversation: Conversation) -> None:
        if wait_ms is not None:
            self._ending = asyncio.get_running_loop().call_later(wait_ms / 1000, conversation.stop_at, 0)

    def _hold(self) -> None:
        if self._ending:
            self._ending.cancel()
