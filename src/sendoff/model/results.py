"""What a send produces, and the verdicts that anything which judges gives."""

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


def exit_code_of(verdict: Verdict, *, only_unchecked: bool) -> ExitCode:
    # As in Newman, having no checks is not a failure. Having checks that could not be made is.
    return ExitCode.PASSED if verdict is Verdict.UNVERIFIABLE and only_unchecked else verdict.exit_code
