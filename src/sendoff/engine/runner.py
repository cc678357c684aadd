"""Run a collection's requests in order."""

import asyncio
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sendoff.engine.datasets import Dataset
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.plan import Iteration, Plan
from sendoff.engine.running import Listener, Running
from sendoff.engine.scripts.effects import Jump
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.errors import UsageError
from sendoff.model.events import RequestFinished, RequestStarted
from sendoff.model.results import BAD_OUTCOMES, CheckResult, Exchange
from sendoff.model.runs import RequestResult
from sendoff.model.setups import RunOrigin
from sendoff.model.wording import duration_text
from sendoff.workspace.last_failures import LastFailures, Noted


class Runner(Running):
    def __init__(
        self,
        session: Session,
        caller: Caller,
        options: SendOptions,
        plan: Plan,
        notes: LastFailures | None = None,
    ) -> None:
        if not plan.request_count:
            raise UsageError("empty_run", f'There is nothing to run in "{plan.name}".', _why_empty(plan))

        super().__init__(
            session, caller, options, RunOrigin(caller=caller.name, setup=plan.setup, group=plan.group)
        )
        self.name, self.requires_checks = plan.name, plan.require_checks
        self.planned, self.iterations = plan.request_count, plan.iteration_count
        self.results: list[RequestResult] = []
        self.lanes = [
            Pipeline(session, caller, replace(options, run_id=self.run_id, bails=bool(plan.stop_at)))
            for _ in range(min(plan.parallel, plan.iteration_count))
        ]
        """Each takes one iteration after another, and has variables and cookies of its own."""

        self.last_lane = self.lanes[0]
        """The lane that began the latest iteration, whose values are the run's final ones."""

        if isinstance(plan.rows, Dataset):
            self.warn(plan.rows.warnings)

        self._plan = plan
        self._notes = notes
        self._failures: dict[int, set[str]] = {}
        self._last_checks: dict[int, list[CheckResult]] = {}

    async def admit(self) -> None:
        for lane in self.lanes:
            await lane.delivery.admit(self._plan.steps)

    async def _carry_out(self, listener: Listener) -> None:
        limit, iterations = self._plan.timeout_ms, self._plan.each_iteration()
        lanes = [asyncio.create_task(self._drive(lane, iterations, listener)) for lane in self.lanes]
        try:
            done, unfinished = await asyncio.wait(
                lanes, timeout=limit / 1000 or None, return_when=asyncio.FIRST_EXCEPTION
            )
        finally:
            for lane in lanes:
                lane.cancel()
            await asyncio.wait(lanes)

        for lane in done:
            lane.result()
        if unfinished:
            self._why_interrupted = f"It was stopped at its time limit of {duration_text(limit)}."

    async def _drive(self, lane: Pipeline, iterations: Iterator[Iteration], listener: Listener) -> None:
        for turn, positions in iterations:
            if self._has_bailed:
                return
            self.last_lane = lane
            position: int | None = positions[0]
            while position is not None and not self._has_bailed:
                jump = await self._send(lane, position, turn, listener)
                position = self._after(position, positions, jump)

    async def _send(self, lane: Pipeline, position: int, turn: Turn, listener: Listener) -> Jump | None:
        plan, step = self._plan, self._plan.steps[position]
        # Also with no delay: a request that fails before it is sent would never let a cancel in.
        await asyncio.sleep(plan.delay_ms / 1000 if self.results else 0)
        listener(RequestStarted(self._session.redactor.values(step.request.name), step.folder, turn.number))

        sent = await lane.send(step, turn)
        result = self._with_shared_checks(result_of(sent.exchange, step.folder, turn.number), position)
        self.results.append(result)
        self._count(result)
        self.warn(sent.exchange.warnings)
        if result.outcome in BAD_OUTCOMES:
            self._failures.setdefault(turn.number, set()).add(plan.keys[position])
        self._has_bailed |= result.outcome in plan.stop_at
        listener(RequestFinished(result, sent.exchange))

        self._save_in_time()
        return sent.scripted.jump

    def _with_shared_checks(self, result: RequestResult, position: int) -> RequestResult:
        """Checks mostly end as they did in the iteration before, and are most of a long run's memory."""
        if (last := self._last_checks.get(position)) == result.checks:
            return result.replace(checks=last)
        self._last_checks[position] = result.checks
        return result

    def _after(self, position: int, positions: Sequence[int], jump: Jump | None) -> int | None:
        """The step to go on with, or None at the end of the iteration."""
        if jump is None or self._plan.only is not None:
            following = bisect_right(positions, position)
            return positions[following] if following < len(positions) else None
        if jump.target is None:
            return None

        target = self._plan.position_of(jump.target)
        if target is None:
            warning = (
                f'"{self._plan.steps[position].request.name}" chose "{jump.target}" as the next request. '
                "This run has none of that name or id, so the iteration ended there."
            )
            self.warn([self._session.redactor.values(warning)])
        return target

    def _wind_up(self) -> None:
        is_cut_short = self._has_bailed or self._state != "finished"
        # A rerun that stops early has not cleared the failures that it never reached.
        if self._notes and not (is_cut_short and self._plan.only is not None):
            self._notes.write(Noted(failures=self._failures, was_cut_short=is_cut_short))


def _why_empty(plan: Plan) -> str:
    if plan.steps and plan.only is not None:
        return "None of the requests that failed last time is in this run. Choose the same folders and data."
    if plan.steps:
        return "There are more shards than iterations or top-level folders to share out. Use fewer."
    return "Add a request, or choose another collection or folder."


def result_of(exchange: Exchange, folder: str, iteration: int) -> RequestResult:
    return RequestResult(
        name=exchange.name,
        folder=folder,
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
