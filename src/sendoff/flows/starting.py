"""The one way into a run of test files, for tools, commands, the window, webhooks and monitors."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from sendoff.engine.options import SendOptions
from sendoff.engine.plan import Shard
from sendoff.engine.session import Session
from sendoff.engine.variables import Verbatim
from sendoff.flows.data import Datasets
from sendoff.flows.debugging import Debugger
from sendoff.flows.focusing import Focus, focused
from sendoff.flows.planning import Planner
from sendoff.flows.program import Programs
from sendoff.flows.rerunning import Rerun, rerun_of
from sendoff.flows.runner import FlowPlan, FlowRunner
from sendoff.flows.values import shown
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment
from sendoff.model.errors import UsageError
from sendoff.model.setups import FlowSetup, RunOrigin
from sendoff.safety.guards import refuse_locked_production
from sendoff.safety.redaction import Redactor
from sendoff.workspace.flow_files import FlowFiles


@dataclass(frozen=True)
class Launch:
    setup: FlowSetup
    inputs: Mapping[str, str] = field(default_factory=dict)
    """They are data: braces in one mean nothing."""

    options: SendOptions = field(default_factory=SendOptions)
    """Its environment and its sender come from `setup`."""

    focus: Focus = field(default_factory=Focus)
    rerun_of: str = ""
    """A run's id, or `last`, to take only what failed in it."""

    shard: Shard = Shard()  # noqa: RUF009
    timeout_ms: int = 0
    group: str = ""
    debugger: Debugger | None = None
    files: FlowFiles | None = None
    """For files that a person named outside any workspace."""

    chosen_data: Path | None = None
    """A data file that a person named, which may be anywhere."""


async def prepare(session: Session, caller: Caller, launch: Launch) -> FlowRunner:
    """Nothing has been sent when this returns. `wait_for_run` starts the run."""
    workspace = session.workspace
    setup, unfinished, warnings = (
        rerun_of(workspace, launch.rerun_of, launch.setup, launch.inputs)
        if launch.rerun_of
        else Rerun(launch.setup)
    )
    programs = Programs(workspace, launch.files)
    datasets = Datasets(session, programs.files, caller.network)
    planner = Planner(programs, datasets, setup)

    environment = workspace.environment(planner.environment)
    refuse_locked_production(caller, environment)
    rows = await datasets.for_the_run(setup.data, setup.query, launch.chosen_data)
    stages = await planner.stages(launch.shard, unfinished, rows)
    if not stages:
        raise UsageError("empty_run", "There is nothing to run.", _why_empty(planner, setup, launch))
    if launch.focus:
        stage, doubts = focused(session, stages, launch.focus, environment)
        stages, warnings = [stage], [*warnings, *doubts]

    inputs = _as_data(launch.inputs, session.redactor)
    origin = RunOrigin(
        caller=caller.name,
        tests=_for_the_record(setup, planner, environment),
        inputs={value.name: value.value for value in shown(inputs, session.redactor)},
        group=launch.group,
    )
    plan = FlowPlan(
        planner.name,
        stages,
        programs,
        datasets,
        origin,
        inputs=inputs,
        bail=setup.bail,
        require_checks=setup.require_checks,
        timeout_ms=launch.timeout_ms,
        debugger=launch.debugger,
    )
    options = replace(launch.options, environment=environment, sender=setup.sender)
    runner = FlowRunner(session, caller, options, plan)
    runner.warn([*warnings, *datasets.warnings])
    return runner


def _as_data(inputs: Mapping[str, str], redactor: Redactor) -> dict[str, Verbatim]:
    """One that is named like a credential is masked from now on, wherever it turns up."""
    for name, value in inputs.items():
        if name in redactor.names:
            redactor.learn(value, slot=("input", name))
    return {name: Verbatim(inputs[name]) for name in sorted(inputs)}


def _for_the_record(setup: FlowSetup, planner: Planner, environment: Environment | None) -> FlowSetup:
    """One file is kept by its location however it was spelt, so that its runs can be compared."""
    paths = tuple(planner.locations) if setup.paths and len(planner.locations) == 1 else setup.paths
    return setup.replace(paths=paths, environment=environment.id if environment else "")


def _why_empty(planner: Planner, setup: FlowSetup, launch: Launch) -> str:
    if not planner.locations:
        return "There is no test file there. Write one under tests/, or save a request as a test."
    if launch.rerun_of:
        return "None of the steps that failed is among these files and rows."
    if setup.tags or setup.name or any(suite.tags for _, suite in planner.suites):
        return "No step has those tags and that name. list_tests, or `sendoff test --list`, shows them all."
    if launch.shard.of > 1:
        return "There are more shards than files and rows to share out. Use fewer."
    return "Its files have no steps." if planner.suites else "Add a step to the file."
