"""The app's inspector, whose connection stays open from one call to the next. Each call passes the guards."""

from http import HTTPStatus

from pydantic import Field, InstanceOf

from sendoff.engine.options import SendOptions
from sendoff.engine.protocols.kept import Kept
from sendoff.flows.editing import write_text
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.calls.mcp import McpCall
from sendoff.model.content import LiveExchange
from sendoff.model.documents import Check, new_id
from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.flows.edits import add_steps
from sendoff.model.flows.files import Flow
from sendoff.model.flows.requests import with_request
from sendoff.model.flows.steps import HttpStep
from sendoff.model.mcp.offers import McpOffers
from sendoff.model.messages import MessageLog
from sendoff.model.refs import Ref
from sendoff.model.templates import literal
from sendoff.model.tree import Step
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.operations.flow_targets import FileWritten, account_of
from sendoff.operations.mcp_calls import as_listing, body_of, offers_in
from sendoff.safety.redaction import MASK
from sendoff.workspace.naming import slug

_CONTENT_KEYS = ("structuredContent", "content", "contents", "messages", "error")


class Inspection(Model):
    inspection_id: str
    log: InstanceOf[MessageLog] = Field(exclude=True)
    """It fills with all that passes."""


@operation(Effect.READS | PERSON_UNMASKED, example={})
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
    Effect.SENDS | PERSON_UNMASKED,
    example={"call": {"server": "shop", "tool": "quote", "arguments": {"sku": "B-2"}}},
)
async def call_from_inspector(context: Context, arguments: Inspect) -> LiveExchange:
    """Makes one call. The response is unmasked, and holds any error."""
    return await _send(context, arguments)


@operation(Effect.SENDS | PERSON_UNMASKED, example={"call": {"server": "shop"}})
async def list_from_inspector(context: Context, arguments: Inspect) -> McpOffers:
    """Gives what the server of a call offers."""
    exchange = await _send(context, arguments.model_copy(update={"call": as_listing(arguments.call)}))
    if error := exchange.error:
        raise NetworkError(error.code, error.message, error.hint)
    return offers_in(exchange, context.session.limits)


class SaveMcpTest(Arguments):
    call: McpCall
    history_id: str
    """Of the answer that it got, which the test is to expect."""

    expects_content: bool = False
    to_folder: str = ""


@operation(
    Effect.WRITES | Effect.PERSON_ONLY,
    example={"call": {"name": "Prices", "server": "shop", "resource": "shop://prices"}, "history_id": "last"},
)
async def save_mcp_test(context: Context, arguments: SaveMcpTest) -> FileWritten:
    """Makes a test file of a call as it was typed, so that its variables stay variables."""
    workspace = context.workspace
    answer = workspace.history.exchange(arguments.history_id)
    checks: list[dict[str, Json]] = [{"type": "status", "expected": answer.status or HTTPStatus.OK.value}]
    if arguments.expects_content:
        checks.append(_same_content(body_of(answer, context.session.limits)))
    call = arguments.call.replace(assertions=tuple(map(Check.model_validate, checks)))

    flow = add_steps(Flow(name=call.name), [with_request(HttpStep.model_construct(), call)], chain=False)
    with workspace.store.lock():
        wanted = f"{workspace.tests.folder_for(arguments.to_folder)}/{slug(call.name)}.yaml"
        location = workspace.tests.free_location(wanted)
        return account_of(write_text(context.session, location, workspace.store.files.render(flow, location)))


def _same_content(result: dict[str, Json]) -> dict[str, Json]:
    key = next((key for key in _CONTENT_KEYS if key in result), None)
    if key is None or MASK in exact_json.dumps(result[key]):
        message = "The answer has no content, or has a secret in it, so a test cannot expect the same."
        raise UsageError("no_content", message, "Save it without that, and add checks on its parts.")
    return {"type": "equals", "path": f"$.{key}", "expected": exact_json.map_strings(result[key], literal)}
