"""What the past runs of a test file show."""

from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.flows.passes import PassStatus
from sendoff.model.refs import Ref
from sendoff.model.results import CheckResult, Outcome, SentRequest
from sendoff.model.runs import StepValue


class FileRun(Model):
    """One file's share in a run."""

    run_id: str
    started_at: str
    environment: str | None
    caller: str
    status: PassStatus
    duration_ms: float
    rows: dict[PassStatus, int] | None
    """For a run with data, how many ended in each way."""

    row: int
    """The one that the failure and the steps are of."""

    failed_step: str | None
    error: str | None
    ref: Ref


class Answer(Model):
    status: int
    body: str


class StepAccount(Model):
    """A step, or one repetition of it, as a debugger would show it."""

    id: str
    name: str
    type: str
    outcome: Outcome
    reason: str | None
    error: Problem | None
    duration_ms: float
    attempts: int
    input: SentRequest | None
    output: Answer | None
    """These two are absent if nothing was sent, or history no longer has it."""

    failed_checks: list[CheckResult]
    sets: list[str]
    variables: list[StepValue]
    """All that the flow's steps had set once this one ended."""

    history_id: str | None
    ref: Ref | None


class Appearance(Model):
    """A test in one run."""

    run_id: str
    started_at: str
    environment: str | None
    outcome: PassStatus
    status: int | None
    duration_ms: float
    attempts: int
    failed_checks: list[str]
    message: str | None
    history_id: str | None
    ref: Ref


class Steadiness(Model):
    passed: int
    failed: int
    flips: int
    """How often it ended otherwise than the time before in the same environment, with the same data."""

    passed_after_retry: int


class Track(Steadiness):
    """One step, or a whole file, over its latest runs."""

    test_id: str
    title: str
    row: int
    is_flaky: bool
    median_ms: float | None
    runs: list[Appearance]
    """Newest first."""

    ref: Ref


class FlakyTest(Steadiness):
    test_id: str
    title: str
    row: int | None
    """Of several rows in which it is flaky, the worst."""

    environments: list[str]
    recent: list[bool]
    """Whether it passed each time, oldest first."""

    why: str
    last_run_at: str
    ref: Ref
