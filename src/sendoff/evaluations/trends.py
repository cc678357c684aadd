"""Mean scores, run by run."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sendoff.model.base import Model
from sendoff.model.results import Verdict
from sendoff.model.runs import Run
from sendoff.model.scores import Basis, MeanScore
from sendoff.reports.scores import Scores
from sendoff.workspace.workspace import Workspace


class Point(Model):
    run_id: str
    started_at: str
    verdict: Verdict
    mean: float
    basis: Basis
    scored: int
    passed: int


class Series(Model):
    evaluator: str
    variant: str | None
    points: list[Point]
    """Oldest first."""


def _known_means(_: Workspace) -> dict[str, list[MeanScore]]:
    """A run that has finished no longer changes, so its results are read once."""
    return {}


def runs_up_to(workspace: Workspace, run: Run | None) -> Iterator[Run]:
    """It, and the earlier ones of the same collection or tests, newest first."""
    while run:
        if run.state == "finished":
            yield run
        run = workspace.runs.before(run)


def trends_of(workspace: Workspace, newest_first: Iterable[Run], count: int) -> list[Series]:
    """Those of the newest run come first."""
    known, points = workspace.kept(_known_means), dict[tuple[str, str | None], list[Point]]()
    for run in islice(newest_first, count):
        if run.run_id not in known:
            known[run.run_id] = Scores(workspace.runs.all_results(run.run_id)).means()
        for score in known[run.run_id]:
            own = score.model_dump(exclude={"evaluator", "variant"})
            point = Point(run_id=run.run_id, started_at=run.started_at, verdict=run.verdict, **own)
            points.setdefault((score.evaluator, score.variant), []).insert(0, point)
    return [
        Series(evaluator=name, variant=variant, points=found) for (name, variant), found in points.items()
    ]
