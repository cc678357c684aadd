"""Putting a flow to work as a tool or behind a webhook, and seeing where it is at work."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AliasChoices, Field

from sendoff.flows.hooks import hooks_of
from sendoff.flows.reach import files_run_by
from sendoff.formats.ci.finding import pipelines_running
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.flows.exposures import flaws_of_exposure, suggested_exposure
from sendoff.model.flows.files import Exposure, Flow, FlowInput, Suite, Webhook
from sendoff.model.flows.graph import Flaw
from sendoff.model.flows.webhooks import flaws_of_path, is_literal, path_of
from sendoff.model.monitors import Monitor
from sendoff.model.refs import Ref
from sendoff.model.templates import placeholder_for
from sendoff.operations.arguments import AnyText, Arguments, Confirmable, Decoded, Paged
from sendoff.operations.catalogue import load_catalogue
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.deployments import ExposedFlow, HookedFlow, exposed_flows
from sendoff.operations.flow_arguments import FlowPath
from sendoff.operations.paging import Page
from sendoff.operations.request_views import PlaceholderNote
from sendoff.workspace.flow_marks import marked_files
from sendoff.workspace.flow_reading import FlowFile, exposures_in, is_suite, webhooks_in

_EXAMPLE = "order-round-trip.yaml"
_SECRET_NAME = "webhookSecret"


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


class NamesFlow(Arguments):
    file: FlowPath = Field(validation_alias=AliasChoices("file", "path"))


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
        mcp=_tool_of(context, file),
        webhook=_hook_of(context, file),
        schedule=[
            Scheduled(
                monitor=it.name,
                every=it.content.every,
                paused=it.content.paused,
                ref=Ref(kind="monitor", path=it.location),
            )
            for it in workspace.monitors.files()
            if isinstance(it.content, Monitor)
            and it.content.test_file
            and file.location in files_run_by(workspace.tests, it.content.test_file)
        ],
        ci=bool(pipelines),
        ci_files=pipelines,
        ref=Ref(kind="test", path=file.location),
    )


def _tool_of(context: Context, file: FlowFile) -> ExposedFlow | None:
    return next((it for it in exposed_flows(context) if it.ref.path == file.location), None)


def _hook_of(context: Context, file: FlowFile) -> HookedFlow | None:
    return next(
        (HookedFlow.of(it) for it in hooks_of(context.workspace) if it.file.location == file.location), None
    )


class Blocks(Model):
    """A file's blocks as they are written, or as they are suggested where it has none."""

    name: str
    exposure: Exposure
    is_exposed: bool
    webhook: HookedFlow | None
    usual_path: str


@operation(Effect.READS | Effect.PERSON_ONLY | Effect.UNMASKED, example={"file": _EXAMPLE})
async def open_deployment(context: Context, arguments: NamesFlow) -> Blocks:
    """Gives what the forms for a flow's tool and its webhook start with."""
    file = context.workspace.tests.find(arguments.file)
    document = _document_of(file)
    return Blocks(
        name=file.name,
        exposure=document.expose or suggested_exposure(file.name, document),
        is_exposed=document.expose is not None,
        webhook=_hook_of(context, file),
        usual_path=path_of(Webhook(), file.location),
    )


def _document_of(file: FlowFile) -> Flow | Suite:
    return file.document if isinstance(file.document, Suite) else file.flow


class ExposeFlow(NamesFlow, Confirmable):
    tool: AnyText = Field(default="", description="The tool's name. By default as it is, or from the file's.")
    description: AnyText | None = Field(default=None, description="What an agent is told that it does.")
    inputs: Annotated[list[FlowInput] | None, Decoded] = Field(
        default=None,
        description="The variables that become its arguments. One without a default is required.",
    )
    remove: bool = Field(default=False, description="Stop exposing it.")


class Exposed(Model):
    file: str
    mcp: ExposedFlow | None
    ref: Ref


def _tool_lost(context: Context, arguments: ExposeFlow) -> str | None:
    file = context.workspace.tests.find(arguments.file)
    exposure = _document_of(file).expose
    return (
        f'remove the tool "{exposure.tool}" from {file.location}' if exposure and arguments.remove else None
    )


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Expose a flow as a tool",
        when="a flow or a suite should be callable as one MCP tool, or should no longer be.",
        when_not="to run it once; use run_tests.",
        keywords="publish offer custom own mcp deploy unexpose stop exposing",
    ),
    example={"file": _EXAMPLE, "tool": "place_order", "inputs": [{"name": "sku", "default": "B-2"}]},
    consent=_tool_lost,
)
async def flow_expose(context: Context, arguments: ExposeFlow) -> Exposed:
    """Writes or removes a file's expose block, which makes it a tool of this server at once. What is left
    out stays as it is.
    """
    tests = context.workspace.tests
    file = tests.find(arguments.file)
    exposure = None if arguments.remove else _exposure(context, file, arguments)
    if isinstance(file.document, Suite):
        file = tests.edit(file.location, Suite, lambda suite: suite.replace(expose=exposure))
    else:
        file = tests.edit(file.location, Flow, lambda flow: flow.replace(expose=exposure))
    return Exposed(
        file=tests.short(file.location), mcp=_tool_of(context, file), ref=Ref(kind="test", path=file.location)
    )


def _exposure(context: Context, file: FlowFile, arguments: ExposeFlow) -> Exposure:
    document, redactor = _document_of(file), context.session.redactor
    before = document.expose or Exposure(tool=suggested_exposure(file.name, document).tool)
    exposure = Exposure(
        tool=arguments.tool.strip() or before.tool,
        description=before.description if arguments.description is None else arguments.description,
        inputs=before.inputs if arguments.inputs is None else tuple(arguments.inputs),
    )
    for given in set(exposure.inputs) - set(before.inputs):
        if given.default and redactor.header(given.name, given.default) != given.default:
            message = f'The default of "{given.name}" looks like a credential, and would be in the file.'
            raise UsageError("secret_in_file", message, "Leave the input out, and let the flow use a secret.")

    others = exposures_in(marked_files(context.workspace, "expose"))
    _refuse(flaws_of_exposure(exposure, file.location, others, load_catalogue(context.session.home.cache)))
    return exposure


def _refuse(flaws: Iterable[Flaw]) -> None:
    for flaw in flaws:
        raise UsageError("invalid_arguments", flaw.message, flaw.hint)


class SetWebhook(Confirmable):
    file: FlowPath
    path: AnyText | None = Field(default=None, description="Where it is called. By default /hooks/<file>.")
    secret: AnyText | None = Field(
        default=None, description='A {{VARIABLE}} whose value callers must know; "" is for none.'
    )
    remove: bool = Field(default=False, description="Take the webhook away.")


class Hooked(Model):
    file: str
    webhook: HookedFlow | None
    placeholders: list[PlaceholderNote]
    hint: str | None
    ref: Ref


def _hook_lost(context: Context, arguments: SetWebhook) -> str | None:
    file = context.workspace.tests.find(arguments.file)
    webhook = file.flow.webhook
    if webhook and arguments.remove:
        return f"remove the webhook {path_of(webhook, file.location)} from {file.location}"
    if webhook and webhook.secret and arguments.secret == "":
        return f"let {path_of(webhook, file.location)} be called without a secret"
    return None


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Put a flow behind a webhook",
        when="another system should start a flow by an HTTP call, and get its output.",
        when_not="to offer it to agents; use flow_expose.",
        keywords="hook endpoint trigger url serve deploy incoming callback",
    ),
    example={"file": _EXAMPLE, "path": "/hooks/order", "secret": "{{webhookSecret}}"},
    consent=_hook_lost,
)
async def flow_webhook_set(context: Context, arguments: SetWebhook) -> Hooked:
    """Writes or removes a flow's webhook block. `sendoff serve flows` then runs the flow when its path is
    called. A secret that is no {{variable}} is not kept: a variable takes its place.
    """
    tests = context.workspace.tests
    file = tests.find(arguments.file)
    is_replaced = not arguments.remove and is_literal(arguments.secret or "")
    secret = placeholder_for(_SECRET_NAME) if is_replaced else arguments.secret
    webhook = None if arguments.remove else _webhook(context, file, arguments.path, secret)

    file = tests.edit(file.location, Flow, lambda flow: flow.replace(webhook=webhook))
    hook = _hook_of(context, file)
    return Hooked(
        file=tests.short(file.location),
        webhook=hook,
        placeholders=[PlaceholderNote(name=_SECRET_NAME, found_in="webhook")] if is_replaced else [],
        hint=_how_to_serve(hook) if hook else None,
        ref=Ref(kind="test", path=file.location),
    )


def _webhook(context: Context, file: FlowFile, path: str | None, secret: str | None) -> Webhook:
    """Its path is always written, so that moving the file does not move the webhook."""
    before = file.flow.webhook or Webhook()
    webhook = Webhook(
        path=path_of(before if path is None else Webhook(path=path), file.location),
        secret=before.secret if secret is None else secret,
    )
    _refuse(flaws_of_path(webhook, file.location, webhooks_in(marked_files(context.workspace, "webhook"))))
    return webhook


def _how_to_serve(hook: HookedFlow) -> str:
    first = f"`sendoff secret set {hook.variable}` gives the secret its value. " if hook.variable else ""
    return f"{first}`sendoff serve flows` serves it."
