"""The real capture proxy for a whole module of tests, and traffic to stand in where it is not the point."""

import asyncio
import json
import os
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sendoff.capture.child import find_mitmdump
from sendoff.capture.proxy import Choices
from sendoff.capture.store import TrafficStore
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.capture import Captured
from sendoff.operations import capturing
from sendoff.operations.definition import Operation
from sendoff.operations.dispatcher import Dispatcher
from sendoff.workspace.home import Home
from tests.support import needs
from tests.support.project import PERSON, Project

_PATIENCE_SECONDS = 60


def needs_mitmproxy() -> None:
    needs(find_mitmdump(), "mitmdump on the PATH")


def keep_some_traffic(project: Project) -> None:
    seen = {"id": "", "source": "capture", "time": "2026-03-01T09:30:00.000Z", "method": "GET", "status": 200}
    store = project.dispatcher.session.workspace.kept(TrafficStore)
    store.add(Captured(**seen, url="https://shop.example/orders", body="[]"))


def entry(method: str, url: str, body: object = "", status: int = 200, **more: Any) -> dict[str, Any]:
    """Of a HAR file. `sent` is the request's body, and `headers` and `answers_with` are headers."""

    def content(value: object, kind: str) -> dict[str, str]:
        is_text = isinstance(value, str)
        return {
            "mimeType": kind if is_text else "application/json",
            "text": value if is_text else json.dumps(value),
        }

    def pairs(key: str) -> list[dict[str, str]]:
        return [{"name": name, "value": value} for name, value in more.get(key, {}).items()]

    sent = content(more.get("sent", ""), "application/x-www-form-urlencoded")
    return {
        "startedDateTime": more.get("began", "2026-03-01T10:30:00+01:00"),
        "time": more.get("time", 12),
        "request": {"method": method, "url": url, "headers": pairs("headers"), "postData": sent},
        "response": {
            "status": status,
            "headers": pairs("answers_with"),
            "content": content(body, more.get("type", "text/html")),
        },
    }


def har(*entries: dict[str, Any]) -> dict[str, Any]:
    return {"log": {"version": "1.2", "entries": list(entries)}}


class Capturing:
    """The proxy has a thread and a session to itself, as it would a process. Tools run in another session."""

    def __init__(self, folder: Path, caller: Caller, choices: Choices) -> None:
        self.folder, self.project = folder, Project(folder / "workspace")
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._own, self.other = (Session(self.project.root, Home(folder / "home")) for _ in range(2))
        self.proxy, _ = self._wait(capturing.start(self._own, caller, choices))
        self.url, self.variables = self.proxy.running.url, self.proxy.running.variables

    def call(self, tool: str, caller: Caller = PERSON, /, **arguments: object) -> dict[str, Any]:
        return self._wait(Dispatcher(self.other).call(tool, arguments, caller)).data

    def run(self, operation: Operation[Any, Any], **arguments: object) -> Any:
        return self._wait(Dispatcher(self.other).run(operation, operation.input(**arguments), PERSON))

    def add_rule(self, caller: Caller = PERSON, /, **rule: object) -> None:
        self.call("debugger_rules", caller, action="add", rule=rule)

    def reset(self) -> None:
        self.call("debugger_rules", action="clear", confirm=True)
        self.call("debugger_session", action="clear", confirm=True)

    def curl(self, *arguments: object, **variables: str) -> subprocess.CompletedProcess[str]:
        command = ["curl", "-q", "--silent", "--show-error", *map(str, arguments)]
        environment = os.environ | self.variables | variables
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    def seen(self, word: str, count: int = 1) -> dict[str, Any]:
        """The newest exchange that has the word. One is stored just after its program has been answered."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while len(found := self.call("debugger_exchanges", search=word)["items"]) < count:
            assert time.monotonic() < deadline, self.call("debugger_exchanges")
            time.sleep(0.01)
        return self.call("debugger_exchange", id=found[0]["id"], response_format="detailed")

    def close(self) -> None:
        for session in (self._own, self.other):
            self._wait(session.close())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


@contextmanager
def capturing_in(
    folder: Path, caller: Caller = PERSON, cache: Path | None = None, **choices: Any
) -> Iterator[Capturing]:
    needs_mitmproxy()
    if cache:
        shutil.copytree(cache, folder / "home/cache")
    running = Capturing(folder, caller, Choices(port=0, **choices))
    try:
        yield running
    finally:
        running.close()
