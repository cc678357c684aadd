"""Finding a run's scorecard: in this machine's history, or in a file that a run elsewhere wrote."""

from collections.abc import Iterator
from pathlib import Path

from sendoff.engine.session import Session
from sendoff.model.errors import UsageError
from sendoff.model.evaluations.scorecard import Scorecard, Scorekeeper
from sendoff.model.runs import Run
from sendoff.reports.saving import save
from sendoff.workspace import disk
from sendoff.workspace.workspace import Workspace

LAST, PREVIOUS = "last", "previous"

_ONLY_OF_THIS_MACHINE = {"cells": {"__all__": {"result", "duration_ms", "tokens", "cost"}}}


def scorecard_from(run: Run, keeper: Scorekeeper) -> Scorecard:
    return Scorecard(
        run_id=run.run_id,
        name=run.name,
        started_at=run.started_at,
        is_whole=run.state == "finished",
        variants=keeper.variants,
        cells=keeper.cells,
    )


def run_named(workspace: Workspace, name: str) -> Run:
    """By its id. `last` is the newest run of any evaluation, and an evaluation's name stands for its own."""
    if name.startswith("run-") and not workspace.evaluations.called(name):
        return workspace.runs.get(name)
    file = None if name == LAST else workspace.evaluations.find(name)
    if found := workspace.evaluation_log.runs_of(file.location if file else "", limit=1):
        return workspace.runs.get(found[0])
    message = f'"{file.name}" has not been run here.' if file else "No evaluation has been run here."
    raise UsageError("not_found", message, "Run it first, with run_evaluation or `sendoff eval run`.")


def find_scorecard(session: Session, name: str | Path) -> Scorecard:
    """A `Path` is a person's own choice, and may be anywhere."""
    if isinstance(name, Path):
        return _read(session, name)
    if name.lower().endswith(".json"):
        return _read(session, session.confine(name))
    return stored_scorecard(session.workspace, run_named(session.workspace, name))


def stored_scorecard(workspace: Workspace, run: Run) -> Scorecard:
    if not workspace.runs.origin(run).evaluation:
        hint = "compare_runs and run_breakdown are for the runs of collections and tests."
        raise UsageError("wrong_kind", f"{run.run_id} is not a run of an evaluation.", hint)
    keeper = Scorekeeper()
    for result in workspace.runs.all_results(run.run_id):
        keeper.add(result)
    return scorecard_from(run, keeper)


def finished_runs(workspace: Workspace, path: str, before: str = "") -> Iterator[Run]:
    """Newest first."""
    ids = workspace.evaluation_log.runs_of(path)
    earlier = ids[ids.index(before) + 1 :] if before in ids else ids
    return (run for run in map(workspace.runs.get, earlier) if run.state == "finished")


def previous_scorecard(workspace: Workspace, run_id: str) -> Scorecard | None:
    """Of the same evaluation in the same environment. None also for a run that is not on this machine."""
    if not (path := workspace.runs.origin_of(run_id).evaluation):
        return None
    environment = workspace.runs.get(run_id).environment
    alike = (run for run in finished_runs(workspace, path, run_id) if run.environment == environment)
    return stored_scorecard(workspace, run) if (run := next(alike, None)) else None


def write_scorecard(session: Session, card: Scorecard, path: Path) -> None:
    """It holds no answer, and so can be committed."""
    text = card.model_dump_json(indent=2, exclude=_ONLY_OF_THIS_MACHINE, exclude_none=True)
    save(path, [session.redactor.values(text), "\n"])


def _read(session: Session, path: Path) -> Scorecard:
    content = disk.read_bytes(path, session.limits)
    try:
        return session.workspace.store.files.parse(content, path.name, Scorecard)
    except UsageError as error:
        hint = "A baseline is a file that `sendoff eval run --save` or `sendoff eval export` wrote."
        raise UsageError(error.problem.code, error.problem.message, hint) from None
