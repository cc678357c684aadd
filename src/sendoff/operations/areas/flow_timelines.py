"""When each step of a run took place, and which steps decided how long it took."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from sendoff.flows.past import find_pass
from sendoff.model.approval import Writing
from sendoff.model.errors import UsageError
from sendoff.model.flows.timeline import Timeline, timeline_of
from sendoff.model.refs import Ref
from sendoff.model.runs import RequestResult, Run
from sendoff.operations.arguments import AnyText, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import FILE_OR_PATH, RowNumber
from sendoff.reports import timeline_page
from sendoff.reports.saving import save
from sendoff.workspace import disk

_MOST_RESULTS = 20_000


class _NamesTimeline(Sized):
    file: AnyText = Field(
        default="",
        validation_alias=FILE_OR_PATH,
        description="The test file. Without one, it is the whole run.",
    )
    run_id: AnyText = Field(default="", description="By default the latest run.")
    row: RowNumber = None


class FlowTimeline(_NamesTimeline):
    html: bool = Field(default=False, description="Also write it as a page, under reports/ in the workspace.")


class RunTimeline(Timeline):
    run_id: str
    name: str
    html: str | None = None
    """Where the page is."""

    ref: Ref


@operation(
    Effect.WRITES | Effect.ASKS,
    usage=Usage(
        title="A run's timeline",
        when="a flow is slow, and you want to know which steps hold it up.",
        when_not="for response times over many requests; use run_breakdown.",
        keywords="gantt waterfall critical path bottleneck parallel lanes waiting duration takes long",
    ),
    example={"file": "order-round-trip.yaml", "html": True},
)
async def flow_timeline(context: Context, arguments: FlowTimeline) -> RunTimeline:
    """Gives each step's start, end, lane and wait, and the step that it waited for; then the critical path,
    the total and waiting time, and the slowest steps. It writes nothing without html.
    """
    run, timeline = _read(context, arguments)
    if not arguments.html:
        return timeline

    from sendoff.operations.approvals.writing import write_once_approved

    location, page = f"reports/timeline-{run.run_id}.html", _page(context, run, timeline)

    def write(within: Context) -> None:
        disk.write_atomically(within.workspace.store.path(location), page.encode())

    await write_once_approved(context, Writing(action=f'write the timeline of "{run.name}"'), write)
    return timeline.replace(html=location)


class OpenTimeline(_NamesTimeline):
    output: Path | None = None


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"file": "order-round-trip.yaml"})
async def open_timeline(context: Context, arguments: OpenTimeline) -> RunTimeline:
    """As `flow_timeline`, and the page may go anywhere."""
    run, timeline = _read(context, arguments)
    if arguments.output is None:
        return timeline
    save(arguments.output, [_page(context, run, timeline)])
    return timeline.replace(html=str(arguments.output))


def _read(context: Context, arguments: _NamesTimeline) -> tuple[Run, RunTimeline]:
    workspace = context.workspace
    results: Sequence[RequestResult]
    if arguments.file:
        ended = find_pass(
            workspace, workspace.tests.find(arguments.file).location, arguments.run_id, arguments.row
        )
        run = workspace.runs.get(ended.run_id)
        results = workspace.flow_runs.results(run.run_id, ended.path, ended.iteration)
    else:
        is_latest = arguments.run_id in ("", "last")
        run = workspace.runs.get(
            (workspace.flow_runs.latest_run() or "last") if is_latest else arguments.run_id
        )
        results = _of_whole_run(context, run, arguments.row)
    return run, RunTimeline(**dict(timeline_of(results)), run_id=run.run_id, name=run.name, ref=run.ref)


def _of_whole_run(context: Context, run: Run, row: int | None) -> Sequence[RequestResult]:
    runs, past = context.workspace.runs, context.workspace.flow_runs
    if runs.origin(run).tests is None:
        message = f"{run.run_id} is the run of a collection, whose requests go one after another."
        raise UsageError("wrong_kind", message, "run_breakdown says where its time went.")
    if row:
        return [result for path in past.paths(run.run_id) for result in past.results(run.run_id, path, row)]
    if (count := runs.count(run.run_id)) > _MOST_RESULTS:
        message = f"That run has {count:,} results, and a timeline takes {_MOST_RESULTS:,}."
        raise UsageError("too_many", message, "Name a file or a row.")
    return runs.results(run.run_id)


def _page(context: Context, run: Run, timeline: Timeline) -> str:
    mask = context.session.redactor.text
    steps = [span.replace(name=mask(span.name)) for span in timeline.steps]
    return timeline_page.render(run.replace(name=mask(run.name)), timeline.replace(steps=steps))
