"""The runs of test files that this window started. They belong to the workspace, and outlive their tabs."""

from functools import partial
from typing import Any, Self

from PySide6.QtCore import QObject, QTimer, Signal

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.runner.wording import SEPARATOR
from sendoff.gui.tasks import CancelledError
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RequestFinished, RunEvent, RunStarted, StepStarted
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.setups import FlowSetup
from sendoff.model.wording import counted
from sendoff.operations.areas.flow_terminal import (
    MatrixOfPerson,
    TestsOfPerson,
    compare_tests_across,
    run_tests_for_person,
)


def arguments_of(setup: FlowSetup) -> TestsOfPerson:
    return TestsOfPerson(**setup.model_dump(by_alias=False, exclude={"limit"}), rows=setup.limit)


class Launched(QObject):
    """It only counts. The results are read from the workspace a page at a time, however many there are."""

    changed = Signal()
    ended = Signal()

    def __init__(self, backend: Backend, arguments: TestsOfPerson) -> None:
        super().__init__()
        self.arguments = arguments
        self.run_id = ""
        """Empty until it has begun. Of a comparison, that of its first run."""

        self.problem: Problem | None = None
        self.is_going = True
        self.is_end_seen = False
        self.planned = self.done = self.failed = 0
        self._now = ""
        self._was_stopped = False
        self._backend = backend
        self._job: Job[Any] | None = None
        self._batch = QTimer(self, singleShot=True, interval=0)
        self._batch.timeout.connect(self.changed)

    @property
    def progress_text(self) -> str:
        failed = f"{self.failed:,} failed" if self.failed else ""
        return SEPARATOR.join(filter(None, (f"{self.done:,} of {self.planned:,} steps", failed, self._now)))

    @property
    def ending(self) -> str:
        """The rest of a sentence that begins with "The tests"."""
        if self.problem:
            return "could not be run"
        if self._was_stopped:
            return "were stopped"
        return f"have ended: {counted(self.failed, 'step') if self.failed else 'nothing'} failed"

    def begin(self) -> None:
        tasks.start(self._backend, self._see_through(), lambda _: None)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    async def _see_through(self) -> None:
        if isinstance(self.arguments, MatrixOfPerson):
            self._job = self._backend.run(compare_tests_across, self.arguments, self._hear)
        else:
            self._job = self._backend.run(run_tests_for_person, self.arguments, self._hear)
        try:
            await self._job
        except CancelledError:
            self._was_stopped = True
        except SendoffError as error:
            self.problem = error.problem
        self.is_going = False
        self.changed.emit()
        self.ended.emit()

    def _hear(self, event: RunEvent) -> None:
        match event:
            case RunStarted(run, planned):
                self.run_id, self.planned = self.run_id or run.run_id, planned
            case StepStarted(name=name):
                self._now = name
            case RequestFinished(result) if result.step and not result.step.within:
                self.done += 1
                self.failed += result.outcome in BAD_OUTCOMES
                self.planned = max(self.planned, self.done)  # a loop's length is not known beforehand
        if not self._batch.isActive():
            self._batch.start()


class Launches(QObject):
    started = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._backend = backend
        self._latest: dict[Ref | None, Launched] = {}
        backend.moved.connect(self._follow_move)

    @classmethod
    def of(cls, backend: Backend) -> Self:
        return backend.findChild(cls) or cls(backend)

    def latest_at(self, place: Ref | None) -> Launched | None:
        return self._latest.get(place)

    def find(self, run_id: str) -> Launched | None:
        return next((it for it in self._latest.values() if it.run_id == run_id), None)

    def start(self, place: Ref | None, arguments: TestsOfPerson) -> None:
        if (latest := self.latest_at(place)) and latest.is_going:
            self._backend.remark("These tests are running already.")
            return
        self._latest[place] = launched = Launched(self._backend, arguments)
        launched.ended.connect(partial(self._conclude, launched))
        self.started.emit()
        self._backend.run_started.emit(place or Ref(kind="test"))
        launched.begin()

    def repeat(self, run_id: str, setup: FlowSetup, *, only_failures: bool) -> None:
        """In the runner's tab. Inputs are not stored, so only a run of this window still has them."""
        own = self.find(run_id)
        is_plain = own is not None and not isinstance(own.arguments, MatrixOfPerson)
        arguments = own.arguments if own and is_plain else arguments_of(setup)
        named = Ref(kind="test", path=setup.paths[0]) if len(setup.paths) == 1 else None
        place = self._place_of(own) if own else named
        self.start(place, arguments.model_copy(update={"run_id": run_id if only_failures else ""}))
        self._backend.go_to(place, "test runner")

    def _place_of(self, launched: Launched) -> Ref | None:
        return next((place for place, latest in self._latest.items() if latest is launched), None)

    def _follow_move(self, old: Ref, new: Ref) -> None:
        if old in self._latest:
            self._latest[new] = self._latest.pop(old)

    def _conclude(self, launched: Launched) -> None:
        self._backend.announce_sends()
        if not launched.is_end_seen:
            show = partial(self._backend.go_to, self._place_of(launched), "test runner")
            self._backend.remark(f"The tests {launched.ending}.", "Show", show)
