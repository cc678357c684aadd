"""Evaluations in the terminal."""

from collections.abc import Sequence

from sendoff.cli.cells import styled_verdict
from sendoff.cli.display import Styled, say, show_table
from sendoff.cli.exchanges import mark
from sendoff.cli.runs import MOST_FAILURES
from sendoff.evaluations.listing import EvaluationSummary
from sendoff.evaluations.reviewing import ReviewedResult
from sendoff.model.evaluations.matrix import VARIANT_HEADINGS, EvalComparison, MatrixCell, VariantFigures
from sendoff.model.evaluations.reviews import Review
from sendoff.model.runs import RequestResult
from sendoff.model.scores import MeanScore, least_sure, score_text
from sendoff.operations.areas.evaluation_results import Matrix, Trend
from sendoff.operations.paging import Page
from sendoff.reports.report import problems_of, title_of

_STYLES = {"passed": "green", "improved": "green", "failed": "red", "error": "red", "regressed": "red"}


def show_evaluations(page: Page[EvaluationSummary]) -> None:
    if not page.items:
        say("There are no evaluations yet. Write one in evaluations/, or make one in the app's Tests area.")
        return
    rows = (
        (
            it.name,
            "" if it.cases is None else f"{it.cases:,}",
            ", ".join(it.models) or it.request or "the default",
            (it.problem.message, "red") if it.problem else ", ".join(it.evaluators),
            styled_verdict(it.last_run.verdict) if it.last_run else "",
        )
        for it in page.items
    )
    show_table(("Evaluation", "Cases", "Models", "Evaluators", "Last run"), rows)


def show_variants(variants: Sequence[VariantFigures]) -> None:
    if variants:
        say()
        show_table(VARIANT_HEADINGS, (variant.words for variant in variants))


def show_scores(scores: Sequence[MeanScore]) -> None:
    rows = (
        (it.variant or "", it.evaluator, f"{it.passed:,} of {it.scored:,}", score_text(it.mean, it.basis))
        for it in scores
    )
    if scores:
        say()
        show_table(("Variant", "Evaluator", "Passed", "Mean score"), rows)


def show_comparison(comparison: EvalComparison, *, has_verdict: bool = True) -> None:
    worse = [*comparison.regressions, *comparison.new_failures]
    others = (*comparison.improvements, *comparison.missing, *comparison.new)
    changed = list({(it.case, it.variant): it for it in (*worse, *others)}.values())
    rows = (
        (_change(it), it.title, it.variant, it.baseline_outcome or "", it.outcome or "", it.score_words)
        for it in changed[:MOST_FAILURES]
    )
    if changed:
        say()
        show_table(("Change", "Case", "Variant", "Before", "Now", "Score"), rows)
    if len(changed) > MOST_FAILURES:
        say((f"{len(changed) - MOST_FAILURES:,} more are in the output of --json.", "dim"))
    show_variants(comparison.variants)
    if has_verdict:
        say("\n", styled_verdict(comparison.verdict), f" {comparison.reason}")


def show_matrix(matrix: Matrix) -> None:
    if matrix.result:
        _show_result(matrix.result, matrix.reviews or ())
        return
    if matrix.items:
        rows = ((row.title, *map(_cell, row.cells)) for row in matrix.items)
        show_table(("Case", *(variant.name for variant in matrix.variants)), rows)
    else:
        say("No case matches.")
    show_variants(matrix.variants)


def show_trend(trend: Trend) -> None:
    if not trend.series:
        say(f'No finished run of "{trend.name}" has a score.')
        return
    rows = (
        (
            it.variant or "",
            it.evaluator,
            least_sure(point.basis for point in it.points),
            " ".join(f"{point.mean:.2f}" for point in it.points),
        )
        for it in trend.series
    )
    show_table(("Variant", "Evaluator", "Basis", "Mean scores, oldest first"), rows)


def show_reviews(page: Page[ReviewedResult]) -> None:
    if not page.items:
        say("No result of that run has been rated.")
        return
    rows = (
        (it.name, it.outcome, it.rating, it.reviewer, " ".join(filter(None, (it.note, it.disagreement))))
        for it in page.items
    )
    show_table(("Result", "Outcome", "Rating", "By", "Note"), rows)


def _show_result(result: RequestResult, reviews: Sequence[Review]) -> None:
    say(mark(result.outcome), (f" {title_of(result)}", "bold"))
    if case := result.case:
        for name, value in case.inputs.items():
            say((f"  {name}: ", "dim"), value)
        say("\n", case.answer, "\n")
    for _, problem in problems_of(result):
        say((f"{problem.message} {problem.hint}", "red"))
    for check in result.checks:
        score = "" if check.score is None else f"  {score_text(check.score, check.basis)}"
        say(mark(check.status), f" {check.name}{score}", (f"  {check.message or ''}", "dim"))
    for review in reviews:
        say(f"Rated {review.rating} by {review.reviewer}. {review.note}")


def _cell(cell: MatrixCell) -> Styled:
    change = "" if cell.change == "unchanged" else cell.change
    review = f"rated {cell.review.rating} by {cell.review.reviewer}" if cell.review else ""
    text = " ".join(filter(None, (cell.outcome, cell.score_words, change, review, cell.result)))
    return text, _STYLES.get(change or cell.outcome or "", "")


def _change(cell: MatrixCell) -> Styled:
    return cell.change or "", _STYLES.get(cell.change or "", "yellow")
