"""A test file's past runs, and each step of one with what it sent, got and set."""

from contextlib import suppress

from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.flows.history import Answer, FileRun, StepAccount
from sendoff.model.flows.passes import FlowPass, worst_of
from sendoff.model.results import BAD_OUTCOMES, Exchange
from sendoff.model.runs import RequestResult, StepValue
from sendoff.reports.steps import name_in_file
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.workspace import Workspace

_MOST_STEPS = 500


def find_pass(workspace: Workspace, path: str, run_id: str, row: int | None) -> FlowPass:
    """By default of the file's latest run, and its first row that failed."""
    if run_id in ("", "last") and not (run_id := workspace.flow_runs.latest_run(path) or ""):
        raise UsageError("not_found", f"{path} has not been run yet.", "Run it first.")
    found = workspace.flow_runs.pass_of(workspace.runs.get(run_id).run_id, path, row)
    if found is None:
        what = f"row {row} of {path}" if row else path
        hint = "flow_runs, or `sendoff flow runs`, lists the file's runs."
        raise UsageError("not_found", f"The run {run_id} has no result of {what}.", hint)
    return found


def file_run(workspace: Workspace, telling: FlowPass) -> FileRun:
    run = workspace.runs.get(telling.run_id)
    counts = workspace.flow_runs.counts(run.run_id, telling.path)
    return FileRun(
        run_id=run.run_id,
        started_at=run.started_at,
        environment=run.environment,
        caller=workspace.runs.origin(run).caller,
        status=worst_of(counts),
        duration_ms=run.duration_ms if telling.row else telling.duration_ms,
        rows=counts if telling.row else None,
        row=telling.iteration,
        failed_step=telling.failed_step,
        error=telling.error,
        ref=run.ref,
    )


def steps_of(workspace: Workspace, file: FlowFile, ended: FlowPass) -> list[StepAccount]:
    """In the order that the file has now, with a sub-flow's steps before the one that ran it."""
    places = {key: place for place, key in enumerate(file.graph.nodes)}
    variables: dict[str, StepValue] = {}
    placed = []
    for result in workspace.flow_runs.results(ended.run_id, ended.path, ended.iteration)[:_MOST_STEPS]:
        assert result.step
        values = {value.name: value for value in result.step.values}
        if not result.step.within:  # a sub-flow's variables are its own
            values = variables = variables | values
        place = places.get(next(iter(result.step.within), result.step.key), len(places))
        placed.append((place, _account(result, _exchange(workspace, result), list(values.values()))))
    return [account for _, account in sorted(placed, key=lambda pair: pair[0])]


def _account(result: RequestResult, exchange: Exchange | None, variables: list[StepValue]) -> StepAccount:
    assert result.step
    return StepAccount(
        id=result.step.key,
        name=name_in_file(result),
        type=result.step.type,
        outcome=result.outcome,
        reason=result.reason,
        error=result.error or next(iter(result.script_errors), None),
        duration_ms=result.duration_ms,
        attempts=result.step.attempts,
        input=exchange.request if exchange else None,
        output=Answer(status=exchange.status, body=exchange.body) if exchange and exchange.status else None,
        failed_checks=[check for check in result.checks if check.status in BAD_OUTCOMES],
        sets=[value.name for value in result.step.values],
        variables=variables,
        history_id=result.history_id or None,
        ref=result.ref,
    )


def _exchange(workspace: Workspace, result: RequestResult) -> Exchange | None:
    with suppress(SendoffError):
        return workspace.history.exchange(result.history_id)
    return None
