import asyncio
import json
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager
from pathlib import Path

import pytest
from mcp import Client

from sendoff.model.access import server_url
from sendoff.workspace.home import Home
from sendoff.workspace.mailbox import APP, Mailbox
from sendoff.workspace.server_token import server_token
from tests.gui.person import Launch, Person
from tests.support.agents import free_port, http_client
from tests.support.project import Project


class Agent:
    """A real client on a thread of its own, since the window needs this one."""

    def __init__(self, person: Person, client: AbstractAsyncContextManager[Client]) -> None:
        self._person = person
        self._connected = Future[Client]()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._stay(client)), daemon=True)
        self._thread.start()
        self._client = self.result(self._connected)

    def begin(self, tool: str, /, **arguments: object) -> Future:
        async def call() -> dict:
            result = await self._client.call_tool(tool, arguments)
            return result.structured_content or json.loads(result.content[0].text)

        return asyncio.run_coroutine_threadsafe(call(), self._loop)

    def result(self, call: Future):
        self._person.wait_for(call.done)
        return call.result()

    def call(self, tool: str, /, **arguments: object) -> dict:
        return self.result(self.begin(tool, **arguments))

    def disconnect(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._leaving.set)
            self._person.wait_for(lambda: not self._thread.is_alive())

    async def _stay(self, client: AbstractAsyncContextManager[Client]) -> None:
        self._loop, self._leaving = asyncio.get_running_loop(), asyncio.Event()
        try:
            async with client as connected:
                self._connected.set_result(connected)
                await self._leaving.wait()
        except Exception as error:
            if not self._connected.done():
                self._connected.set_exception(error)


class Scene:
    """The window, and the agents that come to it."""

    def __init__(self, launch: Launch, home: Path) -> None:
        self.port = free_port()
        self.agents: list[Agent] = []
        self._launch = launch
        self._home = home

    def open(self, project: Project, seconds: float = 45, **choices: object) -> Person:
        settings = {"agents": {"port": self.port, **choices}, "limits": {"approvalSeconds": seconds}}
        (self._home / "settings.yaml").write_text(json.dumps(settings))
        self.person = self._launch(project.root)
        self.person.wait_for(lambda: Mailbox(Home(), project.root).has(APP))
        return self.person

    def status(self) -> str:
        return self.person.find("Agent activity").text()

    def connect(self, client: AbstractAsyncContextManager[Client]) -> Agent:
        self.agents.append(Agent(self.person, client))
        return self.agents[-1]

    def connect_over_http(self, era: str = "legacy", name: str = "Claude Code") -> Agent:
        self.person.wait_for(lambda: self.person.window.centralWidget().backend.agents.server.url)
        return self.connect(http_client(server_url(self.port), server_token(Home()), era=era, name=name))

    def answer(self, button: str) -> None:
        self.person.wait_for(self.person.find(button).isEnabled)
        self.person.click(button)

    def sees_no_card(self) -> None:
        self.person.wait_for(lambda: not self.person.all_named("Approval"))


@pytest.fixture
def scene(launch: Launch, home: Path) -> Iterator[Scene]:
    made = Scene(launch, home)
    yield made
    for agent in made.agents:
        agent.disconnect()
