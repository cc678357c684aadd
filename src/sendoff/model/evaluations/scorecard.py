"""How each case of a run did with each variant. A baseline's file holds the same."""

from typing import Annotated, Literal

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.results import Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.scores import Basis

Score = Annotated[float, Field(ge=0, le=1)]


class Variant(Model):
    """A prompt or a request, with a model."""

    name: str
    prompt: str = ""
    model: str = ""


class Cell(Model):
    case: str
    title: str
    variant: str
    outcome: Outcome
    score: Score | None = None
    basis: Basis | None = None
    scores: dict[str, Score] = {}
    """By evaluator."""

    failed: list[str] = []
    """The names of the checks that it failed."""

    tags: list[str] = []
    result: str | None = None
    """Its id in history."""

    duration_ms: float | None = None
    tokens: int | None = None
    cost: float | None = None

    @property
    def has_passed(self) -> bool:
        return self.outcome is Outcome.PASSED

    @property
    def was_checked(self) -> bool:
        """Whether an answer came, and every evaluator could score it."""
        return self.score is not None and self.outcome in (Outcome.PASSED, Outcome.FAILED)


class Scorecard(Model):
    format: Literal[1] = 1
    run_id: str
    name: str
    started_at: str
    is_whole: bool
    """Whether the run reached its end."""

    variants: list[Variant]
    cells: list[Cell]
    """In the order of the dataset."""

    @property
    def evaluators(self) -> set[str]:
        return {name for cell in self.cells for name in cell.scores}

    @property
    def flaw_as_baseline(self) -> str | None:
        if not self.is_whole:
            return "it did not reach its end"
        return None if any(cell.was_checked for cell in self.cells) else "none of its answers was checked"

    @property
    def doubt(self) -> str | None:
        """Why it cannot count as a pass, however many failures are forgiven."""
        unchecked = sum(not cell.was_checked for cell in self.cells)
        return f"{unchecked} of {len(self.cells)} answers could not be had or checked." if unchecked else None


class Scorekeeper:
    """Gathers a run's cells, in whatever order they end."""

    def __init__(self) -> None:
        self._variants: dict[int, Variant] = {}
        self._cells: dict[tuple[int, int], Cell] = {}

    @property
    def variants(self) -> list[Variant]:
        return [self._variants[column] for column in sorted(self._variants)]

    @property
    def cells(self) -> list[Cell]:
        return [self._cells[place] for place in sorted(self._cells)]

    def add(self, result: RequestResult) -> None:
        if (case := result.case) is None:
            return
        self._variants[case.column] = Variant(name=result.folder, prompt=case.prompt, model=case.model)
        self._cells[case.number, case.column] = Cell(
            case=case.key,
            title=result.name,
            variant=result.folder,
            outcome=result.outcome,
            score=case.score,
            basis=case.basis,
            scores={check.name: check.score for check in result.checks if check.score is not None},
            failed=[check.name for check in result.checks if check.status == "failed"],
            tags=case.tags,
            result=result.history_id,
            duration_ms=result.duration_ms if result.status else None,
            tokens=case.tokens,
            cost=case.cost,
        )
