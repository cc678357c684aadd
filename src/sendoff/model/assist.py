"""What Assist's tasks are, and what comes of one."""

from typing import Literal

from sendoff.model.base import Model
from sendoff.model.comparison import Change
from sendoff.model.errors import ExitCode, Problem
from sendoff.model.llm.answers import Tokens, in_dollars
from sendoff.model.llm.setup import Privacy
from sendoff.model.proposals import Proposal, Verifier
from sendoff.model.refs import Ref
from sendoff.model.wording import counted, duration_text

TaskId = Literal[
    "write_request", "suggest_checks", "explain_response", "generate_flow", "triage_run", "analyze_flaky"
]
SymptomKind = Literal[
    "no response",
    "variable",
    "status",
    "missing field",
    "field type",
    "field value",
    "header",
    "not JSON",
    "slow",
    "script",
    "check",
]
Pattern = Literal[
    "timing",
    "ordering",
    "shared state",
    "time-dependent",
    "external dependency",
    "rate limit",
    "data collision",
    "unknown",
]
Confidence = Literal["high", "medium", "low"]


class TaskInfo(Model):
    id: TaskId
    title: str
    does: str
    item: str
    """What it is run on."""

    tier: Literal["small", "large"]
    output: str
    context: str
    """What its prompt holds, at the privacy level `full`."""

    needs_model: bool
    proposes: bool
    verifiers: list[Verifier] = []


class Member(Model):
    title: str
    status: int | None
    message: str
    is_knock_on: bool
    """It lacked a value that another of its group should have extracted."""

    ref: Ref | None
    response: Ref | None


class FailureGroup(Model):
    number: int
    kind: SymptomKind
    title: str
    likely_cause: str
    count: int
    changes: list[Change]
    """In the body of one of its failures, since that last passed."""

    failures: list[Member]


class Side(Model):
    """The runs of a test that passed, or those that failed."""

    runs: int
    statuses: dict[str, int]
    environments: dict[str, int]
    median_ms: float | None

    @property
    def in_words(self) -> str:
        if self.median_ms is None:
            return "no runs"
        return (
            f"{counted(self.runs, 'run')}, status {', '.join(self.statuses)}, "
            f"median {duration_text(self.median_ms)}, environment {', '.join(self.environments)}"
        )


class Difference(Model):
    what: str
    passing: str
    failing: str


class Flakiness(Model):
    test_id: str
    title: str
    is_flaky: bool
    pass_rate: float
    flips: int
    passed_after_retry: int
    passed: Side
    failed: Side
    signature: list[Difference]
    likely_pattern: Pattern
    why: str
    ref: Ref

    @property
    def in_words(self) -> str:
        retried = f"{self.passed_after_retry:,} passed after a retry"
        return f"{self.pass_rate:.0%} passed, {counted(self.flips, 'flip')}, {retried}"


class Finding(Model):
    """A cause, in a model's words. Nothing has verified them."""

    cause: str
    evidence: str
    confidence: Confidence
    groups: list[int] = []
    pattern: Pattern | None = None
    bug_report: str | None = None

    @property
    def heading(self) -> str:
        about = self.pattern or f"group{'s' * (len(self.groups) > 1)} {', '.join(map(str, self.groups))}"
        return f"{about.capitalize()}, {self.confidence} confidence"


class Message(Model):
    role: Literal["system", "user"]
    content: str


class SectionSize(Model):
    name: str
    characters: int
    is_cut: bool


class DryRun(Model):
    messages: list[Message]
    sections: list[SectionSize]
    masks: int
    """How many values in them are masked."""

    estimated_tokens: int
    estimated_cost: float | None
    """In US dollars, without the answer."""

    most_answer_tokens: int

    @property
    def in_words(self) -> str:
        return (
            f"About {counted(self.estimated_tokens, 'token')}, and at most {self.most_answer_tokens:,} more "
            f"in the answer. Cost of sending: {in_dollars(self.estimated_cost)}. "
            f"It has {counted(self.masks, 'masked value')}."
        )


class Spending(Model):
    tokens: Tokens
    cost: float | None

    @property
    def in_words(self) -> str:
        return f"{counted(self.tokens.input + self.tokens.output, 'token')}, cost {in_dollars(self.cost)}"


class Assistance(Model):
    """Only `answer`, `findings`, `assumptions` and the items marked as AI are a model's."""

    task: TaskId
    title: str
    ref: Ref | None = None
    model: str | None = None
    """The one that was asked, or would be."""

    privacy: Privacy
    rejected: Problem | None = None
    """Why there is nothing of the model's here, although it was to be asked."""

    answer: str | None = None
    findings: list[Finding] | None = None
    assumptions: list[str] | None = None
    proposal: Proposal | None = None
    groups: list[FailureGroup] | None = None
    flakiness: Flakiness | None = None
    dry_run: DryRun | None = None
    spent: Spending | None = None
    notes: list[str] = []

    @property
    def is_error(self) -> bool:
        """Whether a rejected answer left nothing to show."""
        return self.rejected is not None and not (self.proposal or self.groups or self.flakiness)

    @property
    def exit_code(self) -> ExitCode:
        if self.proposal and all(item.standing == "failed" for item in self.proposal.items):
            return ExitCode.FINDINGS
        return ExitCode.COULD_NOT_RUN if self.is_error else ExitCode.PASSED
