"""A user who runs a test file. Its variables start anew with each pass; its cookies and logins stay."""

import asyncio
from time import perf_counter

from sendoff.engine.options import Turn
from sendoff.flows.course import Course
from sendoff.flows.data import Datasets
from sendoff.flows.passing import Outset, Pass
from sendoff.flows.program import Program
from sendoff.load.failures import failure_among
from sendoff.load.users import Stage, User
from sendoff.model.events import RequestFinished
from sendoff.model.results import BAD_OUTCOMES


class FlowUser(User):
    def __init__(self, stage: Stage, program: Program, datasets: Datasets, places: asyncio.Semaphore) -> None:
        super().__init__(stage)
        self._program = program
        self._is_cut_short = False
        self._course = Course(
            run_id=stage.briefing.options.run_id or "",
            session=self.session,
            pipeline=self.pipeline,
            programs=stage.scenario.programs,
            datasets=datasets,
            places=places,
            retries=0,
            debugger=None,
            listener=lambda event: None,
            warn=self.meter.warn,
            elapsed_ms=lambda: round((perf_counter() - self.meter.began) * 1000, 1),
            is_stopping=self.meter.is_over,
        )

    async def _go_through(self, turn: Turn) -> bool:
        self._is_cut_short = False
        await Pass(self._course, self._program, Outset(self.jars, self._hear, turn=turn)).run()
        return not self._is_cut_short

    def _hear(self, event: RequestFinished) -> None:
        """What was sent has been measured by the pipeline. This is for all the other steps."""
        result, now = event.result, perf_counter()
        self._is_cut_short |= bool(result.step and result.step.skipped_for == "stop")
        if event.exchange or (result.step and result.step.type == "flow" and not result.error):
            return

        for check in result.checks:
            self.meter.count(f"checks {check.status}", now)
        problems = [result.error] if result.error else result.script_errors
        if result.outcome in BAD_OUTCOMES and (failure := failure_among(result.checks, problems)):
            self.has_failed = True
            self.meter.note_error(result.name, now, failure)
