"""The run that the canvas shows: one that is going on, which can be steered, or one from before."""

from collections import defaultdict

from PySide6.QtCore import QObject, QTimer, Signal

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.designer.standings import PAUSED, RUNNING, Standing, standing_of
from sendoff.gui.engine_thread import Job
from sendoff.model.errors import SendoffError
from sendoff.model.events import (
    PassFinished,
    RequestFinished,
    RunEvent,
    RunFinished,
    RunStarted,
    StepPaused,
    StepStarted,
)
from sendoff.model.flows.passes import FlowPass
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.runs import RequestResult, Run, StepValue
from sendoff.operations.areas.flow_designing import OpenRunOfFile, open_run_of_file
from sendoff.operations.areas.flow_running import RunTestsFromApp, SteerRun, run_tests_from_app, steer_run


class Playback(QObject):
    changed = Signal()
    started = Signal()
    paused = Signal(str)
    """Carries the key of the step that is next."""

    ended = Signal()
    failed = Signal(object)
    """Carries the `Problem` that kept a run from being steered."""

    run: Run | None
    flow_pass: FlowPass | None
    pause: StepPaused | None
    results: list[RequestResult]
    """In the order in which they ended."""

    def __init__(self, parent: QObject, backend: Backend) -> None:
        super().__init__(parent)
        self.breakpoints: set[str] = set()
        self._backend = backend
        self._job: Job[Run] | None = None
        self._announcing = QTimer(self, singleShot=True, interval=0)  # once for a whole batch of events
        self._announcing.timeout.connect(self.changed)
        self._forget()

    @property
    def is_going(self) -> bool:
        return self._job is not None

    @property
    def first_failure(self) -> str | None:
        failures = (result.step for result in self.results if result.outcome in BAD_OUTCOMES)
        return next((record.key for record in failures if record and not record.within and record.key), None)

    def results_of(self, key: str) -> list[RequestResult]:
        """Its own, one for each repetition."""
        return self._by_step.get(key, [])

    def results_inside(self, key: str) -> list[RequestResult]:
        """Those of the file that it ran as a sub-flow."""
        return [result for result in self.results if result.step and result.step.within[:1] == [key]]

    def standing_of(self, key: str) -> Standing | None:
        if self.pause and self.pause.key == key:
            return PAUSED
        if key in self._running:
            return RUNNING
        return standing_of(results) if (results := self.results_of(key)) else None

    def values_after(self, key: str | None) -> list[StepValue]:
        """What steps had set when this one ended, or else by now."""
        own = self.results_of(key) if key else []
        values: dict[str, StepValue] = {}
        for result in self.results:
            if result.step and not result.step.within:
                values |= {value.name: value for value in result.step.values}
            if own and result is own[-1]:
                break
        return list(values.values())

    async def play(self, arguments: RunTestsFromApp) -> None:
        """The run that was shown stays until the new one has really begun."""
        with_breakpoints = arguments.model_copy(update={"breakpoints": tuple(self.breakpoints)})
        self._job = self._backend.run(run_tests_from_app, with_breakpoints, self._hear)
        self.changed.emit()
        try:
            await self._job
        except (tasks.CancelledError, SendoffError):
            self._conclude()
            raise
        self._conclude()

    async def recall(self, path: str, run_id: str) -> None:
        opened = await self._backend.run(open_run_of_file, OpenRunOfFile(path=path, run_id=run_id))
        if not self.is_going:
            self._forget()
            self.run, self.flow_pass = opened.run, opened.flow_pass
            for result in opened.results:
                self._add(result)
            self.changed.emit()

    def resume(self) -> None:
        if self.run:
            self._steer(SteerRun(run_id=self.run.run_id, resume="continue"))

    def step(self) -> None:
        """Hold the run before its next step."""
        if self.run:
            self._steer(SteerRun(run_id=self.run.run_id, resume="step"))

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def toggle_breakpoints(self, keys: list[str]) -> None:
        self.breakpoints ^= set(keys)
        if self.run and self.is_going:
            self._steer(SteerRun(run_id=self.run.run_id, breakpoints=tuple(self.breakpoints)))
        self.changed.emit()

    def _steer(self, steering: SteerRun) -> None:
        async def steer() -> None:
            await self._backend.run(steer_run, steering)

        if steering.resume:
            self.pause = None
            self.changed.emit()
        tasks.start(self, steer(), self.failed.emit)

    def _forget(self) -> None:
        self.run = self.flow_pass = self.pause = None
        self.results = []
        self._by_step = defaultdict[str, list[RequestResult]](list)
        self._running: set[str] = set()

    def _conclude(self) -> None:
        self._job = self.pause = None
        self._running.clear()
        self.changed.emit()
        self.ended.emit()
        self._backend.announce_sends()

    def _hear(self, event: RunEvent) -> None:
        match event:
            case RunStarted():
                self._forget()
                self.run = event.run
                self.started.emit()
            case StepStarted() if not event.within:
                self._running.add(event.key)
                self.pause = None
            case StepPaused():
                self.pause = event
                self.paused.emit(event.key)
            case RequestFinished():
                self._add(event.result)
            case PassFinished():
                self.flow_pass = event.flow_pass
            case RunFinished():
                self.run = event.run
        self._announcing.start()

    def _add(self, result: RequestResult) -> None:
        self.results.append(result)
        if (record := result.step) and not record.within:
            self._by_step[record.key].append(result)
            self._running.discard(record.key)
