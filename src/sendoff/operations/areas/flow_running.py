"""Listing and running test files."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from sendoff.engine.running import wait_for_run
from sendoff.flows.debugging import Debugger, Resumption
from sendoff.flows.report import FlowReport
from sendoff.flows.starting import Launch, prepare
from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.flows.files import Suite
from sendoff.model.refs import Ref
from sendoff.model.runs import Run
from sendoff.operations.arguments import AnyText, Arguments, Paged, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import FlowChoices
from sendoff.operations.paging import Page
from sendoff.workspace.flow_reading import FlowFile, is_suite
from sendoff.workspace.workspace import Workspace


class ListTests(Paged):
    path: AnyText = Field(default="", description="Only this file, folder or pattern.")


class ListedStep(Model):
    id: str
    name: str
    type: str
    summary: str
    tags: list[str]


class ListedFile(Model):
    path: str
    name: str
    kind: Literal["flow", "suite"]
    description: str | None = None
    tests: list[ListedStep] = []
    includes: list[str] | None = None
    """A suite's files, folders and patterns."""

    environment: str | None = None
    """A suite's own."""

    tool: str | None = None
    problem: Problem | None = None
    ref: Ref


@operation(
    Effect.READS,
    usage=Usage(
        title="List test files",
        when="to see which flows, tests and suites there are, and their steps.",
        when_not="for saved requests; use list_requests.",
        keywords="list_chains chains flows suites scenarios yaml existing which tags",
    ),
    example={},
)
async def list_tests(context: Context, arguments: ListTests) -> Page[ListedFile]:
    """Lists the files under tests/, each with its steps' ids, names, types and tags. A file that cannot be
    run comes with its problem.
    """
    tests, start = context.workspace.tests, arguments.position
    locations = tests.expand(arguments.path) if arguments.path else tests.locations()
    end = start + arguments.limit
    return Page[ListedFile](
        items=[_listed(tests.read(location)) for location in locations[start:end]],
        total=len(locations),
        next_cursor=arguments.cursor_after(len(locations)),
    )


def _listed(file: FlowFile) -> ListedFile:
    document = file.document
    return ListedFile(
        path=file.location,
        name=file.name,
        kind="suite" if is_suite(file.location) else "flow",
        description=(document.description or None) if document else None,
        tests=[
            ListedStep(
                id=key,
                name=node.name,
                type=node.step.kind,
                summary=node.step.summary,
                tags=list(node.step.tags),
            )
            for key, node in file.graph.nodes.items()
        ],
        includes=list(document.tests) if isinstance(document, Suite) else None,
        environment=document.environment if isinstance(document, Suite) else None,
        tool=document.expose.tool if document and document.expose else None,
        problem=file.problem,
        ref=Ref(kind="test", path=file.location),
    )


class RunTests(Sized, FlowChoices):
    pass


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Run test files",
        when="to run flows, tests or a suite under tests/, one step of a flow, or only what failed.",
        when_not="for a collection of saved requests; use run_collection.",
        keywords="run_chain chain flow scenario suite tag rerun replay resume step integration inputs",
        declares_output=True,
    ),
    example={"paths": ["order-round-trip.yaml"], "environment": "Local"},
)
async def run_tests(context: Context, arguments: RunTests) -> FlowReport:
    """Runs test files, and returns a verdict, counts, each file's output and each step's result. A long run
    returns early with the state "running"; follow it with get_run.
    """
    return await run_launch(context, arguments.launch())


async def run_launch(context: Context, launch: Launch) -> FlowReport:
    runner = await prepare(context.session, context.caller, launch)
    return FlowReport.of_runner(await wait_for_run(runner, context.caller, context.listener), runner)


class RunTestsFromApp(FlowChoices):
    breakpoints: tuple[str, ...] = ()
    is_stepping: bool = False
    """Whether to pause before the first step."""


def _debuggers(_: Workspace) -> dict[str, Debugger]:
    """By run."""
    return {}


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"paths": ["order-round-trip.yaml"]})
async def run_tests_from_app(context: Context, arguments: RunTestsFromApp) -> Run:
    """As `run_tests`, for a caller who hears each result as it comes, and may hold the run at a step."""
    debugger = Debugger(arguments.breakpoints, is_stepping=arguments.is_stepping)
    launch = replace(arguments.launch(), debugger=debugger)
    runner = await prepare(context.session, context.caller, launch)

    debuggers = context.workspace.kept(_debuggers)
    debuggers[runner.run_id] = debugger
    try:
        return await wait_for_run(runner, context.caller, context.listener)
    finally:
        del debuggers[runner.run_id]


class SteerRun(Arguments):
    run_id: str
    resume: Resumption | None = None
    """`step` also pauses a run that is going on, before its next step."""

    breakpoints: tuple[str, ...] | None = None


class Steered(Model):
    is_going: bool


@operation(Effect.READS | Effect.PERSON_ONLY, example={"run_id": "last", "resume": "continue"})
async def steer_run(context: Context, arguments: SteerRun) -> Steered:
    """Lets a run of `run_tests_from_app` go on from a breakpoint, or changes its breakpoints."""
    debugger = context.workspace.kept(_debuggers).get(arguments.run_id)
    if debugger and arguments.breakpoints is not None:
        debugger.breakpoints = set(arguments.breakpoints)
    if debugger and arguments.resume:
        debugger.resume(arguments.resume)
    return Steered(is_going=debugger is not None)
