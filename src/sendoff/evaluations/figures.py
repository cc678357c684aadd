"""A variant's cells, added up."""

from collections.abc import Iterable
from statistics import fmean, median

from sendoff.model.evaluations.matrix import VariantFigures
from sendoff.model.evaluations.scorecard import Scorecard, Variant
from sendoff.model.scores import SCORE_DIGITS, least_sure

_COST_DIGITS = 6


def figures_of(card: Scorecard, variant: Variant) -> VariantFigures:
    cells = [cell for cell in card.cells if cell.variant == variant.name]
    answered = [cell for cell in cells if cell.duration_ms is not None]
    bases = [cell.basis for cell in cells if cell.basis]
    tokens = [cell.tokens for cell in cells if cell.tokens is not None]
    costs = [cell.cost for cell in answered if cell.cost is not None]
    return VariantFigures(
        name=variant.name,
        run_id=card.run_id,
        cases=len(cells),
        passed=sum(cell.has_passed for cell in cells),
        pass_rate=mean_of(cell.has_passed for cell in cells) or 0,
        scored=sum(cell.score is not None for cell in cells),
        mean_score=mean_of(cell.score for cell in cells),
        basis=least_sure(bases) if bases else None,
        median_ms=round(median(cell.duration_ms or 0 for cell in answered), 1) if answered else None,
        tokens=sum(tokens) if tokens else None,
        cost=round(sum(costs), _COST_DIGITS) if costs and len(costs) == len(answered) else None,
    )


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), SCORE_DIGITS) if known else None
