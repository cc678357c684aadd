"""A run and its results as the window knows them: heard as they come, or read back from the workspace."""

from bisect import insort

from PySide6.QtCore import QObject, QTimer, Signal

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.engine_thread import Job
from sendoff.gui.tasks import CancelledError
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RequestFinished, RequestStarted, RunEvent, RunFinished, RunStarted
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.runs import RequestResult, Run
from sendoff.model.setups import RunOrigin
from sendoff.operations.areas.past_runs import OpenedRun, OpenRun, open_run
from sendoff.operations.areas.running import RunFromApp, run_from_app

_POLL_MS = 500


class RunRecord(QObject):
    changed = Signal()
    """Once for each batch of results."""

    def __init__(self, origin: RunOrigin) -> None:
        super().__init__()
        self.origin = origin
        self.run: Run | None = None
        """None until it has begun, which it never does if there is a `problem` with its setup."""

        self.problem: Problem | None = None
        self.is_going = True
        self.results: list[RequestResult] = []
        self.failures = 0
        self.response_times: list[float] = []
        """Shortest first."""

        self.planned = 0
        """How many results to expect, or 0 if that is not known."""

        self.is_repeated = False
        self.now_sending = ""
        self.is_end_seen = False

    def _add(self, result: RequestResult) -> None:
        self.results.append(result)
        self.failures += result.outcome in BAD_OUTCOMES
        self.is_repeated |= result.iteration > 1
        if result.status:
            insort(self.response_times, result.duration_ms)


class OwnRun(RunRecord):
    """One that this window started."""

    ended = Signal()

    def __init__(self, backend: Backend, arguments: RunFromApp) -> None:
        super().__init__(RunOrigin(caller="app", setup=arguments.setup))
        self._batch = QTimer(self, singleShot=True, interval=0)
        self._batch.timeout.connect(self.changed)
        self._backend = backend
        self._arguments = arguments
        self._job: Job[Run] | None = None

    def begin(self) -> None:
        tasks.start(self._backend, self._see_through(), lambda _: None)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    async def _see_through(self) -> None:
        self._job = self._backend.run(run_from_app, self._arguments, self._hear)
        try:
            self.run = await self._job
        except CancelledError:
            pass  # its last event has said so
        except SendoffError as error:
            self.problem = error.problem
        self.is_going = False
        self.changed.emit()
        self.ended.emit()

    def _hear(self, event: RunEvent) -> None:
        match event:
            case RunStarted(run, planned, iterations):
                self.run, self.planned, self.is_repeated = run, planned, iterations > 1
            case RequestStarted(name):
                self.now_sending = name
                self.planned = max(self.planned, len(self.results) + 1)  # a script may loop back
            case RequestFinished(result):
                self._add(result)
            case RunFinished(run):
                self.run = run
        if not self._batch.isActive():
            self._batch.start()


class StoredRun(RunRecord):
    """It reads a part at a time, and goes on reading while another process adds to the run."""

    def __init__(self, backend: Backend, first: OpenedRun) -> None:
        super().__init__(first.origin)
        self._backend = backend
        self._run_id = first.run.run_id
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(lambda: tasks.start(self, self._read_on(), self._give_up))
        self._take(first)

    async def _read_on(self) -> None:
        wanted = OpenRun(run_id=self._run_id, offset=len(self.results))
        self._take(await self._backend.run(open_run, wanted))

    def _take(self, part: OpenedRun) -> None:
        self.run, self.is_going = part.run, part.run.state == "running"
        for result in part.results:
            self._add(result)
        if part.has_more or self.is_going:
            self._next.start(0 if part.has_more else _POLL_MS)
        self.changed.emit()

    def _give_up(self, problem: Problem) -> None:
        self.problem, self.is_going = problem, False
        self.changed.emit()
