"""One pass through one test file: the whole of it in a plain run, or one row's share in a run with data."""

from collections.abc import Container
from typing import Literal

from sendoff.model.base import Model
from sendoff.model.runs import StepValue

PassStatus = Literal["passed", "failed", "error", "unverified", "unchecked", "skipped", "cancelled"]
Phase = Literal["setup", "test", "teardown"]

BAD_STATUSES: tuple[PassStatus, ...] = ("failed", "error")
_WORST_FIRST: tuple[PassStatus, ...] = (*BAD_STATUSES, "cancelled", "unverified", "passed", "unchecked")


def worst_of(statuses: Container[str]) -> PassStatus:
    return next((status for status in _WORST_FIRST if status in statuses), "skipped")


class FlowPass(Model):
    run_id: str
    path: str
    name: str
    iteration: int = 1
    """The number of its data row."""

    phase: Phase = "test"
    status: PassStatus
    started_at: str
    duration_ms: float
    row: dict[str, str] = {}
    failed_step: str | None = None
    """The key of the first step that failed."""

    error: str | None = None
    """What went wrong in that step."""

    variables: list[StepValue] = []
    """What its steps set, as they were at the end."""

    output: list[StepValue] = []
