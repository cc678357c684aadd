"""A run of an evaluation, as its caller is told of it."""

from dataclasses import replace
from typing import Self

from sendoff.engine.session import Session
from sendoff.evaluations.figures import figures_of
from sendoff.evaluations.runner import EvaluationRunner
from sendoff.model.errors import ExitCode
from sendoff.model.evaluations.matrix import EvalComparison, VariantFigures
from sendoff.model.evaluations.scorecard import Scorecard
from sendoff.model.results import Outcome, Verdict
from sendoff.model.runs import RequestResult, Run
from sendoff.model.scores import MeanScore
from sendoff.reports.report import Report, RunReport
from sendoff.reports.reporters import stored_report

_HOW_TO_FOLLOW = "It is still going. Poll get_run with this runId, and then call eval_matrix or eval_compare."


class EvaluationReport(RunReport):
    """A result is one case with one variant. Its `name` is the case's, and its `folder` the variant's."""

    planned: int
    passed: int
    failed: int
    errors: int
    variants: list[VariantFigures]
    scores: list[MeanScore]
    comparison: EvalComparison | None = None

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code

    @classmethod
    def of_runner(cls, run: Run, runner: EvaluationRunner, card: Scorecard) -> Self:
        outcomes = [cell.outcome for cell in card.cells]
        results = sorted(runner.results, key=lambda it: (it.case.number, it.case.column) if it.case else ())
        more = f"Only {len(results)} results are here. eval_matrix pages through all of them."
        return cls(
            **dict(run),
            planned=runner.planned,
            passed=outcomes.count(Outcome.PASSED),
            failed=outcomes.count(Outcome.FAILED),
            errors=outcomes.count(Outcome.ERROR),
            variants=[figures_of(card, variant) for variant in card.variants],
            scores=runner.scores.means(),
            failures=RunReport.of(run, runner.failures).failures,
            results=results,
            hint=_HOW_TO_FOLLOW if run.state == "running" else more if len(results) < len(outcomes) else None,
        )

    def held_to(self, comparison: EvalComparison, *, has_own_bar: bool) -> Self:
        """A case that the baseline failed too is no finding, unless the pass rate is below the file's bar."""
        report = self.replace(comparison=comparison)
        if has_own_bar and self.verdict is Verdict.FINDINGS:
            return report
        return report.replace(verdict=comparison.verdict, reason=comparison.reason)

    def for_files(self, session: Session) -> Report:
        """The kept run knows of no baseline, and a file must not contradict the exit code."""
        run = session.workspace.runs.get(self.run_id)
        report = stored_report(session, run.replace(verdict=self.verdict, reason=self.reason))
        report = replace(report, needs_proof=True)
        if self.comparison is None or self.comparison.baseline_run_id is None:
            return report

        worse = {
            (it.case, it.variant) for it in (*self.comparison.regressions, *self.comparison.new_failures)
        }

        def is_excused(result: RequestResult) -> bool:
            is_worse = result.case is None or (result.case.key, result.folder) in worse
            return result.outcome is Outcome.FAILED and not is_worse

        return replace(report, is_excused=is_excused)
