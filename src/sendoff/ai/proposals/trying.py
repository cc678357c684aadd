"""Running the tests that a fix is for, several times over, to see whether it holds."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from typing import Literal

from sendoff.ai.proposals.edits import NewFile
from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.plan import Plan
from sendoff.engine.runner import Runner
from sendoff.engine.running import Listener, Running, wait_for_run
from sendoff.engine.session import Session
from sendoff.flows.starting import Launch, prepare
from sendoff.model.caller import Caller, Question
from sendoff.model.documents import Request
from sendoff.model.proposals import Trial
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_VERDICTS, Outcome, Verdict
from sendoff.model.runs import Run
from sendoff.model.setups import FlowSetup
from sendoff.model.tree import Step
from sendoff.model.wording import counted
from sendoff.workspace.flow_files import is_test_location
from sendoff.workspace.flow_reading import read_flow_file
from sendoff.workspace.flow_requests import FlowRequests

Round = Literal["passed", "failed", "error", "unverified"]


@dataclass(frozen=True)
class Trier:
    session: Session
    caller: Caller
    options: SendOptions
    tests: Sequence[Ref]

    async def admit(self, new_files: Sequence[NewFile]) -> None:
        """Put the tests to the production guard before anything is applied. `new_files` add to them."""
        async for runner in self._runners():
            await runner.admit()
        async with aclosing(Pipeline(self.session, self.caller, self.options)) as pipeline:
            await pipeline.delivery.admit(step for file in new_files for step in self._steps_in(file))

    async def trial(self, times: int, listener: Listener) -> Trial:
        """A caller who cannot wait for all the rounds gets those that there was time for."""
        rounds: list[list[Run]] = []
        patient = replace(self.caller, patience=None)
        with suppress(TimeoutError):
            async with asyncio.timeout(self.caller.patience):
                for _ in range(times):
                    runs = [await wait_for_run(it, patient, listener) async for it in self._runners()]
                    rounds.append(runs)

        environment = self.options.environment
        trial = _judged(rounds, times, environment.name if environment else None)
        error = next(self._errors_in(trial.run_ids), None)
        return trial.replace(reason=f"{trial.reason} {error}") if error else trial

    def _errors_in(self, run_ids: Iterable[str]) -> Iterator[str]:
        """So that a person can tell a guard's refusal, or a server that is down, from a fault of the fix."""
        for run_id in run_ids:
            for result in self.session.workspace.runs.results(run_id, [Outcome.ERROR], limit=1):
                problem = result.error or next(iter(result.script_errors), None)
                if cause := problem.message if problem else result.reason:
                    yield cause

    def _steps_in(self, file: NewFile) -> Iterable[Step]:
        workspace, content = self.session.workspace, file.content.encode()
        if is_test_location(file.location):
            flow_file = read_flow_file(content, file.location, workspace.limits)
            return FlowRequests(workspace.collections).of(flow_file).values()
        return [Step(workspace.store.files.parse(content, file.location, Request))]

    async def _runners(self) -> AsyncIterator[Running]:
        session, environment = self.session, self.options.environment
        collections = session.workspace.collections
        if paths := tuple(dict.fromkeys(ref.path for ref in self.tests if ref.path)):
            # With no retries, which would hide the very failures that are being counted.
            setup = FlowSetup(paths=paths, environment=environment.id if environment else "", retries=0)
            yield await prepare(session, self.caller, Launch(setup, options=self.options))
        if saved := dict.fromkeys(ref for ref in self.tests if ref.kind == "request"):
            steps = [collections.step(collections.at(ref)) for ref in saved]
            yield Runner(session, self.caller, self.options, Plan("Trial of a fix", steps))


def asked_once(caller: Caller) -> Caller:
    """A person's answer about production then holds for every round."""
    ask, answers = caller.ask, dict[Question, bool]()
    if ask is None:
        return caller

    async def remembering(question: Question) -> bool:
        if question not in answers:
            answers[question] = await ask(question)
        return answers[question]

    return replace(caller, ask=remembering)


def _judged(rounds: list[list[Run]], times: int, environment: str | None) -> Trial:
    outcomes = Counter(map(_outcome_of, rounds))
    return Trial(
        verdict=_verdict(outcomes, times),
        reason=" ".join(_reasons(outcomes, times)),
        passed=outcomes["passed"],
        failed=outcomes["failed"] + outcomes["error"],
        environment=environment,
        run_ids=[run.run_id for runs in rounds for run in runs],
    )


def _verdict(outcomes: Counter[Round], times: int) -> Literal["stable", "flaky", "failing", "undecided"]:
    """Errors alone say nothing of the fix. Beside a pass, one may be the very timeout that it was for."""
    if outcomes["error"] == outcomes.total():
        return "undecided"
    if outcomes["failed"] or outcomes["error"]:
        return "flaky" if outcomes["passed"] else "failing"
    return "stable" if outcomes["passed"] == times else "undecided"


def _reasons(outcomes: Counter[Round], times: int) -> Iterator[str]:
    ran, errors = outcomes.total(), outcomes["error"]
    if not errors or errors < ran:
        yield f"It passed {outcomes['passed']} of {counted(ran, 'time')}."
    if errors:
        yield f"It ended in an error {errors} of {counted(ran, 'time')}."
    if ran < times:
        yield f"There was no time for the other {times - ran}."
    if outcomes["unverified"]:
        yield "Some runs checked nothing, or depend on a masked value."


def _outcome_of(runs: list[Run]) -> Round:
    verdicts = {run.verdict for run in runs}
    if verdicts == {Verdict.ERROR}:
        return "error"
    if verdicts.intersection(BAD_VERDICTS):
        return "failed"
    return "passed" if verdicts == {Verdict.CLEAN} else "unverified"
