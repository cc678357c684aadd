"""The app's inspector, whose connection stays open from one call to the next. Each call passes the guards."""

from pydantic import Field, InstanceOf

from sendoff.engine.options import SendOptions
from sendoff.engine.protocols.kept import Kept
from sendoff.flows.editing import write_text
from sendoff.model.base import Model
from sendoff.model.calls.mcp import McpCall
from sendoff.model.content import LiveExchange
from sendoff.model.documents import new_id
from sendoff.model.errors import NetworkError
from sendoff.model.flows.edits import add_steps
from sendoff.model.flows.files import Flow
from sendoff.model.flows.requests import with_request
from sendoff.model.flows.steps import HttpStep
from sendoff.model.mcp.offers import McpOffers
from sendoff.model.messages import MessageLog
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.flow_targets import FileWritten, account_of
from sendoff.operations.mcp_calls import as_listing, offers_in
from sendoff.workspace.naming import slug


class Inspection(Model):
    inspection_id: str
    log: InstanceOf[MessageLog] = Field(exclude=True)
    """It fills with all that passes."""


@operation(Effect.READS | Effect.PERSON_ONLY | Effect.UNMASKED, example={})
async def begin_inspection(context: Context, arguments: Arguments) -> Inspection:
    """Makes a place for a connection, which the first call opens."""
    inspection = Inspection(inspection_id=new_id(), log=MessageLog(context.session.limits))
    context.session.inspections[inspection.inspection_id] = Kept(inspection.log)
    return inspection


class NamesInspection(Arguments):
    inspection_id: str = ""


class InspectionEnded(Model):
    was_open: bool


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={})
async def end_inspection(context: Context, arguments: NamesInspection) -> InspectionEnded:
    """Closes its connection, and so ends the server's process, if it has one."""
    kept = context.session.inspections.pop(arguments.inspection_id, None)
    if kept:
        await kept.aclose()
    return InspectionEnded(was_open=kept is not None)


class Inspect(NamesInspection):
    """Without an inspection, the call has a connection to itself."""

    call: McpCall
    ref: Ref | None = None
    """The saved call that it comes from, or the place that it inherits from."""

    environment: str | None = None


async def _send(context: Context, arguments: Inspect) -> LiveExchange:
    from sendoff.engine.pipeline import send_once  # the app starts without it

    options = SendOptions(
        context.workspace.environment(arguments.environment),
        connections=context.session.inspections.get(arguments.inspection_id),
    )
    step = Step(arguments.call, context.workspace.collections.folders_at(arguments.ref))
    return (await send_once(context.session, context.caller, options, step)).unmasked()


@operation(
    Effect.SENDS | Effect.PERSON_ONLY | Effect.UNMASKED,
    example={"call": {"server": "shop", "tool": "quote", "arguments": {"sku": "B-2"}}},
)
async def call_from_inspector(context: Context, arguments: Inspect) -> LiveExchange:
    """Makes one call. The response is unmasked, and holds any error."""
    return await _send(context, arguments)


@operation(Effect.SENDS | Effect.PERSON_ONLY | Effect.UNMASKED, example={"call": {"server": "shop"}})
async def list_from_inspector(context: Context, arguments: Inspect) -> McpOffers:
    """Gives what the server of a call offers."""
    exchange = await _send(context, arguments.model_copy(update={"call": as_listing(arguments.call)}))
    if error := exchange.error:
        raise NetworkError(error.code, error.message, error.hint)
    return offers_in(exchange, context.session.limits)


class SaveMcpTest(Arguments):
    call: McpCall
    """With its name and its checks."""

    to_folder: str = ""


@operation(
    Effect.WRITES | Effect.PERSON_ONLY,
    example={"call": {"name": "Prices", "server": "shop", "resource": "shop://prices"}},
)
async def save_mcp_test(context: Context, arguments: SaveMcpTest) -> FileWritten:
    """Makes a test file of a call as it was typed, so that its variables stay variables."""
    workspace, call = context.workspace, arguments.call
    flow = add_steps(Flow(name=call.name), [with_request(HttpStep.model_construct(), call)], chain=False)
    with workspace.store.lock():
        wanted = f"{workspace.tests.folder_for(arguments.to_folder)}/{slug(call.name)}.yaml"
        location = workspace.tests.free_location(wanted)
        return account_of(write_text(context.session, location, workspace.store.files.render(flow, location)))
