"""The app, a run and two MCP servers share one workspace, and all that each was told is done has to be there.

QT_QPA_PLATFORM=offscreen python -m tests.benchmarks.soak [SECONDS]

They write to the same collection's file, environment, dataset and request, and to the same database.
"""

import asyncio
import json
import math
import os
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from time import monotonic, sleep

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.look import theme
from sendoff.gui.widgets.notices import Banner
from sendoff.model.documents import Environment, Folder, Request
from sendoff.operations.areas.variables import set_current_value
from sendoff.workspace.damage import damaged_in
from tests.benchmarks.app.long_run import Screen
from tests.benchmarks.app.pauses import wait_until
from tests.support.agents import Wire
from tests.support.api import Api
from tests.support.process import COMMAND
from tests.support.project import Project
from tests.support.scratch_user import scratch_user

_AGENTS = ("one", "two")
_AGENTS_PAUSE_SECONDS = 0.25
_APPS_PAUSE_SECONDS = 1
_RUNS_PAUSE_MS = 100
_PREFIXES = {"collection's variables": "c_", "environment's variables": "e_", "extracts": "x_"}
"""Or one variable would hide another of its name."""

_SHARED = "collections/a-shop/shared.yaml"


class Soak:
    def __init__(self, project: Project, api: Api, seconds: float) -> None:
        self.project, self.api, self.seconds = project, api, seconds
        self.acknowledged = defaultdict[str, list[str]](list)
        self.complaints: list[str] = []
        self.is_called_off = False
        self._ends = math.inf
        self._at_work: set[str] = set()
        project.write(
            {
                "workspace.json": {"format": 1, "id": "soak", "variables": {"baseUrl": api.url}},
                "environments/local.yaml": "name: Local\n",
                "datasets/marks.jsonl": '{"mark": "first"}\n',
                "collections/a-shop/_collection.yaml": "name: Shop\n",
                _SHARED: 'name: Shared\nurl: "{{baseUrl}}/app"\n',
                "collections/long/step.yaml": {
                    "url": "{{baseUrl}}/run/{{$guid}}",
                    "extract": {"ofTheRun": "$.target"},
                    "assertions": [{"type": "status", "expected": 200}],
                },
            }
        )

    def turns(self, who: str) -> Iterator[str]:
        """A new mark for each. The time counts from when all four are at work."""
        self._at_work.add(who)
        for number in count():
            yield f"{who}_{number}"
            has_run = self.complaints or any(seen.path.startswith("/run/") for seen in self.api.received)
            if len(self._at_work) == len(("app", "run", *_AGENTS)) and has_run:
                self._ends = min(self._ends, monotonic() + self.seconds)
            if monotonic() > self._ends or self.is_called_off:
                return

    def be_an_agent(self, who: str) -> None:
        with Wire(self.project.root) as wire:
            wire.shake_hands()

            for turn in self.turns(who):
                for kind, (tool, arguments) in _calls_that_leave(turn).items():
                    answer = wire.call(tool, **arguments)
                    said = answer.get("structuredContent", {})
                    if not said or answer.get("isError") or said.get("warnings") or said.get("notices"):
                        self.complaints.append(f"{who}, {tool}: {answer}")
                    else:
                        self.acknowledged[kind].append(_PREFIXES.get(kind, "") + turn)
                    sleep(_AGENTS_PAUSE_SECONDS)
            wire.hang_up()

    def keep_a_run_going(self) -> None:
        iterations = int(min(self.seconds, 60) * 1000 / _RUNS_PAUSE_MS / 2)
        choices = ["-e", "Local", "-n", str(iterations), "--delay-request", str(_RUNS_PAUSE_MS), "--json"]
        for _ in self.turns("run"):
            command = [*COMMAND, "run-collection", "long", "-w", self.project.root, *choices]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            envelope = json.loads(done.stdout)
            if done.returncode or envelope["warnings"] or done.stderr:
                self.complaints.append(f"run: {envelope['errors']} {envelope['warnings']} {done.stderr}")
            else:
                self.acknowledged["runs"].append(envelope["data"]["runId"])

    def use_the_app(self, screen: Screen, others: list[Future[None]]) -> None:
        backend, address, exchanges = screen.window.findChild(Backend), screen.find("Address"), []
        backend.exchanged.connect(exchanges.append)
        for mark in self.turns("app"):
            self.is_called_off = any(other.done() and other.exception() for other in others)
            address.selectAll()
            QTest.keyClicks(address, f"{self.api.url}/{mark}")
            screen.command(Command.SAVE)
            wait_until(lambda mark=mark: f"/{mark}" in self.project.read(_SHARED))
            self.acknowledged["address"] = [f"{self.api.url}/{mark}"]

            screen.command(Command.SEND)
            wait_until(lambda: exchanges)
            self.complaints += [f"app: {warning}" for warning in exchanges.pop().warnings]

            value = set_current_value.input(environment="Local", name=mark, value=f"/{mark}")
            backend.run(set_current_value, value)
            self.acknowledged["current values"].append(mark)
            rested = monotonic() + _APPS_PAUSE_SECONDS
            wait_until(lambda rested=rested: monotonic() > rested)
            shown = (banner for banner in screen.window.findChildren(Banner) if banner.isVisible())
            self.complaints += [f"app: {banner._text.text()}" for banner in shown]
        wait_until(lambda: all(other.done() for other in others))

    async def found(self) -> dict[str, list[str]]:
        """Of each kind, what a new process finds."""
        session = self.project.dispatcher.session
        workspace, read = session.workspace, session.workspace.store.read
        self.complaints += [str(it) for it in (await self.project.call("what_needs_attention"))["items"]]
        self.complaints += [str(file) for file in damaged_in(workspace.root / ".sendoff")]
        self.complaints += [
            it[0] for it in workspace.database.rows("PRAGMA integrity_check") if it[0] != "ok"
        ]

        files, shared = sorted(workspace.root.glob("collections/a-shop/[!_]*.yaml")), read(_SHARED, Request)
        values = workspace.shelf("values").read(workspace.environments.find("Local").id)
        found = {
            "requests": [workspace.store.files.read(file, Request).name for file in files],
            "current values": [name for name, value in values.items() if f"/{name}" in value],
            "collection's variables": _names(read("collections/a-shop/_collection.yaml", Folder).variables),
            "environment's variables": _names(read("environments/local.yaml", Environment).variables),
            "rows": [
                json.loads(row)["mark"] for row in self.project.read("datasets/marks.jsonl").splitlines()
            ],
            "extracts": list(shared.extract),
            "address": [shared.url],
            "runs": [
                it.run_id
                for it in map(workspace.runs.get, self.acknowledged["runs"])
                if it.verdict == "CLEAN"
            ],
            "sends": [row[0] for row in workspace.database.rows("SELECT url FROM history")],
        }
        await self.project.close()
        return found


def _calls_that_leave(mark: str) -> dict[str, tuple[str, dict[str, object]]]:
    """By the kind of thing that each writes."""
    shop, local = {"collection": "Shop"}, {"environment": "Local"}
    request = {"name": mark, "url": "{{baseUrl}}/" + mark, "extract": {mark: "$.target"}}
    return {
        "requests": ("save_request", shop | request),
        "current values": ("send_request", shop | local | {"request": mark}),
        "collection's variables": ("set_collection_variable", shop | {"name": f"c_{mark}", "value": "1"}),
        "environment's variables": ("set_environment_variable", local | {"name": f"e_{mark}", "value": "1"}),
        "rows": ("add_dataset_row", {"path": "datasets/marks.jsonl", "row": {"mark": mark}}),
        "extracts": ("update_request", shop | {"request": "Shared", "extract": {f"x_{mark}": "$.method"}}),
    }


def _names(entries) -> list[str]:
    return [entry.name for entry in entries]


def soak(root: Path, seconds: float, report: Callable[[str], None] = print) -> list[str]:
    """Gives all that went wrong."""
    with Api() as api, ThreadPoolExecutor() as threads:
        trial = Soak(Project(root), api, seconds)
        screen = Screen(root)
        try:
            others = [threads.submit(trial.be_an_agent, who) for who in _AGENTS]
            others.append(threads.submit(trial.keep_a_run_going))
            trial.use_the_app(screen, others)
        finally:
            trial.is_called_off = True
            screen.window.shut_down()
        for other in others:
            other.result()

    trial.acknowledged["sends"] = [api.url + seen.target for seen in api.received]
    for kind, found in asyncio.run(trial.found()).items():
        lost = Counter(trial.acknowledged[kind]) - Counter(found)
        report(f"{kind}: {len(trial.acknowledged[kind]):,} acknowledged, {lost.total()} lost")
        if lost or not trial.acknowledged[kind]:
            trial.complaints.append(f"Of the {kind}, none was made or these are lost: {list(lost)[:10]}")
    return trial.complaints


def main() -> int:
    with scratch_user() as folder:
        theme.install(QApplication([]))
        complaints = soak(Path(folder, "workspace"), float(sys.argv[1]) if sys.argv[1:] else 300)
    print(*complaints or ["Nothing was lost."], sep="\n")
    print(f"It used {sum(os.times()[:4]):.0f} s of processor time.")
    return bool(complaints)


if __name__ == "__main__":
    sys.exit(main())
