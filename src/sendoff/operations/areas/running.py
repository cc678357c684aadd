"""Running a collection, and looking at runs."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from sendoff.engine.datasets import Row, read_rows
from sendoff.engine.options import SendOptions
from sendoff.engine.plan import Plan
from sendoff.engine.runner import Runner
from sendoff.formats.direct import collection_in, environment_in
from sendoff.model.base import Model
from sendoff.model.documents import Environment
from sendoff.model.entries import values_of
from sendoff.model.errors import UsageError
from sendoff.model.events import RunEvent
from sendoff.model.results import Outcome, RequestResult, Run
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    CollectionName,
    EnvironmentName,
    Name,
    Paged,
    Sized,
    Variables,
)
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page

_BAD_OUTCOMES = (Outcome.FAILED, Outcome.ERROR)


class Failure(Model):
    name: str
    folder: str
    iteration: int
    messages: list[str]
    history_id: str


class RunReport(Run):
    failures: list[Failure]
    """Listed apart, so that cutting a long `results` hides none of them."""

    results: list[RequestResult]
    hint: str | None = None

    @classmethod
    def of(cls, run: Run, results: list[RequestResult]) -> "RunReport":
        failures = [_failure(result) for result in results if result.outcome in _BAD_OUTCOMES]
        hint = "It is still going. Call get_run with this runId until its state is no longer running."
        return cls(
            **dict(run), failures=failures, results=results, hint=hint if run.state == "running" else None
        )


class RunSettings(Arguments):
    environment: EnvironmentName = None
    iterations: int | None = Field(
        default=None, ge=1, description="How often to run. By default, once a data row."
    )
    variables: Variables = Field(default={}, description="Values for this run only.")
    bail: bool = Field(default=False, description="Stop at the first failure.")
    delay_ms: int = Field(default=0, ge=0, description="A pause between requests.")
    require_checks: bool = Field(default=False, description="Make a run that checks nothing an error.")
    allow_production: AllowProduction = False
    timeout_ms: int = Field(default=0, ge=0, description="A limit for the whole run.")

    def plan(self, name: str, steps: list[Step], rows: Sequence[Row]) -> Plan:
        stop_at = _BAD_OUTCOMES if self.bail else ()
        return Plan(
            name, steps, rows, self.iterations, self.delay_ms, stop_at, self.require_checks, self.timeout_ms
        )


class RunCollection(Sized, RunSettings):
    collection: CollectionName
    folder: AnyText = Field(default="", description="Run only this folder, by name, id or path.")
    data: AnyText = Field(
        default="", description="A CSV, JSON or JSONL file in the workspace; a row an iteration."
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
    session, collections = context.session, context.workspace.collections
    branch = collections.branch(collections.find(arguments.collection))
    steps = branch.select((arguments.folder,) if arguments.folder else ())
    rows = read_rows(session.confine(arguments.data), session.limits) if arguments.data else []
    environment = context.workspace.environment(arguments.environment)
    options = SendOptions(environment, arguments.allow_production, arguments.variables)
    return await _run(context, options, arguments.plan(branch.folder.name, steps, rows))


class RunFromTerminal(RunSettings):
    collection: str = ""
    collection_file: Path | None = None
    environment_file: Path | None = None
    globals_file: Path | None = None
    data_file: Path | None = None
    folders: tuple[str, ...] = ()
    global_variables: dict[str, str] = {}
    settings: HttpSettings = HttpSettings()
    sender: str = ""
    retries: int = 0
    trust_scripts: bool = False
    script_timeout_ms: int = 0
    working_folder: Path = Path()


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"collection": "Shop", "folders": ["Health"]})
async def run_from_terminal(context: Context, arguments: RunFromTerminal) -> RunReport:
    """As `run_collection`, and also for Postman's files as they are, wherever they lie."""
    session, collections = context.session, context.workspace.collections
    if arguments.collection_file:
        branch = collection_in(arguments.collection_file, session)
    else:
        branch = collections.branch(collections.find(arguments.collection))

    if arguments.environment_file:
        environment: Environment | None = environment_in(arguments.environment_file, session)
    else:
        environment = context.workspace.environment(arguments.environment)
    shared = environment_in(arguments.globals_file, session).variables if arguments.globals_file else ()

    options = SendOptions(
        environment=environment,
        allow_production=arguments.allow_production,
        environment_values=arguments.variables,
        globals=values_of(shared) | arguments.global_variables,
        settings=arguments.settings,
        as_newman=arguments.collection_file is not None,
        sender=arguments.sender,
        retries=arguments.retries,
        trust_scripts=arguments.trust_scripts,
        script_timeout_ms=arguments.script_timeout_ms,
        working_folder=arguments.working_folder,
    )
    rows = read_rows(arguments.data_file, session.limits) if arguments.data_file else []
    return await _run(
        context, options, arguments.plan(branch.folder.name, branch.select(arguments.folders), rows)
    )


async def _run(context: Context, options: SendOptions, plan: Plan) -> RunReport:
    """Wait for the run as long as the caller will. After that it goes on by itself, unheard."""
    runner = Runner(context.session, context.caller, options, plan)
    await runner.admit()
    is_heard = True

    def relay(event: RunEvent) -> None:
        if is_heard:
            context.listener(event)

    task = runner.start(relay)
    try:
        await asyncio.wait([task], timeout=context.caller.patience)
    except asyncio.CancelledError:
        await _stop(task)
        raise
    finally:
        is_heard = False

    run = task.result() if task.done() and not task.cancelled() else runner.summary()
    return RunReport.of(run, runner.results)


async def _stop(task: "asyncio.Task[Run]") -> None:
    task.cancel()
    await asyncio.wait([task])


def _failure(result: RequestResult) -> Failure:
    messages = [f"{result.error.message} {result.error.hint}"] if result.error else []
    messages += [problem.message for problem in result.script_errors]
    messages += [
        check.message or check.name for check in result.checks if check.status in ("failed", "error")
    ]
    return Failure(
        name=result.name,
        folder=result.folder,
        iteration=result.iteration,
        messages=messages,
        history_id=result.history_id,
    )


class NamesRun(Arguments):
    run_id: Name = Field(description='The runId, or "last" for the newest run.')


class GetRun(Sized, Paged, NamesRun):
    only_failures: bool = Field(default=False, description="Leave out the results that did not fail.")


class RunPage(Page[RequestResult], Run):
    pass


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
    outcomes = _BAD_OUTCOMES if arguments.only_failures else tuple(Outcome)
    return RunPage(**dict(run), items=runs.results(run.run_id, outcomes))


@operation(
    Effect.WRITES,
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
        await _stop(task)
    elif run.state == "running":
        raise UsageError("foreign_run", "Another process started that run.", "Stop it where it was started.")
    return runs.get(run.run_id)
