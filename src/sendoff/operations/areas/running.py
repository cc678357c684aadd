"""Running a collection."""

from dataclasses import replace
from pathlib import Path

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.engine.plan import Plan
from sendoff.engine.runner import Runner
from sendoff.engine.running import wait_for_run
from sendoff.model.errors import UsageError
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.runs import Run
from sendoff.model.setups import RunSetup
from sendoff.operations.arguments import AllowProduction, AnyText, Arguments, CollectionName, Sized, Variables
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.run_arguments import DataName, FolderName, PresetName, RunFromTerminal, RunSettings
from sendoff.operations.run_setups import credential_in, narrowed, preset_setup
from sendoff.operations.sources import dataset_of
from sendoff.operations.terminal_run import TerminalRun
from sendoff.reports.report import RunReport
from sendoff.workspace.last_failures import LastFailures

__all__ = ["RunCollection", "RunFromTerminal", "RunReport", "run_collection", "run_from_terminal"]

_FEWER_NOW = "Some of what failed is not in this run, whose requests or rows are fewer."


class RunCollection(Sized, RunSettings):
    collection: CollectionName
    folder: FolderName = ""
    data: DataName = ""


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run a collection",
        when="to test an API, or when requests depend on earlier ones, such as a login.",
        when_not="for one request; use send_request.",
        keywords="test suite all whole entire smoke regression newman runner folder csv data everything "
        "works end-to-end batch sequence iterations verify",
        minimal=True,
        declares_output=True,
    ),
    example={"collection": "Shop", "environment": "Local"},
)
async def run_collection(context: Context, arguments: RunCollection) -> RunReport:
    """Sends a collection's requests in order, and returns a verdict, totals and each result. A long run
    returns early with the state "running"; follow it with get_run.
    """
    runner = _runner(context, *await _prepare(context, arguments, arguments.data), arguments)
    return RunReport.of(await _run(context, runner), runner.results)


class RunPreset(Sized):
    preset: PresetName
    environment: AnyText | None = Field(default=None, description="In place of the preset's.")
    variables: Variables = Field(default={}, description="Values for this run only.")
    rerun_failed: bool = Field(default=False, description="Only what failed last time.")
    allow_production: AllowProduction = False


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run a preset",
        when="list_presets has the run that you want.",
        when_not="to choose the requests and options yourself; use run_collection.",
        keywords="saved runner configuration suite smoke",
        declares_output=True,
    ),
    example={"preset": "Smoke test", "environment": "Local"},
)
async def run_preset(context: Context, arguments: RunPreset) -> RunReport:
    """Runs a preset's requests in its order, with its data and options. The result is run_collection's."""
    setup = preset_setup(context.workspace, arguments.preset)
    given = arguments.model_dump(exclude={"preset"}, exclude_none=True)
    return await run_collection.function(context, RunCollection(**(dict(setup) | given)))


class RunFromApp(Arguments):
    setup: RunSetup
    is_data_chosen: bool = False
    """The person picked the data file just now, so it need not be in the workspace."""

    failures_of: str = ""
    """A run's id, to send only what failed in it."""


@operation(
    Effect.SENDS | Effect.PERSON_ONLY, example={"setup": {"collection": "Shop", "requests": ["Health"]}}
)
async def run_from_app(context: Context, arguments: RunFromApp) -> Run:
    """As `run_collection`, for a caller who hears each result as it comes and needs no list of them."""
    choices = RunCollection(**dict(arguments.setup))
    data = Path(choices.data) if arguments.is_data_chosen else choices.data
    options, plan = await _prepare(context, choices, data)
    if not arguments.failures_of:
        return await _run(context, _runner(context, options, plan, choices))

    failures = plan.failures_among(context.workspace.runs.results(arguments.failures_of, BAD_OUTCOMES))
    runner = _runner(context, options, replace(plan, only=failures), choices)
    if not plan.includes(failures):
        runner.warn([_FEWER_NOW])
    return await _run(context, runner)


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"collection": "Shop", "folders": ["Health"]})
async def run_from_terminal(context: Context, arguments: RunFromTerminal) -> RunReport:
    """As `run_collection`, and also for Postman's files as they are, wherever they lie.

    It writes reports and exports, also of a run that was stopped.
    """
    given = await TerminalRun.read(context, arguments)
    runner = _runner(
        context, given.options, given.plan, given.arguments, given.source.place if given.source else None
    )

    report = RunReport.of(await _run(context, runner), runner.results)
    return given.leave_files(runner, report if arguments.lists_results else report.replace(results=[]))


async def _prepare(context: Context, arguments: RunCollection, data: str | Path) -> tuple[SendOptions, Plan]:
    collections, folders = context.workspace.collections, (arguments.folder,) if arguments.folder else ()
    branch = collections.branch(collections.find(arguments.collection))
    steps = branch.select(folders)
    rows = await dataset_of(context, data, arguments.query) if data else None
    environment = context.workspace.environment(arguments.environment)
    options = SendOptions(
        environment,
        arguments.allow_production,
        arguments.variables,
        sender=arguments.sender,
        retries=arguments.retries,
    )

    plan = arguments.plan(branch.folder.name, steps, rows)
    setup = arguments.setup(
        branch.folder.id, environment=environment.id if environment else "", data=arguments.data
    )
    return options, replace(plan, setup=narrowed(setup, branch, folders, plan.steps))


def _runner(
    context: Context, options: SendOptions, plan: Plan, arguments: RunSettings, file: str | None = None
) -> Runner:
    """One that notes its failures for `rerun_failed`."""
    if plan.setup and (
        arguments.variables or arguments.shard or credential_in(plan.setup, context.session.redactor)
    ):
        plan = replace(plan, setup=None)  # these are not stored, and without them it would be another run

    collection = file or (context.workspace.root, *(step.ancestors[0].id for step in plan.steps[:1]))
    environment = options.environment.name if options.environment else ""
    notes = LastFailures(context.session.home, (collection, environment, options.sender, tuple(plan.shard)))
    if not arguments.rerun_failed:
        return Runner(context.session, context.caller, options, plan, notes)

    last = notes.read()
    if not last.failures:
        message = f'No failures of "{plan.name}" are on record.'
        hint = "Its last run passed, or it has not run here with this environment, sender and shard."
        raise UsageError("nothing_to_rerun", message, hint)

    plan = replace(plan, only=last.failures, repeats_set_up=options.as_newman)
    runner = Runner(context.session, context.caller, options, plan, notes)
    if last.was_cut_short:
        runner.warn(["The run that failed had stopped early. What it never reached is not sent now either."])
    if not plan.includes(last.failures):
        runner.warn([_FEWER_NOW])
    return runner


async def _run(context: Context, runner: Runner) -> Run:
    return await wait_for_run(runner, context.caller, context.listener)
