"""Running a collection."""

import asyncio
from dataclasses import replace

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.engine.plan import Plan
from sendoff.engine.runner import Runner
from sendoff.model.errors import UsageError
from sendoff.model.events import RunEvent
from sendoff.model.results import Run
from sendoff.operations.arguments import AnyText, CollectionName, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.run_arguments import RunFromTerminal, RunSettings
from sendoff.operations.sources import dataset_of
from sendoff.operations.terminal_run import TerminalRun
from sendoff.reports.report import RunReport
from sendoff.workspace.last_failures import LastFailures

__all__ = ["RunCollection", "RunFromTerminal", "RunReport", "run_collection", "run_from_terminal"]


class RunCollection(Sized, RunSettings):
    collection: CollectionName
    folder: AnyText = Field(default="", description="Only this one, by name, id or path.")
    data: AnyText = Field(
        default="",
        description="A data file in the workspace, or a database's env:NAME.",
    )


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run a collection",
        when="to test an API, or when requests depend on earlier ones, such as a login.",
        when_not="for one request; use send_request.",
        keywords="test suite all smoke regression newman runner folder csv data",
        minimal=True,
        declares_output=True,
    ),
    example={"collection": "Shop", "environment": "Local"},
)
async def run_collection(context: Context, arguments: RunCollection) -> RunReport:
    """Sends a collection's requests in order, and returns a verdict, totals and each result. A long run
    returns early with the state "running"; follow it with get_run.
    """
    collections = context.workspace.collections
    branch = collections.branch(collections.find(arguments.collection))
    steps = branch.select((arguments.folder,) if arguments.folder else ())
    rows = await dataset_of(context, arguments.data, arguments.query) if arguments.data else None
    options = SendOptions(
        context.workspace.environment(arguments.environment),
        arguments.allow_production,
        arguments.variables,
        sender=arguments.sender,
        retries=arguments.retries,
    )

    plan = arguments.plan(branch.folder.name, steps, rows)
    runner = _runner(context, options, plan, arguments)
    return RunReport.of(await _run(context, runner), runner.results)


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"collection": "Shop", "folders": ["Health"]})
async def run_from_terminal(context: Context, arguments: RunFromTerminal) -> RunReport:
    """As `run_collection`, and also for Postman's files as they are, wherever they lie.

    It writes reports and exports, also of a run that was stopped.
    """
    given = await TerminalRun.read(context, arguments)
    runner = _runner(
        context, given.options, given.plan, arguments, given.source.place if given.source else None
    )

    report = RunReport.of(await _run(context, runner), runner.results)
    return given.leave_files(runner, report if arguments.lists_results else report.replace(results=[]))


def _runner(
    context: Context, options: SendOptions, plan: Plan, arguments: RunSettings, file: str | None = None
) -> Runner:
    """One that notes its failures for `rerun_failed`."""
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
        runner.warn(["Some of what failed is not in this run, whose requests or rows are fewer."])
    return runner


async def _run(context: Context, runner: Runner) -> Run:
    """Wait for the run as long as the caller will. After that it goes on by itself, unheard."""
    await runner.admit()
    is_heard = True

    def relay(event: RunEvent) -> None:
        if is_heard:
            context.listener(event)

    task = runner.start(relay)
    try:
        await asyncio.wait([task], timeout=context.caller.patience)
    except asyncio.CancelledError:
        task.cancel()
        await asyncio.wait([task])
        raise
    finally:
        is_heard = False
    return task.result() if task.done() and not task.cancelled() else runner.summary()
