"""Open saved connections as a run does, and as the app does."""

import asyncio
from typing import Any, Self

from sendoff.model import exact_json
from sendoff.model.events import ConversationOpened
from sendoff.operations.areas.conversing import say
from sendoff.operations.areas.sending import SendDraft, send_draft
from tests.engine.sending import send
from tests.support.project import PERSON, Project


async def talk(project: Project, url: str, **keys: object) -> dict[str, Any]:
    """The exchange, with what a check would see as `received`. It waits long, so give a count."""
    exchange = await send(project, url, **{"type": "websocket", "wait": "60s", **keys})
    if exchange["body"].startswith('{"count"'):
        exchange["received"] = exact_json.loads(exchange["body"])["messages"]
        exchange["data"] = [message["data"] for message in exchange["received"]]
    return exchange


def notes(exchange: dict[str, Any]) -> list[str]:
    return [message["data"] for message in exchange["messages"] if message["direction"] == "note"]


class Watched:
    """A connection that stays open until the block ends. `exchange` is then its result."""

    def __init__(self, project: Project, url: str, environment: str | None = None, **keys: object) -> None:
        self._project = project
        draft = {"type": "websocket", "url": url, **keys}
        self._arguments = SendDraft.model_validate({"draft": draft, "environment": environment})

    async def __aenter__(self) -> Self:
        opened = asyncio.Future[ConversationOpened]()
        self.ended = asyncio.create_task(
            self._project.dispatcher.run(send_draft, self._arguments, PERSON, opened.set_result)
        )
        await asyncio.wait((opened, self.ended), return_when=asyncio.FIRST_COMPLETED)
        assert opened.done(), self.ended.result().error
        self._opened = opened.result()
        await self._project.dispatcher.session.conversations[
            self._opened.exchange.history_id
        ].has_begun.wait()
        return self

    async def __aexit__(self, *error: object) -> None:
        self.ended.cancel()
        self.exchange = await self.ended

    async def say(self, **message: object) -> None:
        await self._project.run(say, history_id=self._opened.exchange.history_id, message=message)

    async def received(self, count: int) -> list[str]:
        log = self._opened.log
        async with asyncio.timeout(60):
            while log.received < count:
                await asyncio.sleep(0.005)
        return [message.data for message in log.kept() if message.direction == "received"]
