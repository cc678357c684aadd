"""Making a running sandbox misbehave, and reading what was sent to it."""

from typing import Annotated

from pydantic import Field

from sendoff.model.exact_json import Json
from sendoff.model.faults import Fault, FaultKind
from sendoff.model.sandbox import Deliveries, Requests, Status
from sendoff.model.scenarios import Ending, Matcher
from sendoff.model.validation import refusing_invalid
from sendoff.operations.arguments import AnyText, Decoded, Name, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.sandbox_arguments import NamesSandbox
from sendoff.sandbox.control.orders import Arm, ClearFaults, Emit, Read

CHANGES_A_SANDBOX = Effect.WRITES | Effect.ASKS


class NamesRoute(NamesSandbox):
    method: AnyText = Field(default="", description="By default any.")
    path: AnyText = Field(
        default="", description="Such as /orders/{id}, /orders/7 or /orders*. By default any."
    )


class ArmFault(NamesRoute):
    kind: FaultKind = Field(description="What goes wrong.")
    event: AnyText = Field(default="", description="For a webhook fault. By default every event.")
    count: int | None = Field(default=None, description="How often it strikes. By default until cleared.")
    probability: float = Field(
        default=1, description="Above 0, up to 1. The same seed fails the same requests."
    )
    duration: AnyText | None = Field(default=None, description="How long it lasts from its first strike: 5s.")
    delay: AnyText | None = Field(
        default=None, description="Of latency, a slow body or a webhook. 2s by default."
    )
    status: int | None = Field(default=None, description="Of an error. 500 by default.")
    retry_after: AnyText | None = Field(
        default=None, description="Such as 2s. A rate limit has 1s by default."
    )
    body: AnyText | None = Field(
        default=None, description="An error's own. By default as the document declares."
    )
    applied: bool = Field(default=False, description="Carry the request out, and fail only its answer.")

    def fault(self) -> Fault:
        with refusing_invalid(Fault, noun="argument", whole="The fault"):
            return Fault.model_validate(self.model_dump(exclude={"sandbox"}, exclude_defaults=True))


@operation(
    CHANGES_A_SANDBOX,
    usage=Usage(
        title="Arm a fault",
        when="to see how the user's code meets one failure of a running sandbox or mock.",
        when_not="to have its behaviour judged; use set_mode and mode_verify.",
        keywords="chaos inject simulate break fail slow delay timeout 429 500 connection reset",
    ),
    example={"kind": "error", "method": "POST", "path": "/orders", "status": 503, "count": 2},
)
async def arm_fault(context: Context, arguments: ArmFault) -> Status:
    """Makes a route of a running sandbox fail, or its webhooks misbehave, by count or probability. Delays are
    real.
    """
    fault = arguments.fault()
    return await arguments.ask(
        context, Arm(do="arm", fault=fault), Status, f"arm {fault.kind} for {fault.target}"
    )


@operation(
    CHANGES_A_SANDBOX,
    usage=Usage(
        title="Clear faults",
        when="to let a sandbox answer normally again.",
        when_not="to end a mode; use clear_mode.",
        keywords="disarm remove stop chaos failing heal",
    ),
    example={"method": "POST", "path": "/orders"},
)
async def clear_faults(context: Context, arguments: NamesRoute) -> Status:
    """Clears a running sandbox's faults for a method and path, or all of them if both are left out."""
    order = ClearFaults(do="clear faults", method=arguments.method.upper(), path=arguments.path)
    return await arguments.ask(context, order, Status, "clear faults")


class GetRequests(NamesRoute, Sized):
    status: Ending = Field(default="", description="Such as 429, 5xx, abandoned or broken.")
    limit: int = Field(default=50, ge=1, le=500, description="The most to return, counted from the newest.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a sandbox's journal",
        when="to see what the user's application sent to a sandbox or mock, and which webhooks went out.",
        when_not="for Sendoff's own sends; use history_list.",
        keywords="received incoming calls log fake server",
    ),
    example={"path": "/orders"},
)
async def get_requests(context: Context, arguments: GetRequests) -> Requests:
    """Gives the requests that a running sandbox got, masked and with the newest last, and says if older ones
    were evicted.
    """
    matcher = Matcher(method=arguments.method, path=arguments.path, status=arguments.status)
    return await arguments.ask(context, Read(do="requests", limit=arguments.limit, matcher=matcher), Requests)


class EmitWebhook(NamesSandbox):
    event: Name = Field(description="A webhook or callback that the document declares.")
    data: Annotated[dict[str, Json], Decoded] = Field(
        default={}, description="Fields to lay over the payload that is made up."
    )


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Emit a webhook",
        when="to test the user's webhook receiver.",
        when_not="to send to any other address; use send_request.",
        keywords="fire trigger event callback signature signed sandbox handler",
    ),
    example={"event": "order.created"},
)
async def emit_webhook(context: Context, arguments: EmitWebhook) -> Deliveries:
    """Sends a declared event from a running sandbox, signed, to the URL that a person started it with."""
    order = Emit(do="emit", event=arguments.event, data=arguments.data)
    return await arguments.ask(context, order, Deliveries, f"emit the webhook {arguments.event}")
