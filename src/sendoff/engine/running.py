"""What every kind of run does alike: its task, its events, its verdict, and saving as it goes."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from time import perf_counter

from sendoff.engine.judgement import Tally
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.documents import new_id
from sendoff.model.errors import StorageError
from sendoff.model.events import RunEvent, RunFinished, RunStarted
from sendoff.model.flows.passes import FlowPass
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict
from sendoff.model.runs import RequestResult, Run, RunState
from sendoff.model.setups import RunOrigin
from sendoff.workspace.history import timestamp

Listener = Callable[[RunEvent], None]

_SAVE_EVERY_SECONDS = 0.25
_MOST_WARNINGS = 50


class Running(ABC):
    name: str
    planned: int
    iterations: int
    requires_checks: bool
    lanes: list[Pipeline]
    """The pipelines to save and to close."""

    def __init__(self, session: Session, caller: Caller, options: SendOptions, origin: RunOrigin) -> None:
        self.run_id = f"run-{new_id()}"
        self._session = session
        self._review = caller.review
        self._environment = options.environment.name if options.environment else None
        self._origin = origin
        self._tally = Tally()
        self._warnings: dict[str, None] = {}
        self._state: RunState = "running"
        self._why_interrupted: str | None = None
        self._has_bailed = False
        self._started_at = timestamp()
        self._began = self._saved_at = perf_counter()
        self._unsaved_results: list[RequestResult] = []
        self._unsaved_passes: list[FlowPass] = []
        self._late_save: asyncio.TimerHandle | None = None

    @abstractmethod
    async def admit(self) -> None:
        """Settle production for the whole run, before anything is sent."""

    @abstractmethod
    async def _carry_out(self, listener: Listener) -> None: ...

    def _wind_up(self) -> None:  # noqa: B027  (not every kind of run has something to do)
        """Called once the run is over and saved, however it ended."""

    @property
    def elapsed_ms(self) -> float:
        return round((perf_counter() - self._began) * 1000, 1)

    def start(self, listener: Listener) -> "asyncio.Task[Run]":
        """Cancel the task to stop. `listener` hears `RunFinished` however the run ends."""
        self._session.runs[self.run_id] = task = asyncio.create_task(self._run(listener))
        task.add_done_callback(lambda _: self._release(listener))
        return task

    def summary(self) -> Run:
        verdict, reason = self._tally.verdict(require_checks=self.requires_checks)
        warnings = list(self._warnings)
        if self._state == "running":
            verdict, reason = Verdict.UNVERIFIABLE, "It is still running."
        elif self._state != "finished":
            verdict, reason = Verdict.ERROR, self._why_interrupted or f"It was {self._state} before the end."
        elif verdict is Verdict.UNVERIFIABLE and reason:
            warnings.append(reason)

        return Run(
            run_id=self.run_id,
            name=self.name,
            environment=self._environment,
            state=self._state,
            verdict=verdict,
            reason=reason,
            totals=self._tally.totals,
            started_at=self._started_at,
            duration_ms=self.elapsed_ms,
            warnings=warnings,
            ref=Ref(kind="run", run_id=self.run_id),
        )

    def warn(self, warnings: Sequence[str]) -> None:
        if len(self._warnings) < _MOST_WARNINGS:
            self._warnings.update(dict.fromkeys(warnings))

    def _release(self, listener: Listener) -> None:
        del self._session.runs[self.run_id]
        if self._state == "running":  # cancelled before its first step
            self._state = "cancelled"
            self._save()
            listener(RunFinished(self.summary()))

    async def _run(self, listener: Listener) -> Run:
        with self._session.workspace.runs.going(self.run_id):
            self._began = perf_counter()
            self._save()
            try:
                listener(RunStarted(self.summary(), self.planned, self.iterations))
                await self._carry_out(listener)
                self._state = "interrupted" if self._why_interrupted else "finished"
            except asyncio.CancelledError:
                self._state = "cancelled"
                raise
            except BaseException:
                self._state = "interrupted"
                raise
            finally:
                run = await self._end(listener)
        return run

    async def _end(self, listener: Listener) -> Run:
        try:
            self._save()
            self._wind_up()
            run = self.summary()
            listener(RunFinished(run))
            return run
        finally:
            await asyncio.gather(*(lane.aclose() for lane in self.lanes))

    def _count(self, result: RequestResult) -> None:
        self._unsaved_results.append(result)
        self._tally.add(result)
        if self._review and self._review.was_refused:
            self._has_bailed = True
            self._why_interrupted = "It was stopped, because a request was not approved."

    def _save_in_time(self) -> None:
        """Between requests, where it adds to no response time. But a slow one must not hold results back."""
        if perf_counter() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._save()
        elif self._late_save is None:
            self._late_save = asyncio.get_running_loop().call_later(2 * _SAVE_EVERY_SECONDS, self._save)

    def _save(self) -> None:
        if self._late_save:
            self._late_save.cancel()
            self._late_save = None
        for lane in self.lanes:
            self.warn(lane.save())
        try:
            runs = self._session.workspace.runs
            runs.save(self.summary(), self._unsaved_results, self._origin, self._unsaved_passes)
            self._unsaved_results, self._unsaved_passes = [], []
        except StorageError as error:
            self.warn([f"The run was not saved. {error} {error.problem.hint}"])
        self._saved_at = perf_counter()


async def wait_for_run(running: Running, caller: Caller, listener: Listener) -> Run:
    """Start a run, and wait for it as long as the caller will. After that it goes on by itself, unheard."""
    await running.admit()
    is_heard = True

    def relay(event: RunEvent) -> None:
        if is_heard:
            listener(event)

    task = running.start(relay)
    try:
        await asyncio.wait([task], timeout=caller.patience)
    except asyncio.CancelledError:
        task.cancel()
        await asyncio.wait([task])
        raise
    finally:
        is_heard = False
    return task.result() if task.done() and not task.cancelled() else running.summary()
