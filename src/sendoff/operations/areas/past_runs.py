"""Looking at runs, comparing them, and writing their reports."""

import asyncio
from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.load.results import LoadFigures, is_load_test
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult, Run
from sendoff.model.setups import RunOrigin
from sendoff.operations.arguments import AnyText, Arguments, Name, Paged, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.reports.breakdown import Breakdown, Census
from sendoff.reports.comparison import Comparison, compare, without_base
from sendoff.reports.reporters import (
    REPORTERS,
    Reporter,
    reporter_for,
    reporter_named,
    stored_report,
    write_report,
)
from sendoff.reports.saving import destination
from sendoff.workspace.load_tests import LoadTests

_RESULTS_AT_ONCE = 250


class NamesRun(Arguments):
    run_id: Name = Field(description='The runId, or "last" for the newest run.')


class ListRuns(Paged):
    query: AnyText = Field(default="", description="Words that its name, environment or verdict must have.")


class ListedRun(Run):
    caller: str
    """Who started it: app, cli, or an agent's name."""

    kind: Literal["collection", "tests", "evaluation", "load"]

    @classmethod
    def of(cls, run: Run, origin: RunOrigin) -> Self:
        if is_load_test(run.run_id):
            return cls(**dict(run), caller=origin.caller, kind="load")
        if origin.evaluation:
            return cls(**dict(run), caller=origin.caller, kind="evaluation")
        return cls(**dict(run), caller=origin.caller, kind="tests" if origin.tests else "collection")


@operation(
    Effect.READS,
    usage=Usage(
        title="List runs",
        when="to find an earlier run, by anyone, and see how it ended.",
        when_not="for one run's results; use get_run.",
        keywords="past previous recent history results verdicts when executions last builds",
    ),
    example={"limit": 10},
)
async def list_runs(context: Context, arguments: ListRuns) -> Page[ListedRun]:
    """Lists the runs made from the app, the terminal and agents, newest first, with verdicts and totals."""
    runs = context.workspace.runs
    found, total = runs.search(arguments.query, arguments.limit, arguments.position, context.session.redactor)
    return Page[ListedRun](
        items=[ListedRun.of(run, runs.origin(run)) for run in found],
        total=total,
        next_cursor=arguments.cursor_after(total),
    )


class OpenRun(NamesRun):
    offset: int = 0
    """How many of its results the caller has already."""


class OpenedRun(Model):
    run: Run
    origin: RunOrigin
    results: list[RequestResult]
    has_more: bool


@operation(Effect.READS | Effect.PERSON_ONLY, example={"run_id": "last"})
async def open_run(context: Context, arguments: OpenRun) -> OpenedRun:
    """Gives a run, who started it and with which choices, and its next results."""
    runs = context.workspace.runs
    run = runs.get(arguments.run_id)
    results = runs.results(run.run_id, offset=arguments.offset, limit=_RESULTS_AT_ONCE)
    has_more = len(results) == _RESULTS_AT_ONCE
    return OpenedRun(run=run, origin=runs.origin(run), results=results, has_more=has_more)


class GetRun(Sized, Paged, NamesRun):
    only_failures: bool = Field(default=False, description="Leave out the results that did not fail.")


class RunPage(Page[RequestResult], Run):
    load: LoadFigures | None = None
    """A load test has these in place of results."""


@operation(
    Effect.READS,
    usage=Usage(
        title="Look at a run",
        when="a run came back as running, or you want an earlier run's results.",
        when_not="for one response's body; use read_response with its historyId.",
        keywords="poll status progress results report failed last why",
        minimal=True,
    ),
    example={"run_id": "last", "only_failures": True},
)
async def get_run(context: Context, arguments: GetRun) -> RunPage:
    """Gives a run's state, verdict and totals, and its results as items, a page at a time."""
    runs = context.workspace.runs
    run = runs.get(arguments.run_id)
    outcomes = BAD_OUTCOMES if arguments.only_failures else tuple(Outcome)
    total = runs.count(run.run_id, outcomes)
    items = runs.results(run.run_id, outcomes, offset=arguments.position, limit=arguments.limit)
    page = RunPage(**dict(run), items=items, total=total, next_cursor=arguments.cursor_after(total))
    if not is_load_test(run.run_id):
        return page
    figures = LoadTests(context.workspace).get(run.run_id).figures
    is_detailed = arguments.response_format == "detailed"
    return page.replace(load=figures if is_detailed else figures.replace(series=None))


@operation(
    Effect.WRITES | Effect.ASKS,
    usage=Usage(
        title="Stop a run",
        when="a run that came back as running should not go on.",
        when_not="to see how far it is; use get_run.",
        keywords="cancel abort halt kill",
    ),
    example={"run_id": "last"},
)
async def cancel_run(context: Context, arguments: NamesRun) -> Run:
    """Stops a run that this server started. The results so far are kept; a finished run stays as it is."""
    runs = context.workspace.runs
    run = runs.get(arguments.run_id)
    if task := context.session.runs.get(run.run_id):
        await context.caller.clear(Writing(action=f'stop the run of "{run.name}"'))
        task.cancel()
        await asyncio.wait([task])
    elif run.state == "running":
        raise UsageError("foreign_run", "Another process started that run.", "Stop it where it was started.")
    return runs.get(run.run_id)


class NamesRunOrLast(Sized):
    run_id: Name = Field(default="last", description="The runId. By default the newest run.")


class RunBreakdown(Breakdown, Run):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Break a run down",
        when="you want to know what was slow or failed most in a run.",
        when_not="for each result; use get_run.",
        keywords="statistics slowest flaky percentile latency histogram",
    ),
    example={"run_id": "last"},
)
async def run_breakdown(context: Context, arguments: NamesRunOrLast) -> RunBreakdown:
    """Counts a run's results by outcome, status and response time, and names its slowest requests, those
    that both passed and failed or needed a retry, the checks that failed most, and evaluators' mean scores.
    """
    runs = context.workspace.runs
    run = _with_results(runs.get(arguments.run_id))
    return RunBreakdown(**dict(run), **dict(Census(runs.all_results(run.run_id)).breakdown()))


def _with_results(run: Run) -> Run:
    if is_load_test(run.run_id):
        hint = "get_run has its figures, and load_history its change since the one before."
        raise UsageError("wrong_kind", f"{run.run_id} is a load test, which keeps no single results.", hint)
    return run


class CompareRuns(NamesRunOrLast):
    base_run_id: AnyText = Field(
        default="",
        description="The earlier run. By default the one before, of the same tests and environment.",
    )


@operation(
    Effect.READS,
    usage=Usage(
        title="Compare two runs",
        when="you changed something and want to know whether it regressed.",
        when_not="for one run's figures; use run_breakdown.",
        keywords="diff regression before after fixed slower changed worse better newly improved baseline",
        declares_output=True,
    ),
    example={"run_id": "last"},
)
async def compare_runs(context: Context, arguments: CompareRuns) -> Comparison:
    """Lists what fails now and did not before, what was fixed, and the requests that are slower, added or
    removed. passed is true only when the runs could be compared and nothing regressed.
    """
    runs = context.workspace.runs
    run = _with_results(runs.get(arguments.run_id))
    base = _with_results(runs.get(arguments.base_run_id)) if arguments.base_run_id else runs.before(run)
    if base is None:
        return without_base(run)
    return compare(base, runs.all_results(base.run_id), run, runs.all_results(run.run_id))


class SaveReport(NamesRun):
    path: Path
    format: str = ""
    """A reporter's name. By default, the one that the path's ending suggests."""


class SavedReport(Model):
    run_id: str
    path: str


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"run_id": "last", "path": "report.html"})
async def save_report(context: Context, arguments: SaveReport) -> SavedReport:
    """Writes a stored run's report, as JUnit, JSON, Markdown or HTML."""
    runs, reporter = context.workspace.runs, _reporter_for(arguments)
    run = runs.get(arguments.run_id)
    path = destination(arguments.path, "run-report", reporter.suffix)
    write_report(reporter, stored_report(context.session, run), path)
    return SavedReport(run_id=run.run_id, path=str(path))


def _reporter_for(arguments: SaveReport) -> Reporter:
    if arguments.format:
        if reporter := reporter_named(arguments.format):
            return reporter
        raise NotFoundError("report format", arguments.format, REPORTERS)

    if reporter := reporter_for(arguments.path.name):
        return reporter
    hint = f"End it in one of {', '.join(it.suffix for it in REPORTERS.values())}, or name the format."
    raise UsageError("invalid_arguments", f"{arguments.path.name} does not say which report it is for.", hint)
