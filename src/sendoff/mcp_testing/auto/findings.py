"""What an auto test reports."""

from hashlib import sha256
from typing import Literal

from sendoff.mcp_testing.auto.cases import Family
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.results import Outcome, Verdict
from sendoff.model.runs import RunState

Ending = Literal["accepted", "refused", "failed", "garbled", "lost", "timeout"]
Kind = Literal[
    "crash",
    "hang",
    "server_error",
    "malformed_result",
    "output_departs",
    "invalid_accepted",
    "valid_refused",
    "breaking_change",
    "unusable_schema",
]
KINDS: dict[Kind, str] = {
    "crash": "Crash",
    "hang": "No answer",
    "server_error": "Internal error",
    "malformed_result": "Malformed result",
    "output_departs": "Result departs from outputSchema",
    "invalid_accepted": "Invalid call accepted",
    "valid_refused": "Valid call refused",
    "breaking_change": "Breaking change",
    "unusable_schema": "Schema that clients refuse",
}
"""The gravest first."""

_ID_LENGTH = 8


class Finding(Model):
    id: str
    tool: str
    kind: Kind
    message: str
    calls: int = 0
    """How many calls showed it. One of the schemas alone needs none."""

    arguments: str | None = None
    """The smallest call that shows it, as JSON."""

    answer: str | None = None


def finding_id(tool: str, kind: Kind, signature: object) -> str:
    """The same in every run that finds it."""
    return sha256(ascii((tool, kind, signature)).encode()).hexdigest()[:_ID_LENGTH]


class Note(Model):
    """Worth knowing, and no fault."""

    tool: str | None = None
    kind: Literal["advice", "change", "leniency", "snapshot"]
    message: str


class CallMade(Model):
    tool: str
    group: Family
    description: str
    arguments: str
    answer: Ending
    finding: str | None = None
    """Its id."""


class ToolTested(Model):
    tool: str
    outcome: Outcome
    reason: str | None = None
    calls: int = 0
    valid_calls: int = 0
    valid_accepted: int = 0
    invalid_calls: int = 0
    invalid_refused: int = 0
    findings: int = 0


class AutoTestReport(Model):
    verdict: Verdict = Verdict.UNVERIFIABLE
    reason: str | None = None
    server: str
    run_id: str = ""
    state: RunState = "finished"
    started_at: str = ""
    seed: int = 0
    calls: int = 0
    findings: list[Finding] = []
    notes: list[Note] = []
    tools: list[ToolTested] = []
    warnings: list[str] = []

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code
