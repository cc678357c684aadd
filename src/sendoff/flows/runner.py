"""Run test files: several at a time, once for each data row, between a suite's setup and its teardown."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sendoff.engine.auth.jars import Jars
from sendoff.engine.current_values import CurrentValue
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.running import Listener, Running
from sendoff.engine.session import Session
from sendoff.flows.cancelling import see_through, stop_all
from sendoff.flows.course import Course
from sendoff.flows.data import Datasets
from sendoff.flows.debugging import Debugger
from sendoff.flows.endings import Omission
from sendoff.flows.passing import Outset, Pass
from sendoff.flows.planning import Job, Stage
from sendoff.flows.program import Programs
from sendoff.flows.seeds import Cookies, kept_for_seeding, output_key
from sendoff.model.caller import Caller
from sendoff.model.errors import StorageError
from sendoff.model.events import PassFinished, RequestFinished
from sendoff.model.flows.passes import FlowPass, Phase
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.setups import RunOrigin
from sendoff.model.wording import duration_text

MOST_REMEMBERED = 500
"""A run holds only so many results, failures and passes in memory. All of them are in the database."""


@dataclass(frozen=True)
class FlowPlan:
    name: str
    stages: Sequence[Stage]
    programs: Programs
    datasets: Datasets
    origin: RunOrigin
    inputs: Mapping[str, CurrentValue] = field(default_factory=dict)
    bail: bool = False
    require_checks: bool = False
    timeout_ms: int = 0
    debugger: Debugger | None = None


@dataclass(frozen=True)
class _Handed:
    """What a suite's setup passes on to its files and its teardown."""

    inputs: Mapping[str, CurrentValue]
    cookies: Cookies = field(default_factory=dict)
    failed: str = ""
    """The name of the setup file that failed."""


class FlowRunner(Running):
    def __init__(self, session: Session, caller: Caller, options: SendOptions, plan: FlowPlan) -> None:
        super().__init__(session, caller, options, plan.origin)
        jobs = [job for stage in plan.stages for job in stage.all_jobs]
        self.name, self.requires_checks = plan.name, plan.require_checks
        self.planned = sum(job.planned for job in jobs)
        self.iterations = max(job.numbers[-1] for job in jobs)
        self.lanes = [Pipeline(session, caller, replace(options, run_id=self.run_id, is_isolated=True))]
        self.plan = plan

        self.outcomes = Counter[Outcome]()
        """Of the steps, without those inside a sub-flow."""

        self.results: list[RequestResult] = []
        self.has_more_results = False
        self.failures: list[RequestResult] = []
        self.passes: list[FlowPass] = []
        self.values: dict[str, CurrentValue] = {}
        self.output: dict[str, CurrentValue] = {}
        """What its files set and returned, unmasked. Of two under one name, it has the later."""

        self._environment_id = options.environment.id if options.environment else ""
        self._for_seeding: dict[str, str | None] = {}

    async def admit(self) -> None:
        jobs = (job for stage in self.plan.stages for job in stage.all_jobs if not job.problem)
        await self.lanes[0].delivery.admit(step for job in jobs for step in job.program.requests(job.keys))

    async def _carry_out(self, listener: Listener) -> None:
        limit = self.plan.timeout_ms
        try:
            async with asyncio.timeout(limit / 1000 or None):
                for stage in self.plan.stages:
                    if not self._has_bailed:
                        await self._run_stage(stage, self._course_of(stage, listener))
        except TimeoutError:
            self._why_interrupted = f"It was stopped at its time limit of {duration_text(limit)}."

    def _course_of(self, stage: Stage, listener: Listener) -> Course:
        return Course(
            run_id=self.run_id,
            session=self._session,
            pipeline=self.lanes[0],
            programs=self.plan.programs,
            datasets=self.plan.datasets,
            places=asyncio.Semaphore(stage.concurrency),
            retries=stage.retries,
            debugger=self.plan.debugger,
            listener=listener,
            warn=self.warn,
            elapsed_ms=lambda: self.elapsed_ms,
            is_stopping=lambda: self._has_bailed,
        )

    async def _run_stage(self, stage: Stage, course: Course) -> None:
        handed = _Handed(self.plan.inputs)
        try:
            for job in stage.setup:
                handed = await self._set_up(course, job, handed)
            await self._run_together(stage, course, handed)
        finally:
            if stage.teardown:
                await see_through(self._tear_down(stage, course, replace(handed, failed="")))

    async def _set_up(self, course: Course, job: Job, handed: _Handed) -> _Handed:
        """It hands on its `output`, or without one all that it set."""
        done = await self._pass(course, job, Turn(), handed, "setup")
        has_output = not job.problem and job.program.file.flow.output
        inputs = {**handed.inputs, **(done.output if has_output else done.values)}
        has_failed = done.summary().status in ("failed", "error")
        return _Handed(inputs, done.jars.as_stored(), handed.failed or (done.title if has_failed else ""))

    async def _tear_down(self, stage: Stage, course: Course, handed: _Handed) -> None:
        for job in stage.teardown:
            await self._pass(course, job, Turn(), handed, "teardown")

    async def _run_together(self, stage: Stage, course: Course, handed: _Handed) -> None:
        work = ((job, turn) for job in stage.jobs for turn in job.turns())
        count = min(stage.concurrency, sum(len(job.numbers) for job in stage.jobs))
        lanes = [asyncio.create_task(self._drive(course, work, handed, lane + 1)) for lane in range(count)]
        try:
            done, _ = await asyncio.wait(lanes, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            await stop_all(lanes)
        for lane in done:
            lane.result()

    async def _drive(
        self, course: Course, work: Iterator[tuple[Job, Turn]], handed: _Handed, lane: int
    ) -> None:
        for job, turn in work:
            if self._has_bailed:
                return
            await self._pass(course, job, turn, handed, "test", lane)
            await asyncio.sleep(0)

    async def _pass(
        self, course: Course, job: Job, turn: Turn, handed: _Handed, phase: Phase, lane: int = 0
    ) -> Pass:
        outset = Outset(
            jars=Jars(
                self._session, {**handed.cookies, **(job.seed.cookies if job.seed else {})}, uses_shelf=False
            ),
            report=lambda event: self._take_in(event, course.listener),
            inputs=handed.inputs,
            turn=turn,
            keys=job.keys_by_row.get(turn.number, job.keys),
            seed=job.seed,
            phase=phase,
            lane=lane,
            is_clean_up=phase == "teardown",
        )
        going = Pass(course, job.program, outset)
        try:
            if job.problem:
                going.fail(job.problem, "File")
            elif handed.failed:
                going.forgo(Omission("failure", f'The setup "{handed.failed}" did not pass.'))
            else:
                await going.run()
        finally:
            self._close(going, course.listener, is_seed=job.rows is None)
        return going

    def _take_in(self, event: RequestFinished, listener: Listener) -> None:
        result = event.result
        self._count(result)
        if result.step and not result.step.within:
            self.outcomes[result.outcome] += 1
        if len(self.results) < MOST_REMEMBERED:
            self.results.append(result)
        else:
            self.has_more_results = True
        if result.outcome in BAD_OUTCOMES:
            self._has_bailed |= self.plan.bail
            if len(self.failures) < MOST_REMEMBERED:
                self.failures.append(result)
        listener(event)
        self._save_in_time()

    def _close(self, going: Pass, listener: Listener, *, is_seed: bool) -> None:
        summary = going.summary()
        self._unsaved_passes.append(summary)
        if len(self.passes) < MOST_REMEMBERED:
            self.passes.append(summary)
            if summary.phase == "test":
                self.values |= going.values
                self.output |= going.output
        if is_seed:
            hidden = {it.name: going.values[it.name] for it in summary.variables if not it.is_whole}
            hidden |= {output_key(it.name): going.output[it.name] for it in summary.output if not it.is_whole}
            if kept := kept_for_seeding(self.run_id, hidden, going.jars.as_stored()):
                self._for_seeding[going.path] = kept
        listener(PassFinished(summary))

    def _wind_up(self) -> None:
        try:
            self._session.flow_secrets.write(self._for_seeding, self._environment_id)
        except StorageError as error:
            self.warn([f"Its secret values were not kept for a later run. {error} {error.problem.hint}"])
