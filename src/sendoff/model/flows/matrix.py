"""The same tests in several environments, side by side. Every list of cells is in the environments' order."""

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.flows.passes import PassStatus
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict
from sendoff.model.runs import Run

GROUP_PREFIX = "matrix-"


class MatrixRun(Run):
    failed_step: str | None
    error: str | None


class StepCell(Model):
    environment: str
    outcome: PassStatus | None
    """The worst over its rows and repetitions. Absent if the run has not reached it."""

    status: int | None = None
    duration_ms: float | None = None


class MatrixStep(Model):
    name: str
    differs: bool
    cells: list[StepCell]
    ref: Ref


class ValueCell(Model):
    environment: str
    value: str | None


class MatrixValue(Model):
    name: str
    path: str
    is_output: bool
    differs: bool | None
    """Absent for masked values that are no longer at hand to be compared."""

    cells: list[ValueCell]


class Matrix(Model):
    id: str
    name: str
    is_running: bool
    verdict: Verdict
    reason: str | None
    environments: list[MatrixRun]
    differing_steps: list[str]
    steps: list[MatrixStep]
    values: list[MatrixValue]
    warnings: list[str]
    files: list[str] | None = None
    """The reports that were written."""

    hint: str | None = None

    @property
    def exit_code(self) -> ExitCode:
        if self.verdict is Verdict.UNVERIFIABLE:
            return max(run.exit_code for run in self.environments)
        return self.verdict.exit_code
