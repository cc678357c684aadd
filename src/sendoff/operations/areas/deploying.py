"""Seeing where flows are at work: as tools, behind webhooks, on a schedule and in CI."""

from collections.abc import Iterator
from typing import Literal

from sendoff.flows.reach import files_run_by
from sendoff.formats.ci.finding import pipelines_running
from sendoff.model.base import Model
from sendoff.model.flows.exposures import suggested_exposure
from sendoff.model.flows.files import Exposure, Webhook
from sendoff.model.flows.webhooks import path_of
from sendoff.model.monitors import Monitor, interval_text
from sendoff.model.refs import Ref
from sendoff.operations.arguments import Paged
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.deployments import (
    ExposedFlow,
    HookedFlow,
    NamesFlow,
    document_of,
    exposed_flows,
    hook_of,
    tool_of,
)
from sendoff.operations.paging import Page
from sendoff.workspace.flow_reading import is_suite
from sendoff.workspace.workspace import Workspace

_EXAMPLE = "order-round-trip.yaml"


@operation(
    Effect.READS,
    usage=Usage(
        title="List flows that are tools",
        when="to see which flows and suites are tools of their own, or why one is not.",
        when_not="for every test file; use list_tests.",
        keywords="exposed published custom own mcp callable inputs",
    ),
    example={},
)
async def list_flows(context: Context, arguments: Paged) -> Page[ExposedFlow]:
    """Lists the test files and suites that have an expose block, each with its tool's name and inputs. One
    that cannot be offered comes with its problem.
    """
    return Page[ExposedFlow](items=exposed_flows(context))


class Scheduled(Model):
    monitor: str
    every: str
    paused: bool
    ref: Ref

    @property
    def summary(self) -> str:
        return f"{self.monitor}, every {self.every}{', paused' if self.paused else ''}"


class Deployment(Model):
    file: str
    name: str
    kind: Literal["flow", "suite"]
    mcp: ExposedFlow | None
    webhook: HookedFlow | None
    schedule: list[Scheduled]
    ci: bool
    ci_files: list[str]
    ref: Ref


@operation(
    Effect.READS,
    usage=Usage(
        title="See where a flow is deployed",
        when="before you change or remove a flow, to see what relies on it.",
        when_not="to see how its runs went; use flow_runs.",
        keywords="deployment status used scheduled webhook pipeline exposed live",
    ),
    example={"file": _EXAMPLE},
)
async def flow_deploy_status(context: Context, arguments: NamesFlow) -> Deployment:
    """Says which monitors run a test file or a suite, its webhook, its MCP tool, and which pipeline files of
    the repository run it.
    """
    workspace = context.workspace
    file = workspace.tests.find(arguments.file)
    pipelines = pipelines_running(workspace, file.location)
    return Deployment(
        file=workspace.tests.short(file.location),
        name=file.name,
        kind="suite" if is_suite(file.location) else "flow",
        mcp=tool_of(context, file),
        webhook=hook_of(context, file),
        schedule=list(_monitors_running(workspace, file.location)),
        ci=bool(pipelines),
        ci_files=pipelines,
        ref=Ref(kind="test", path=file.location),
    )


def _monitors_running(workspace: Workspace, location: str) -> Iterator[Scheduled]:
    for file in workspace.monitors.files():
        monitor = file.content
        if not (isinstance(monitor, Monitor) and monitor.test_file):
            continue
        if location in files_run_by(workspace.tests, monitor.test_file):
            every, ref = interval_text(monitor.seconds), Ref(kind="monitor", path=file.location)
            yield Scheduled(monitor=file.name, every=every, paused=monitor.paused, ref=ref)


class Blocks(Model):
    """A file's blocks as they are written, or as they are suggested where it has none."""

    name: str
    exposure: Exposure
    is_exposed: bool
    webhook: HookedFlow | None
    usual_path: str


@operation(Effect.READS | PERSON_UNMASKED, example={"file": _EXAMPLE})
async def open_deployment(context: Context, arguments: NamesFlow) -> Blocks:
    """Gives what the forms for a flow's tool and its webhook start with."""
    file = context.workspace.tests.find(arguments.file)
    document = document_of(file)
    return Blocks(
        name=file.name,
        exposure=document.expose or suggested_exposure(file.name, document),
        is_exposed=document.expose is not None,
        webhook=hook_of(context, file),
        usual_path=path_of(Webhook(), file.location),
    )
