"""What in a workspace needs somebody's hand."""

from typing import Literal

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.refs import Ref

Level = Literal["error", "warning"]


class Finding(Model):
    level: Level
    kind: Literal[
        "workspace", "certificate", "run", "monitor", "request", "test", "file", "secret", "api", "drift"
    ]
    place: str
    message: str
    hint: str
    """The next step."""

    ref: Ref
    time: str | None = None
    """When it was seen, for what history tells."""

    history_id: str | None = None
    """The send that failed."""


class Findings(Model):
    findings: list[Finding]

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FINDINGS if self.findings else ExitCode.PASSED
