"""Run requests in order, as a stream of events."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from time import perf_counter

from sendoff.engine.judgement import Tally
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.documents import new_id
from sendoff.model.errors import StorageError, UsageError
from sendoff.model.events import RequestFinished, RequestStarted, RunEvent, RunFinished, RunStarted
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, Outcome, RequestResult, Run, RunState, Verdict
from sendoff.model.tree import Step
from sendoff.workspace.history import timestamp

Row = Mapping[str, str]
Listener = Callable[[RunEvent], None]

_SAVE_EVERY_SECONDS = 0.25
_MOST_WARNINGS = 50


@dataclass(frozen=True)
class Plan:
    name: str
    steps: Sequence[Step]
    rows: Sequence[Row] = ()
    iterations: int | None = None
    """By default, one for each row. Past the last row, that row is used again, as in Newman."""

    delay_ms: int = 0
    bail: bool = False
    require_checks: bool = False

    @property
    def iteration_count(self) -> int:
        return self.iterations or len(self.rows) or 1

    def turns(self) -> Iterator[tuple[int, Row | None, Step]]:
        for index in range(self.iteration_count):
            row = self.rows[min(index, len(self.rows) - 1)] if self.rows else None
            for step in self.steps:
                yield index + 1, row, step


class Runner:
    def __init__(self, session: Session, caller: Caller, options: SendOptions, plan: Plan) -> None:
        if not plan.steps:
            hint = "Add a request, or choose another collection or folder."
            raise UsageError("empty_run", f'There is nothing to run in "{plan.name}".', hint)

        self.run_id = f"run-{new_id()}"
        self.results: list[RequestResult] = []
        self._session = session
        self._plan = plan
        self._pipeline = Pipeline(session, caller, replace(options, run_id=self.run_id))
        self._environment = options.environment.name if options.environment else None
        self._tally = Tally()
        self._warnings: dict[str, None] = {}
        self._state: RunState = "running"
        self._started_at = timestamp()
        self._began = self._saved_at = perf_counter()
        self._saved_results = 0

    async def admit(self) -> None:
        await self._pipeline.delivery.admit(self._plan.steps)

    def start(self, listener: Listener) -> "asyncio.Task[Run]":
        """Cancel the task to stop. `listener` hears `RunFinished` however the run ends."""
        self._session.runs[self.run_id] = task = asyncio.create_task(self._run(listener))
        task.add_done_callback(lambda _: self._release(listener))
        return task

    def _release(self, listener: Listener) -> None:
        del self._session.runs[self.run_id]
        if self._state == "running":  # cancelled before its first step
            self._state = "cancelled"
            self._save()
            listener(RunFinished(self.summary()))

    async def _run(self, listener: Listener) -> Run:
        plan = self._plan
        with self._session.workspace.runs.going(self.run_id):
            self._began = perf_counter()
            self._save()
            try:
                listener(
                    RunStarted(self.summary(), len(plan.steps) * plan.iteration_count, plan.iteration_count)
                )
                await self._send_all(listener)
                self._state = "finished"
            except asyncio.CancelledError:
                self._state = "cancelled"
                raise
            except BaseException:
                self._state = "interrupted"
                raise
            finally:
                self._save()
                run = self.summary()
                listener(RunFinished(run))
                await self._pipeline.aclose()
        return run

    def summary(self) -> Run:
        verdict, reason = self._tally.verdict(require_checks=self._plan.require_checks)
        warnings = list(self._warnings)
        if self._state == "running":
            verdict, reason = Verdict.UNVERIFIABLE, "It is still running."
        elif self._state != "finished":
            verdict, reason = Verdict.ERROR, f"It was {self._state} before the end."
        elif verdict is Verdict.UNVERIFIABLE and reason:
            warnings.append(reason)

        return Run(
            run_id=self.run_id,
            name=self._plan.name,
            environment=self._environment,
            state=self._state,
            verdict=verdict,
            reason=reason,
            totals=self._tally.totals,
            started_at=self._started_at,
            duration_ms=round((perf_counter() - self._began) * 1000, 1),
            warnings=warnings,
            ref=Ref(kind="run", run_id=self.run_id),
        )

    async def _send_all(self, listener: Listener) -> None:
        for iteration, row, step in self._plan.turns():
            # Also with no delay: a request that fails before it is sent would never let a cancel in.
            await asyncio.sleep(self._plan.delay_ms / 1000 if self.results else 0)
            listener(RequestStarted(self._session.redactor.values(step.request.name), step.folder, iteration))

            exchange = (
                await self._pipeline.send(step, Turn(row, iteration, self._plan.iteration_count))
            ).exchange
            result = _result_of(exchange, step, iteration)
            self.results.append(result)
            self._tally.add(result)
            self._warn(exchange.warnings)
            listener(RequestFinished(result))

            if perf_counter() - self._saved_at > _SAVE_EVERY_SECONDS:
                self._save()
            if self._plan.bail and result.outcome in (Outcome.FAILED, Outcome.ERROR):
                return

    def _save(self) -> None:
        self._warn(self._pipeline.save())
        try:
            self._session.workspace.runs.save(self.summary(), self.results[self._saved_results :])
            self._saved_results = len(self.results)
        except StorageError as error:
            self._warn([f"The run was not saved. {error} {error.problem.hint}"])
        self._saved_at = perf_counter()

    def _warn(self, warnings: Sequence[str]) -> None:
        if len(self._warnings) < _MOST_WARNINGS:
            self._warnings.update(dict.fromkeys(warnings))


def _result_of(exchange: Exchange, step: Step, iteration: int) -> RequestResult:
    return RequestResult(
        name=exchange.name,
        folder=step.folder,
        iteration=iteration,
        method=exchange.request.method,
        url=exchange.request.url,
        outcome=exchange.outcome,
        reason=exchange.reason,
        error=exchange.error,
        status=exchange.status,
        duration_ms=exchange.timing.total_ms,
        checks=exchange.checks,
        script_logs=exchange.script_logs,
        script_errors=exchange.script_errors,
        visualization=exchange.visualization,
        side_requests=exchange.side_requests,
        history_id=exchange.history_id,
        ref=exchange.ref,
    )
