"""What a run produces: a result for each request or step, and their totals."""

from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, Problem
from sendoff.model.refs import Ref
from sendoff.model.results import (
    CheckResult,
    LogLine,
    Outcome,
    SideRequest,
    Verdict,
    Visualization,
    exit_code_of,
)
from sendoff.model.scores import Basis


class StepValue(Model):
    """A variable as a step left it."""

    name: str
    value: str
    is_json: bool = False
    """Whether it is a number, a list or the like, and not text."""

    is_whole: bool = True
    """False when it was masked or cut."""


class StepRecord(Model):
    """What a run of test files knows of a result, beyond what it has in common with a collection's."""

    path: str
    key: str
    type: str
    within: list[str] = []
    """The steps of the type flow that it ran inside of, outermost first. `path` is the outermost's file."""

    row: int | None = None
    """The number of its data row, if its file has data."""

    index: int | None = None
    """Which repetition of `repeat` or `forEach` it is, from 0."""

    started_ms: float = 0
    """Since the start of the run."""

    elapsed_ms: float = 0
    """With its scripts, its retries and its polling."""

    waited_for: list[str] = []
    is_final: bool = False
    attempts: int = 1
    """More than one if it was retried."""

    polls: int | None = None
    branch: bool | None = None
    """What a condition came to."""

    skipped_for: Literal["skip", "branch", "failure", "stop", "seed"] | None = None
    values: list[StepValue] = []
    """The variables that it set."""


class CaseRecord(Model):
    """What the run of an evaluation knows of a result, beyond what it has in common with a collection's."""

    key: str
    """What its case is known by from run to run."""

    number: int
    """Its row in the dataset."""

    column: int = 0
    """The place of its variant, whose name is the result's `folder`."""

    prompt: str = ""
    model: str = ""
    tags: list[str] = []
    inputs: dict[str, str] = {}
    answer: str = ""
    score: float | None = None
    """The mean of its evaluators' scores. None unless each of them gave one."""

    basis: Basis | None = None
    tokens: int | None = None
    cost: float | None = None
    """In US dollars, with that of its judges. None where a price is not known."""


class RequestResult(Model):
    """One line of a run. The whole exchange is in history, under `history_id`, unless nothing was sent."""

    name: str
    folder: str
    iteration: int
    method: str
    url: str
    outcome: Outcome
    reason: str | None = None
    error: Problem | None = None
    status: int | None = None
    duration_ms: float
    checks: list[CheckResult]
    script_logs: list[LogLine] = []
    script_errors: list[Problem] = []
    visualization: Visualization | None = None
    side_requests: list[SideRequest] = []
    history_id: str
    ref: Ref | None = None
    step: SkipJsonSchema[StepRecord | None] = None
    case: SkipJsonSchema[CaseRecord | None] = None

    @property
    def is_request(self) -> bool:
        """False for a step that sends nothing itself, such as a delay."""
        return self.step is None or bool(self.method)


class Totals(Model):
    requests: int = 0
    """Side requests are counted too, and skipped ones are not."""

    requests_failed: int = 0
    """Requests that got no response, as Newman counts them."""

    checks: int = 0
    checks_failed: int = 0
    script_errors: int = 0
    unchecked: int = 0
    unverified: int = 0
    skipped: int = 0


RunState = Literal["running", "finished", "cancelled", "interrupted"]


class Run(Model):
    run_id: str
    name: str
    environment: str | None = None
    state: RunState
    verdict: Verdict
    reason: str | None = None
    totals: Totals = Totals()
    started_at: str
    duration_ms: float = 0
    warnings: list[str] = []
    ref: Ref

    @property
    def exit_code(self) -> ExitCode:
        only_unchecked = self.state == "finished" and not self.totals.unverified
        return exit_code_of(self.verdict, only_unchecked=only_unchecked)
