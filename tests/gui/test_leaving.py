"""What is under way when its tab or its workspace goes."""

import threading
from collections.abc import Callable

from PySide6.QtCore import QObject
from shiboken6 import delete, isValid

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RunEvent
from sendoff.operations.areas.collections import get_tree
from sendoff.operations.areas.running import run_collection
from sendoff.operations.arguments import Arguments
from tests.gui.person import OpenRequest, Person


def backend_of(person: Person) -> Backend:
    return person.window.centralWidget().backend


def test_a_task_of_the_window_ends_with_the_workspace_that_it_waits_for(open_request: OpenRequest):
    person = open_request("url: x")
    backend, may_end, steps = backend_of(person), threading.Event(), list[str]()

    async def wait_for(begin: Callable[[], tasks.Pending]) -> None:
        try:
            await begin()
            steps.append("went on")
        finally:
            steps.append("ended")

    tasks.start(person.window, wait_for(lambda: backend.compute(may_end.wait)), print)
    person.command(Command.SHOW_START)
    person.wait_for(lambda: not isValid(backend))
    may_end.set()
    tasks.start(person.window, wait_for(lambda: backend.run(get_tree, Arguments())), print)

    person.wait_for(lambda: steps.count("ended") == 2)
    assert "went on" not in steps


def test_a_widget_that_has_gone_hears_no_more_of_its_run(open_request: OpenRequest):
    person = open_request('url: "{{baseUrl}}/get"')
    heard, runs = list[RunEvent](), list[object]()

    class Viewer(QObject):
        def hear(self, event: RunEvent) -> None:
            heard.append(event)

    async def run() -> None:
        viewer = Viewer()
        job = backend_of(person).run(run_collection, run_collection.input(collection="Shop"), viewer.hear)
        delete(viewer)
        runs.append(await job)

    tasks.start(person.window, run(), runs.append)

    person.wait_for(lambda: runs)
    assert not isinstance(runs[0], Problem)
    assert heard == []


def test_what_is_asked_for_during_a_reading_costs_one_more_even_if_that_one_fails():
    waits, problems = list[tasks.Pending[None]](), list[Problem]()

    async def read() -> None:
        waits.append(tasks.Pending())
        await waits[-1]

    reading = tasks.Reading(QObject(), read, problems.append)
    for _ in range(3):
        reading.ask()
    waits[0].fail(SendoffError("not_found", "It is gone.", ""))
    waits[1].resolve(None)

    assert (len(waits), len(problems), reading.is_going) == (2, 1, False)
