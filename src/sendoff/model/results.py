"""What sending and running produce."""

from enum import StrEnum
from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, Problem
from sendoff.model.messages import Message
from sendoff.model.refs import Ref
from sendoff.model.scores import Basis


class Verdict(StrEnum):
    CLEAN = "CLEAN"
    FINDINGS = "FINDINGS"
    UNVERIFIABLE = "UNVERIFIABLE"
    ERROR = "ERROR"

    @property
    def exit_code(self) -> ExitCode:
        if self is Verdict.CLEAN:
            return ExitCode.PASSED
        return ExitCode.FINDINGS if self is Verdict.FINDINGS else ExitCode.COULD_NOT_RUN


BAD_VERDICTS = (Verdict.FINDINGS, Verdict.ERROR)


class Outcome(StrEnum):
    """How one request ended."""

    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    UNVERIFIED = "unverified"
    UNCHECKED = "unchecked"
    SKIPPED = "skipped"


BAD_OUTCOMES = (Outcome.FAILED, Outcome.ERROR)

CheckStatus = Literal["passed", "failed", "error", "unverified", "skipped"]


class CheckResult(Model):
    type: str
    name: str
    status: CheckStatus
    passed: bool
    expected: str | None = None
    actual: str | None = None
    message: str | None = None
    score: SkipJsonSchema[float | None] = None
    """From 0 to 1, for a check of a model's answer and for any evaluator."""

    basis: SkipJsonSchema[Basis | None] = None


class Header(Model):
    name: str
    value: str


class Timing(Model):
    """Milliseconds by phase, added up over any redirects."""

    dns_ms: float = 0
    connect_ms: float = 0
    tls_ms: float = 0
    send_ms: float = 0
    wait_ms: float = 0
    download_ms: float = 0
    total_ms: float = 0

    def phases(self) -> dict[str, float]:
        return {
            "DNS lookup": self.dns_ms,
            "Connect": self.connect_ms,
            "TLS": self.tls_ms,
            "Send": self.send_ms,
            "Wait": self.wait_ms,
            "Download": self.download_ms,
        }


class Certificate(Model):
    subject: str
    issuer: str
    not_before: str
    not_after: str
    days_left: int
    alternative_names: list[str]
    sha256: str
    protocol: str
    verified: bool


class Redirect(Model):
    status: int
    url: str
    location: str


class SentRequest(Model):
    method: str
    url: str
    headers: list[Header] = []
    body: str = ""


class LogLine(Model):
    level: Literal["log", "info", "warn", "error"]
    text: str


class Visualization(Model):
    """What `pm.visualizer` rendered. It is a script's own HTML, so show it only where it can do nothing."""

    html: str


class SideRequest(Model):
    """A request that was sent for another's sake: by one of its scripts, or to authenticate it."""

    method: str
    url: str
    status: int | None = None
    error: Problem | None = None
    history_id: str | None = None


class Exchange(Model):
    """One request and what came of it. `status` is absent when no response arrived."""

    history_id: str
    name: str = ""
    ref: Ref | None = None
    environment: str | None = None
    outcome: Outcome
    verdict: Verdict
    reason: str | None = None
    error: Problem | None = None
    status: int | None = None
    status_text: str = ""
    http_version: str = ""
    headers: list[Header] = []
    body: str = ""
    body_bytes: int = 0
    body_state: Literal["complete", "cut", "binary"] = "complete"
    timing: Timing = Timing()
    checks: list[CheckResult] = []
    extracted: dict[str, str] = {}
    script_logs: list[LogLine] = []
    script_errors: list[Problem] = []
    visualization: Visualization | None = None
    side_requests: list[SideRequest] = []
    request: SentRequest
    protocol: SkipJsonSchema[str | None] = None
    """The type of its request, if that is not plain HTTP. The request's body is then that type's own keys."""

    messages: SkipJsonSchema[list[Message] | None] = None
    redirects: list[Redirect] = []
    certificate: Certificate | None = None
    warnings: list[str] = []

    @property
    def status_line(self) -> str:
        """A status that only stands for another protocol's outcome is not worth showing."""
        is_borrowed = self.protocol and self.status_text and not self.http_version.startswith("HTTP")
        return self.status_text if is_borrowed else f"{self.status} {self.status_text}".strip()

    @property
    def content_type(self) -> str:
        return next((header.value for header in self.headers if header.name.lower() == "content-type"), "")

    @property
    def exit_code(self) -> ExitCode:
        return exit_code_of(self.verdict, only_unchecked=self.outcome in (Outcome.UNCHECKED, Outcome.SKIPPED))


class HistoryEntry(Model):
    history_id: str
    time: str
    kind: str
    name: str
    method: str
    url: str
    status: int | None
    outcome: Outcome
    duration_ms: float
    body_bytes: int
    environment: str | None
    caller: str
    run_id: str | None
    ref: Ref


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


def exit_code_of(verdict: Verdict, *, only_unchecked: bool) -> ExitCode:
    # As in Newman, having no checks is not a failure. Having checks that could not be made is.
    return ExitCode.PASSED if verdict is Verdict.UNVERIFIABLE and only_unchecked else verdict.exit_code
