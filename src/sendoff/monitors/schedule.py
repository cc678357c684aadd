"""Running each monitor once in each of its periods, however many processes are keeping the schedule."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from time import time
from typing import NoReturn

from sendoff.engine.session import Session
from sendoff.flows.cancelling import stop_all
from sendoff.model.caller import Caller
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import MonitorRan, MonitorStalled, RunEvent
from sendoff.model.monitors import Monitor, MonitorResult
from sendoff.monitors.authority import authority_for
from sendoff.monitors.checking import Checking
from sendoff.workspace.named_files import MonitorFile

LOOK_EVERY_SECONDS = 2
_PRUNE_EVERY_SECONDS = 3600


@dataclass
class Schedule:
    session: Session
    starter: Caller
    listener: Callable[[RunEvent], None]
    only: frozenset[str] = frozenset()
    """Locations. With none, it is every monitor."""

    needs_leave: bool = False
    """For the app, which a person opens without meaning to send anything."""

    allow_production: bool = False
    clock: Callable[[], float] = time
    _going: "dict[str, asyncio.Task[MonitorResult | None]]" = field(default_factory=dict)
    _told: set[Problem] = field(default_factory=set)

    async def run_due(self) -> list[MonitorResult]:
        """Periods that passed while nothing kept the schedule are not made up for."""
        self._start_due()
        try:
            if self._going:
                await asyncio.wait(self._going.values())
        finally:
            await stop_all(self._going.values())
        return [result for task in self._going.values() if not task.cancelled() and (result := task.result())]

    async def keep(self) -> NoReturn:
        """Until it is cancelled. Files are read anew each time, so an edit needs no restart."""
        pruned_at = self.clock()
        try:
            while True:
                try:
                    self._start_due()
                    if self.clock() - pruned_at > _PRUNE_EVERY_SECONDS:
                        pruned_at = self.clock()
                        self.session.workspace.history.prune()
                except SendoffError as error:
                    self._tell(error.problem)
                await asyncio.sleep(LOOK_EVERY_SECONDS)
        finally:
            await stop_all(self._going.values())

    def _start_due(self) -> None:
        workspace = self.session.workspace
        self._going = {location: task for location, task in self._going.items() if not _has_ended(task)}
        files = [file for file in workspace.monitors.files() if not self.only or file.location in self.only]
        if files and self.needs_leave:
            allowed = self.session.grants.read().monitors
            files = [file for file in files if file.location in allowed]

        for file in files:
            if not isinstance(monitor := file.content, Monitor):
                self._tell(monitor)
                continue
            slot = monitor.slot_at(self.clock())
            is_due = not (monitor.paused or workspace.monitor_log.is_claimed(file.location, slot))
            if is_due and file.location not in self._going:
                self._going[file.location] = asyncio.create_task(self._run(file, slot))

    async def _run(self, file: MonitorFile, slot: int) -> MonitorResult | None:
        """The period is claimed first, so a process that dies in a run costs that run and repeats none."""
        log = self.session.workspace.monitor_log
        try:
            with log.turn_of(file.location) as has_turn:
                if not (has_turn and log.claim(file.location, slot)):
                    return None
                authority = authority_for(
                    self.session, file, self.starter, allow_production=self.allow_production
                )
                result = await Checking(self.session, authority, file, is_scheduled=True).carry_out(_ignore)
        except SendoffError as error:
            self._tell(error.problem)
            return None
        self.listener(MonitorRan(result))
        return result

    def _tell(self, problem: Problem) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self.listener(MonitorStalled(self.session.redactor.problem(problem)))


def _has_ended(task: "asyncio.Task[MonitorResult | None]") -> bool:
    """A fault of Sendoff's own is raised here, and not lost with its task."""
    if task.done() and not task.cancelled():
        task.result()
    return task.done()


def _ignore(event: RunEvent) -> None:
    """Nobody follows a scheduled run as it goes."""
