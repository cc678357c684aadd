"""Running a flow for each row of data or in several environments, and reading what came of it."""

from typing import Annotated, Literal

from pydantic import Field

from sendoff.engine.running import wait_for_run
from sendoff.flows.matrix import read_matrix, run_matrix
from sendoff.flows.past import find_pass, steps_of
from sendoff.flows.starting import Launch, prepare
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.flows.history import StepAccount
from sendoff.model.flows.matrix import GROUP_PREFIX, Matrix
from sendoff.model.flows.passes import BAD_STATUSES, FlowPass, PassStatus
from sendoff.model.runs import Run
from sendoff.model.setups import MOST_LANES
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Decoded,
    EnvironmentName,
    Name,
    Paged,
    Sized,
    Variables,
)
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import FILE_OR_PATH, FlowChoices, FlowPath, RowNumber
from sendoff.operations.paging import Page
from sendoff.operations.run_arguments import DataName

_FAILING_ROWS_LISTED = 10
_MOST_FILES_WITH_STEPS = 20
_STATUSES: dict[str, tuple[PassStatus, ...]] = {
    "all": (),
    "failed": BAD_STATUSES,
    "passed": ("passed",),
    "cancelled": ("cancelled",),
}


class _RunsOneFile(Sized):
    file: FlowPath = Field(validation_alias=FILE_OR_PATH)
    inputs: Variables = Field(default={}, description="Values for this run only. They are taken as they are.")
    retries: int | None = Field(default=None, ge=0, description="How often to repeat a request that failed.")
    allow_production: AllowProduction = False

    def launch(self, context: Context, **others: object) -> Launch:
        given = self.model_dump(include=set(FlowChoices.model_fields), by_alias=False)
        path = context.workspace.tests.find(self.file).location
        return FlowChoices.model_validate(given | others | {"paths": [path]}).launch()


class FlowDataRun(_RunsOneFile):
    data: DataName = ""
    query: AnyText = Field(default="", description="SQL, for a database.")
    environment: EnvironmentName = None
    concurrency: int | None = Field(
        default=None, ge=1, le=MOST_LANES, description="Rows at once, by default 8."
    )
    limit: int | None = Field(default=None, ge=1, description="Only the first so many rows.")
    bail: bool = Field(default=False, description="Stop at the first failure.")


class DataRun(Run):
    id: str
    rows: int
    """How many have ended. The figures below are of rows too."""

    passed: int
    failed: int
    counts: dict[PassStatus, int]
    failing_rows: list[FlowPass]
    hint: str | None = None


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run a flow for each data row",
        when="to try one flow with many inputs, from a file or a database.",
        when_not="to run it once; use run_tests.",
        keywords="data-driven csv rows dataset bulk scale thousands parameterised every record concurrently",
    ),
    example={"file": "order-round-trip.yaml", "data": "datasets/orders.jsonl", "limit": 2},
)
async def flow_data_run(context: Context, arguments: FlowDataRun) -> DataRun:
    """Runs a test file once for each row of data, or of its own data:. A row's columns are variables, with
    {{$row.column}} and {{$index}}. Returns the counts, the first failing rows, and an id for
    flow_scale_result.
    """
    runner = await prepare(context.session, context.caller, arguments.launch(context, rows=arguments.limit))
    if not any(job.rows or job.problem for stage in runner.plan.stages for job in stage.jobs):
        hint = "Give data; list_datasets shows what there is."
        raise UsageError("invalid_arguments", f'"{runner.name}" has no data of its own.', hint)
    return _data_run(context, await wait_for_run(runner, context.caller, context.listener))


def _data_run(context: Context, run: Run) -> DataRun:
    past = context.workspace.flow_runs
    counts = past.counts(run.run_id)
    return DataRun(
        **dict(run),
        id=run.run_id,
        rows=sum(counts.values()),
        passed=counts.get("passed", 0),
        failed=sum(counts.get(status, 0) for status in BAD_STATUSES),
        counts=counts,
        failing_rows=past.passes(run.run_id, BAD_STATUSES, limit=_FAILING_ROWS_LISTED),
        hint="It is still going. Call flow_scale_result with this id." if run.state == "running" else None,
    )


class FlowEnvMatrix(_RunsOneFile):
    environments: Annotated[tuple[AnyText, ...], Decoded] = Field(
        description='Two or more, by name. "" is no environment.'
    )


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run a flow in several environments",
        when="to see whether a flow behaves the same in staging as elsewhere.",
        when_not="for one request; use compare_request_across_environments.",
        keywords="parity dev staging prod side by side each environment differences chain test compare",
    ),
    example={"file": "order-round-trip.yaml", "environments": ["Local", ""]},
)
async def flow_env_matrix(context: Context, arguments: FlowEnvMatrix) -> Matrix:
    """Runs a test file in each environment at once. Gives each one's verdict and failing step, each step's
    outcome and time in each, and whether each extracted or returned value differs. Secrets are compared,
    but not shown.
    """
    launch = arguments.launch(context)
    return await run_matrix(context.session, context.caller, launch, arguments.environments, context.listener)


class FlowScaleResult(Sized, Paged):
    id: Name = Field(description='Of a data run or a matrix, or "last" for the newest run of test files.')
    offset: int = Field(default=0, ge=0, description="How many rows to leave out, in place of cursor.")
    status: Literal["all", "failed", "passed", "cancelled"] = Field(default="all", description="Which rows.")
    row: RowNumber = None
    environment: AnyText | None = Field(default=None, description="Of a matrix, the one whose steps to give.")

    @property
    def position(self) -> int:
        return super().position or self.offset


class ScaleResult(Page[FlowPass]):
    run: DataRun | None = None
    matrix: Matrix | None = None
    steps: list[StepAccount] | None = None


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a data run or a matrix",
        when="flow_data_run or flow_env_matrix gave an id, and you want more of it, or it was still running.",
        when_not="for any other run; use get_run.",
        keywords="rows page failing records which row failed results poll data-driven",
    ),
    example={"id": "last", "status": "failed"},
)
async def flow_scale_result(context: Context, arguments: FlowScaleResult) -> ScaleResult:
    """Gives a data run's rows in order, a page at a time, or with row that row's steps. For a matrix it gives
    the comparison, or with environment the steps there.
    """
    workspace, past = context.workspace, context.workspace.flow_runs
    found = _run_or_group(context, arguments.id)
    if isinstance(found, str) and arguments.environment is None:
        return ScaleResult(items=[], total=0, matrix=read_matrix(context.session, context.caller, found))

    run = _run_in(context, found, arguments.environment or "") if isinstance(found, str) else found
    if arguments.row or isinstance(found, str):
        paths = past.paths(run.run_id)[:_MOST_FILES_WITH_STEPS]
        passes = [find_pass(workspace, path, run.run_id, arguments.row) for path in paths]
        steps = [step for it in passes for step in steps_of(workspace, workspace.tests.read(it.path), it)]
        return ScaleResult(items=passes, total=len(passes), run=_data_run(context, run), steps=steps)

    statuses, summary = _STATUSES[arguments.status], _data_run(context, run)
    total = sum(count for status, count in summary.counts.items() if not statuses or status in statuses)
    return ScaleResult(
        items=past.passes(run.run_id, statuses, offset=arguments.position, limit=arguments.limit),
        total=total,
        next_cursor=arguments.cursor_after(total),
        run=summary.replace(failing_rows=[]),
    )


def _run_or_group(context: Context, name: str) -> Run | str:
    if name.startswith(GROUP_PREFIX):
        return name
    runs = context.workspace.runs
    run = runs.get((context.workspace.flow_runs.latest_run() or name) if name == "last" else name)
    origin = runs.origin(run)
    if origin.tests is None:
        raise UsageError("wrong_kind", f"{run.run_id} is the run of a collection.", "Use get_run.")
    return origin.group if name == "last" and origin.group.startswith(GROUP_PREFIX) else run


def _run_in(context: Context, group: str, environment: str) -> Run:
    runs = context.workspace.runs
    members = runs.of_group(group)
    for run in members:
        setup = runs.origin(run).tests
        if environment.casefold() in ((run.environment or "").casefold(), setup and setup.environment):
            return run
    raise NotFoundError(
        "environment in that comparison", environment, [run.environment or "" for run in members]
    )
