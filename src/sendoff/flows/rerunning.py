"""What a past run of test files left undone, and the choices that it was made with."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sendoff.flows.planning import Unfinished
from sendoff.model.errors import UsageError
from sendoff.model.flows.matrix import GROUP_PREFIX
from sendoff.model.runs import Run
from sendoff.model.setups import FlowSetup
from sendoff.model.wording import naming
from sendoff.workspace.workspace import Workspace


class Rerun(NamedTuple):
    setup: FlowSetup
    unfinished: Unfinished | None = None
    """None is everything, as in a run that repeats no other."""

    warnings: Sequence[str] = ()


def rerun_of(workspace: Workspace, name: str, chosen: FlowSetup, inputs: Collection[str]) -> Rerun:
    """`name` is a run's id, or `last`. What is not `chosen` anew is as it was in that run."""
    runs = _meant(workspace, name)
    unfinished = {run.run_id: workspace.flow_runs.unfinished_steps(run.run_id) for run in runs}
    failed = [run for run in runs if unfinished[run.run_id]]
    origin = workspace.runs.origin(failed[0]) if failed else None
    if origin is None or origin.tests is None:
        hint = "That run passed or was a collection's, or no test file has been run here yet."
        raise UsageError("nothing_to_rerun", "No failures of test files are on record.", hint)
    if len(failed) > 1 and chosen.environment is None:
        where = naming([run.environment or "" for run in failed])
        hint = "Choose the environment to run in, or compare them again."
        raise UsageError("invalid_arguments", f"The last run was a comparison that failed in {where}.", hint)

    # Inputs are not taken over: some are masked, and an agent's must not slip into a person's run.
    missing = [given for given in origin.inputs if given not in inputs]
    warnings = [f"{failed[0].run_id} was given {naming(missing)} as input, and this run was not."]
    setup = origin.tests.replace(**chosen.model_dump(exclude_defaults=True))
    return Rerun(setup, _merged(unfinished.values()), warnings if missing else ())


def _meant(workspace: Workspace, name: str) -> list[Run]:
    """If the last run was one of a comparison, it stands for them all."""
    runs = workspace.runs
    if name != "last":
        return [runs.get(name)]
    if (run_id := workspace.flow_runs.latest_attended_run()) is None:
        return []
    run = runs.get(run_id)
    group = runs.origin(run).group
    return runs.of_group(group) if group.startswith(GROUP_PREFIX) else [run]


def _merged(of_runs: Collection[Unfinished]) -> Unfinished:
    merged = defaultdict[str, dict[int, set[str]]](dict)
    for unfinished in of_runs:
        for path, rows in unfinished.items():
            for row, keys in rows.items():
                merged[path].setdefault(row, set()).update(keys)
    return dict(merged)
