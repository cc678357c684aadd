"""A run's failures, each with its response and with the one from when it last passed."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

from sendoff.ai.stored import Stored, of_result, responses_of
from sendoff.ai.subjects import Subject, subject_at
from sendoff.engine.session import Session
from sendoff.model.comparison import Change, compare
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, CheckResult, Outcome
from sendoff.model.runs import RequestResult, Run
from sendoff.workspace.workspace import Workspace

_RUNS_SEARCHED = 200
_NOT_DECLARED = ("script", "extract", "until")


class Objection(NamedTuple):
    result: CheckResult
    check: Check | None
    """None for a script's test, or when the file no longer has the checks that ran."""


@dataclass(frozen=True)
class Failure:
    result: RequestResult
    subject: Subject | None
    """None if its request or step is gone, or was never in the workspace."""

    response: Stored | None
    last_passing: Stored | None

    @property
    def title(self) -> str:
        return self.subject.title if self.subject else self.result.name

    @cached_property
    def objections(self) -> list[Objection]:
        return objections_in(self.result.checks, self.subject)

    @cached_property
    def changes(self) -> list[Change]:
        """In the body, since it last passed."""
        before, after = (
            it.exchange.replace(body=it.body) if it and it.exchange else None
            for it in (self.last_passing, self.response)
        )
        return compare(before, after).fields if before and after else []


def objections_in(results: list[CheckResult], subject: Subject | None) -> list[Objection]:
    declared = [result for result in results if result.type not in _NOT_DECLARED]
    checks = subject.checks if subject else []
    is_same = [it.type for it in declared] == [it.type for it in checks]
    by_result = dict(zip(map(id, declared), checks, strict=True)) if is_same else {}
    return [Objection(it, by_result.get(id(it))) for it in results if it.status in BAD_OUTCOMES]


def failed_run(workspace: Workspace, name: str) -> Run:
    """`last` is the newest finished run that has a failure, or else the newest of all."""
    if name != "last":
        return workspace.runs.get(name)
    for run in workspace.runs.search("", _RUNS_SEARCHED, 0)[0]:
        if run.state == "finished" and workspace.runs.count(run.run_id, BAD_OUTCOMES):
            return run
    return workspace.runs.get(name)


def failures_of(session: Session, run: Run) -> list[Failure]:
    """In the order in which they happened. A step that runs a sub-flow gives way to the one inside it."""
    workspace = session.workspace
    results = workspace.runs.results(run.run_id, BAD_OUTCOMES, limit=session.limits.triaged_failures)
    outer = {(it.step.path, it.iteration, key) for it in results if it.step for key in it.step.within}
    find = cache(partial(_subject, workspace))

    @cache
    def last_passing(ref: Ref, row: int) -> Stored | None:
        earlier = responses_of(session, subject, row) if (subject := find(ref)) else ()
        return next((it for it in earlier if _passed_like(it, run, workspace)), None)

    return [
        Failure(
            result,
            find(result.ref) if result.ref else None,
            of_result(session, run.run_id, result) if result.history_id else None,
            last_passing(result.ref, result.iteration if result.step else 1) if result.ref else None,
        )
        for result in results
        if not (result.step and (result.step.path, result.iteration, result.step.key) in outer)
    ]


def _subject(workspace: Workspace, ref: Ref) -> Subject | None:
    with suppress(SendoffError):
        return subject_at(workspace, ref)
    return None


def _passed_like(response: Stored, run: Run, workspace: Workspace) -> bool:
    """In the run's environment, and before it."""
    exchange = response.exchange
    if not exchange or (exchange.outcome, exchange.environment) != (Outcome.PASSED, run.environment):
        return False
    return workspace.history.entry(exchange.history_id).time <= run.started_at
