"""Lay runs side by side, case by case, and say how each cell differs from a baseline's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sendoff.engine.session import Session
from sendoff.evaluations.figures import figures_of, mean_of
from sendoff.evaluations.scorecards import PREVIOUS, find_scorecard, previous_scorecard
from sendoff.model.errors import NotFoundError
from sendoff.model.evaluations.matrix import (
    USUAL_THRESHOLD,
    Change,
    Filter,
    MatrixCell,
    MatrixRow,
    Order,
    VariantFigures,
)
from sendoff.model.evaluations.reviews import Review
from sendoff.model.evaluations.scorecard import Cell, Scorecard, Variant
from sendoff.model.results import Outcome


@dataclass(frozen=True)
class Baseline:
    card: Scorecard
    variant: str = ""
    """One that every column is held against. Otherwise each has its own counterpart."""

    threshold: float = USUAL_THRESHOLD

    def counterpart_of(self, variant: Variant, among: Scorecard) -> Variant | None:
        """Its namesake. Failing that, one that is gone and plainly gave way to it."""
        theirs = {other.name: other for other in self.card.variants}
        if self.variant and self.variant not in theirs:
            raise NotFoundError("variant", self.variant, theirs)
        if namesake := theirs.get(self.variant or variant.name):
            return namesake

        ours = {other.name for other in among.variants}
        gone = [other for other in self.card.variants if other.name not in ours]
        likenesses = (
            [other for other in gone if other.prompt == variant.prompt],
            [other for other in gone if other.model == variant.model],
            gone,
        )
        return next((alike[0] for alike in likenesses if len(alike) == 1), None)


def baseline_for(
    session: Session, card: Scorecard, named: Scorecard | str | Path, variant: str, threshold: float
) -> Baseline | None:
    """With only a `variant`, it is the run's own. None if there is no previous run, or nothing is named."""
    if isinstance(named, Scorecard):
        found: Scorecard | None = named
    elif named == PREVIOUS:
        found = previous_scorecard(session.workspace, card.run_id)
    else:
        found = find_scorecard(session, named) if named else card if variant else None
    return Baseline(found, variant, threshold) if found else None


@dataclass
class Column:
    card: Scorecard
    variant: Variant
    baseline: Baseline | None
    counterpart: Variant | None = field(init=False)

    def __post_init__(self) -> None:
        self.counterpart = self.baseline.counterpart_of(self.variant, self.card) if self.baseline else None
        self.cells = _by_case(self.card, self.variant)
        self.former = _by_case(self.baseline.card, self.counterpart) if self.baseline else {}

    def figures(self) -> VariantFigures:
        pairs = [(cell, self.former[case]) for case, cell in self.cells.items() if case in self.former]
        return figures_of(self.card, self.variant).replace(
            baseline_variant=self.counterpart and self.counterpart.name,
            pass_rate_change=mean_of(now.has_passed - then.has_passed for now, then in pairs),
            score_change=mean_of(_score_change(now, then) for now, then in pairs),
        )

    def cell_at(self, case: str, reviews: Mapping[str, Review]) -> MatrixCell:
        now, then = self.cells.get(case), self.former.get(case)
        cell = MatrixCell(
            variant=self.variant.name,
            run_id=self.card.run_id,
            change=_change(now, then, self.baseline.threshold) if self.baseline else None,
            score_change=_score_change(now, then) if now and then else None,
            baseline_outcome=then.outcome if then else None,
        )
        if now is None:
            return cell
        review = reviews.get(now.result or "")
        return cell.replace(
            result=now.result, outcome=now.outcome, score=now.score, basis=now.basis, review=review
        )


def columns_of(cards: Sequence[Scorecard], baseline: Baseline | None) -> list[Column]:
    return [Column(card, variant, baseline) for card in cards for variant in card.variants]


def rows_of(columns: Sequence[Column], reviews: Mapping[str, Review]) -> list[MatrixRow]:
    """In the order of the dataset, and then the cases that only the baseline has."""
    cases: dict[str, Cell] = {}
    for cells in (*(column.cells for column in columns), *(column.former for column in columns)):
        cases |= {case: cell for case, cell in cells.items() if case not in cases}
    return [
        MatrixRow(
            case=case,
            title=cell.title,
            tags=cell.tags,
            cells=[column.cell_at(case, reviews) for column in columns],
        )
        for case, cell in cases.items()
    ]


def passes_filter(row: MatrixRow, wanted: Filter) -> bool:
    outcomes = {cell.outcome for cell in row.cells if cell.outcome}
    match wanted:
        case "all":
            return True
        case "passing":
            return outcomes == {Outcome.PASSED}
        case "failing":
            return bool(outcomes - {Outcome.PASSED})
        case "differing":
            return len(outcomes) > 1
        case "unchanged":
            return {cell.change for cell in row.cells if cell.change} == {wanted}
    return any(cell.change == wanted for cell in row.cells)


def in_order(rows: list[MatrixRow], order: Order) -> list[MatrixRow]:
    """The worst come first, and an answer that has no score is worse than any that has."""
    keys: dict[Order, Callable[[MatrixRow], float | str]] = {
        "dataset": lambda _: 0,
        "name": lambda row: row.title.casefold(),
        "score": lambda row: min(
            (-1 if it.score is None else it.score for it in row.cells if it.outcome), default=2
        ),
        "change": lambda row: min((it.score_change or 0) - (it.change == "regressed") for it in row.cells),
    }
    return sorted(rows, key=keys[order])


def _by_case(card: Scorecard, variant: Variant | None) -> dict[str, Cell]:
    return {cell.case: cell for cell in card.cells if variant and cell.variant == variant.name}


def _score_change(now: Cell, then: Cell) -> float | None:
    """By the evaluators that both have, so that adding or removing one is no change."""
    return mean_of(score - then.scores[name] for name, score in now.scores.items() if name in then.scores)


def _change(now: Cell | None, then: Cell | None, threshold: float) -> Change | None:
    if now is None or then is None:
        return "new" if now else "missing" if then else None
    if now.has_passed != then.has_passed:
        return "improved" if now.has_passed else "regressed"
    if then.outcome is Outcome.FAILED and not set(now.failed) <= set(then.failed):
        return "regressed"  # though one evaluator's gain may hide another's loss in the mean
    change = _score_change(now, then) or 0
    return "regressed" if change < -threshold else "improved" if change > threshold else "unchanged"
