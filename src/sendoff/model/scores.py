"""Scores from 0 to 1, and how each came about."""

from collections.abc import Iterable
from typing import Literal, get_args

from sendoff.model.base import Model

Basis = Literal["deterministic", "heuristic", "model-judged"]
"""From the surest to the least sure."""

SCORE_DIGITS = 4


class MeanScore(Model):
    """Of one evaluator, over the results of a run."""

    evaluator: str
    variant: str | None = None
    basis: Basis
    mean: float
    scored: int
    passed: int


def least_sure(bases: Iterable[Basis]) -> Basis:
    """A mean is only as sure as the weakest of its parts."""
    return max(bases, key=get_args(Basis).index)


def score_text(score: float | None, basis: Basis | None) -> str:
    return "no score" if score is None else f"{score:.2f} ({basis})"
