"""Each evaluator's mean score over a run's results."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sendoff.model.runs import RequestResult
from sendoff.model.scores import SCORE_DIGITS, Basis, MeanScore, least_sure


@dataclass
class _Sum:
    total: float = 0
    count: int = 0
    passed: int = 0
    bases: set[Basis] = field(default_factory=set)


class Scores:
    def __init__(self, results: Iterable[RequestResult] = ()) -> None:
        self._sums = defaultdict[tuple[int, str | None, str], _Sum](_Sum)
        for result in results:
            self.add(result)

    def add(self, result: RequestResult) -> None:
        """Outside an evaluation checks go by their type, since their names may change with each data row."""
        for check in result.checks:
            if check.score is not None and check.basis:
                case = result.case
                own = self._sums[(case.column, result.folder, check.name) if case else (0, None, check.type)]
                own.total += check.score
                own.count += 1
                own.passed += check.passed
                own.bases.add(check.basis)

    def means(self) -> list[MeanScore]:
        return [
            MeanScore(
                evaluator=evaluator,
                variant=variant,
                basis=least_sure(own.bases),
                mean=round(own.total / own.count, SCORE_DIGITS),
                scored=own.count,
                passed=own.passed,
            )
            for (_, variant, evaluator), own in sorted(self._sums.items(), key=lambda item: item[0][0])
        ]
