"""Cases by variants, against a baseline."""

from typing import Literal

from sendoff.model.base import Model
from sendoff.model.errors import ExitCode
from sendoff.model.evaluations.reviews import Review
from sendoff.model.llm.answers import in_dollars
from sendoff.model.results import Outcome, Verdict
from sendoff.model.scores import Basis, score_text
from sendoff.model.wording import duration_text

Change = Literal["regressed", "improved", "unchanged", "new", "missing"]
Filter = Literal[
    "all", "failing", "passing", "differing", "regressed", "improved", "unchanged", "new", "missing"
]
Order = Literal["dataset", "score", "change", "name"]

USUAL_THRESHOLD = 0.05
VARIANT_HEADINGS = ("Variant", "Passed", "Mean score", "Median time", "Tokens", "Cost")


class VariantFigures(Model):
    name: str
    run_id: str
    cases: int
    passed: int
    pass_rate: float
    scored: int
    mean_score: float | None
    """Of the cases that were scored."""

    basis: Basis | None
    median_ms: float | None
    tokens: int | None
    cost: float | None
    baseline_variant: str | None = None
    pass_rate_change: float | None = None
    """Like `score_change`, over the cases that the baseline has too."""

    score_change: float | None = None

    @property
    def words(self) -> tuple[str, ...]:
        """Under `VARIANT_HEADINGS`."""
        points = f" ({self.pass_rate_change:+.0%})" if self.pass_rate_change else ""
        partly = f", of {self.scored:,}" if 0 < self.scored < self.cases else ""
        return (
            self.name,
            f"{self.passed:,} of {self.cases:,}{points}",
            score_text(self.mean_score, self.basis) + change_text(self.score_change) + partly,
            "" if self.median_ms is None else duration_text(self.median_ms),
            "" if self.tokens is None else f"{self.tokens:,}",
            "" if self.tokens is None and self.cost is None else in_dollars(self.cost),
        )


class MatrixCell(Model):
    """With no `outcome`, the run does not have this case."""

    variant: str
    run_id: str
    result: str | None = None
    outcome: Outcome | None = None
    score: float | None = None
    basis: Basis | None = None
    change: Change | None = None
    score_change: float | None = None
    baseline_outcome: Outcome | None = None
    review: Review | None = None

    @property
    def score_words(self) -> str:
        return (
            "" if self.score is None else score_text(self.score, self.basis) + change_text(self.score_change)
        )


class MatrixRow(Model):
    case: str
    title: str
    tags: list[str]
    cells: list[MatrixCell]


class ChangedCase(MatrixCell):
    case: str
    title: str


class EvalComparison(Model):
    run_id: str
    baseline_run_id: str | None = None
    verdict: Verdict
    passed: bool = False
    reason: str | None = None
    compared: int = 0
    """How many results both runs have."""

    regressions: list[ChangedCase] = []
    new_failures: list[ChangedCase] = []
    """They fail, and the baseline lacks them or could not check them. Each counts as a regression does."""

    improvements: list[ChangedCase] = []
    new: list[ChangedCase] = []
    missing: list[ChangedCase] = []
    variants: list[VariantFigures] = []

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


def change_text(change: float | None) -> str:
    return f" {change:+.2f}" if change and round(change, 2) else ""
