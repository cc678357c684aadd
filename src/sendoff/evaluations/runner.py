"""Put every case to every variant, a few at a time."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from sendoff.engine.auth.jars import Jars
from sendoff.engine.options import SendOptions, Turn
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.running import Listener, Running
from sendoff.engine.sent import Sent
from sendoff.engine.session import Session
from sendoff.evaluations.cases import Case
from sendoff.evaluations.figures import figures_of
from sendoff.evaluations.planning import EvaluationPlan, row_for
from sendoff.evaluations.scorecards import scorecard_from
from sendoff.evaluations.scoring import result_for
from sendoff.flows.cancelling import stop_all
from sendoff.flows.runner import MOST_REMEMBERED
from sendoff.model.caller import Caller
from sendoff.model.errors import Problem
from sendoff.model.evaluations.scorecard import Scorekeeper
from sendoff.model.events import RequestFinished, RequestStarted
from sendoff.model.results import BAD_OUTCOMES, Verdict
from sendoff.model.runs import RequestResult, Run
from sendoff.model.setups import RunOrigin
from sendoff.reports.scores import Scores

EVALUATION = "evaluation"

_STOPS_THE_RUN = frozenset((
    "daily_cap_reached", "model_quota_used", "no_model", "no_model_key", "model_key_refused",
    "model_not_found", "not_local", "privacy_refused", "missing_extra", "denied", "no_answer",
))  # fmt: skip
"""These say nothing about a case, and every later one would meet them too."""


class EvaluationRunner(Running):
    def __init__(self, session: Session, caller: Caller, options: SendOptions, plan: EvaluationPlan) -> None:
        options = replace(options, environment=plan.environment, retries=plan.evaluation.retries)
        origin = RunOrigin(caller=caller.name, evaluation=plan.ref.path or "")
        super().__init__(session, caller, options, origin)
        self.name, self.requires_checks = plan.name, True
        self.planned, self.iterations = len(plan.cases) * len(plan.contenders), 1
        options = replace(options, run_id=self.run_id, is_isolated=True, task=EVALUATION)
        self.lanes = [Pipeline(session, caller, options)]
        self.plan = plan
        self.warn(plan.warnings)

        self.keeper, self.scores = Scorekeeper(), Scores()
        self.results: list[RequestResult] = []
        self.failures: list[RequestResult] = []

    async def admit(self) -> None:
        await self.lanes[0].delivery.admit(contender.step for contender in self.plan.contenders)

    def summary(self) -> Run:
        run, least = super().summary(), self.plan.evaluation.min_pass_rate
        if least is None or run.verdict is not Verdict.FINDINGS:
            return run

        card = scorecard_from(run, self.keeper)
        worst = min((figures_of(card, it) for it in card.variants), key=lambda it: it.pass_rate)
        reason = f"{worst.name} passes {worst.passed} of {worst.cases} cases, and {least:.0%} are needed."
        if worst.passed / worst.cases < least:
            return run.replace(reason=reason)
        return run.replace(
            verdict=Verdict.ERROR if card.doubt else Verdict.CLEAN, reason=card.doubt or reason
        )

    async def _carry_out(self, listener: Listener) -> None:
        work = product(self.plan.cases, range(len(self.plan.contenders)))
        count = min(self.plan.evaluation.concurrency, self.planned)
        lanes = [asyncio.create_task(self._drive(work, lane, listener)) for lane in range(1, count + 1)]
        try:
            done, _ = await asyncio.wait(lanes, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            await stop_all(lanes)
        for lane in done:
            lane.result()

    async def _drive(self, work: Iterator[tuple[Case, int]], lane: int, listener: Listener) -> None:
        for case, column in work:
            await asyncio.sleep(0)  # a case that fails before it is sent would never let a cancel in
            if self._has_bailed:
                return
            contender = self.plan.contenders[column]
            listener(RequestStarted(case.title, self._session.redactor.values(contender.variant.name), 1))

            name = f"{self.name}: {case.title}"
            step = replace(contender.step, request=contender.step.request.replace(name=name))
            turn = Turn(row_for(case, contender.variant.model), case.number, self.plan.cases[-1].number)
            sent = await self._pipeline_apart(lane).send(step, turn)
            if problem := _what_stops_the_run(sent):
                self._has_bailed = True
                self._why_interrupted = f"It was stopped. {problem.message} {problem.hint}".strip()
            else:
                self._take_in(result_for(sent, case, contender, column, self.plan.ref), sent, listener)

    def _pipeline_apart(self, lane: int) -> Pipeline:
        """No case sees what another extracted, or its cookies."""
        shared = self.lanes[0]
        surroundings = shared.surroundings.apart({}, (), lambda name, value: None, lane)
        return shared.beside(surroundings, Jars(self._session, {}, uses_shelf=False))

    def _take_in(self, result: RequestResult, sent: Sent, listener: Listener) -> None:
        self._count(result)
        self.keeper.add(result)
        self.scores.add(result)
        self.warn(sent.exchange.warnings)
        if len(self.results) < MOST_REMEMBERED:
            self.results.append(result)
        if result.outcome in BAD_OUTCOMES and len(self.failures) < MOST_REMEMBERED:
            self.failures.append(result)
        listener(RequestFinished(result, sent.exchange))
        self._save_in_time()


def _what_stops_the_run(sent: Sent) -> Problem | None:
    errors = filter(None, (sent.error, *(ruling.error for ruling in sent.rulings.values())))
    return next(
        (sent.redactor.problem(it.problem) for it in errors if it.problem.code in _STOPS_THE_RUN), None
    )
