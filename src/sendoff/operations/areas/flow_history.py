"""Looking back at the runs of test files: one file's, one test's, and the tests that are flaky."""

from pydantic import Field

from sendoff.flows.past import file_run, find_pass, steps_of
from sendoff.insight.flakiness import LEAST_FLIPS, MOST_SUSPECTS, RUNS_CONSIDERED, find_flaky, track_of
from sendoff.insight.judging import Judged, judge
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.flows.history import FileRun, FlakyTest, StepAccount, Track
from sendoff.model.flows.passes import FlowPass, PassStatus
from sendoff.model.runs import RequestResult, Run, StepValue
from sendoff.model.setups import RunOrigin
from sendoff.operations.arguments import AnyText, Arguments, Paged, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import FILE_OR_PATH, FlowPath, RowNumber
from sendoff.operations.paging import Page

PASSES_AT_ONCE = 200


class FlowRuns(Sized, Paged):
    file: FlowPath = Field(validation_alias=FILE_OR_PATH)
    run_id: AnyText = Field(default="", description='Gives the steps of this run, or of the "last".')
    row: RowNumber = None


class FileRuns(Page[FileRun]):
    steps: list[StepAccount] | None = None
    output: list[StepValue] | None = None


@operation(
    Effect.READS,
    usage=Usage(
        title="A flow's past runs",
        when="to debug a flow: when it failed, and what each step sent, got and set.",
        when_not="for the runs of everything; use list_runs.",
        keywords="debug chain previous variables after each step inspect extracted values failing step",
    ),
    example={"file": "order-round-trip.yaml", "run_id": "last"},
)
async def flow_runs(context: Context, arguments: FlowRuns) -> FileRuns:
    """Lists a test file's runs, newest first, each with its first failing step. With run_id it gives that
    run's steps in file order: input, output, failed checks, and the variables after each.
    """
    workspace = context.workspace
    file = workspace.tests.find(arguments.file)
    if arguments.run_id:
        ended = find_pass(workspace, file.location, arguments.run_id, arguments.row)
        steps = steps_of(workspace, file, ended)
        return FileRuns(items=[file_run(workspace, ended)], total=1, steps=steps, output=ended.output)

    def describe(run_id: str) -> FileRun:
        return file_run(workspace, find_pass(workspace, file.location, run_id, None))

    return FileRuns.of(workspace.flow_runs.runs_of(file.location), arguments, describe)


class TestHistory(Sized):
    file: AnyText = Field(
        default="",
        validation_alias=FILE_OR_PATH,
        description='The test file, by its path such as "orders/create.yaml".',
    )
    step: AnyText = Field(default="", description="The step's id or name. By default the whole file.")
    test_id: AnyText = Field(default="", description="In place of those two, as flaky_tests gives it.")
    row: int = Field(default=1, ge=1, description="For a file with data, the row's number.")
    environment: AnyText | None = Field(default=None, description="Only the runs in this one.")
    limit: int = Field(default=RUNS_CONSIDERED, ge=1, le=500, description="How many runs to look at.")


@operation(
    Effect.READS,
    usage=Usage(
        title="A test's history",
        when="to see since when a test fails, or whether it is getting slower.",
        when_not="to find the unsteady tests; use flaky_tests.",
        keywords="trend over time across runs step passed failed before regression started latency",
    ),
    example={"file": "order-round-trip.yaml", "step": "create"},
)
async def test_history(context: Context, arguments: TestHistory) -> Track:
    """Gives one step, or a whole file, over its latest runs: outcome, status, time and failed checks in each,
    and how often its result flipped.
    """
    workspace, (path, _, step) = context.workspace, arguments.test_id.partition(":")
    if not (path := arguments.file or path):
        raise UsageError("invalid_arguments", "No test is named.", "Give file, or test_id.")
    file, step = workspace.tests.find(path), arguments.step or step
    environment = workspace.environment(arguments.environment) if arguments.environment else None
    return track_of(
        workspace,
        file,
        file.graph.find(step).key if step else None,
        row=arguments.row,
        runs=arguments.limit,
        environment=environment.name if environment else arguments.environment,
    )


class FlakyTests(Paged):
    runs: int = Field(
        default=RUNS_CONSIDERED, ge=1, le=200, description="How many of each file's runs count."
    )
    min_flips: int = Field(default=LEAST_FLIPS, ge=1, description="How often a result must have changed.")


class Flakiness(Page[FlakyTest], Judged):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Find flaky tests",
        when="tests pass and fail without a change, or you doubt a failure.",
        when_not="for one test's results; use test_history.",
        keywords="unstable intermittent unreliable sometimes random flip flakiness retries nondeterministic",
    ),
    example={},
)
async def flaky_tests(context: Context, arguments: FlakyTests) -> Flakiness:
    """Lists the steps whose result keeps changing in one environment with the same data, and those that
    passed only after a retry. The worst come first.
    """
    workspace = context.workspace
    flaky, is_complete = find_flaky(workspace, runs=arguments.runs, least_flips=arguments.min_flips)
    gaps = (
        "" if workspace.flow_runs.latest_run() else "No test file has been run yet.",
        "" if is_complete else f"Only the {MOST_SUSPECTS} steps and rows that failed most were looked at.",
    )
    return Flakiness(items=flaky, **dict(judge(bool(flaky), [], *gaps)))


class OpenPasses(Arguments):
    run_id: str
    statuses: tuple[PassStatus, ...] = ()
    offset: int = 0


class OpenedPasses(Model):
    run: Run
    origin: RunOrigin
    counts: dict[PassStatus, int]
    passes: list[FlowPass]


@operation(Effect.READS | Effect.PERSON_ONLY, example={"run_id": "last"})
async def open_passes(context: Context, arguments: OpenPasses) -> OpenedPasses:
    """Gives a run of test files as it stands, and some of its passes in the order of their rows."""
    runs, past = context.workspace.runs, context.workspace.flow_runs
    run = runs.get(arguments.run_id)
    passes = past.passes(run.run_id, arguments.statuses, offset=arguments.offset, limit=PASSES_AT_ONCE)
    return OpenedPasses(run=run, origin=runs.origin(run), counts=past.counts(run.run_id), passes=passes)


class OpenPass(Arguments):
    run_id: str
    path: str
    row: int = 1


@operation(
    Effect.READS | Effect.PERSON_ONLY, example={"run_id": "last", "path": "tests/order-round-trip.yaml"}
)
async def open_pass(context: Context, arguments: OpenPass) -> Page[RequestResult]:
    """Gives the results of one file's steps for one row."""
    results = context.workspace.flow_runs.results(arguments.run_id, arguments.path, arguments.row)
    return Page[RequestResult](items=results)
