"""Sending a GraphQL operation, and listening to a subscription."""

import re
from contextlib import aclosing
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from sendoff.model import exact_json
from sendoff.model.calls.graphql import GraphqlCall, Subprotocol
from sendoff.model.documents import Check
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.results import Exchange
from sendoff.model.settings import Milliseconds
from sendoff.model.templates import names_in
from sendoff.model.tree import Step
from sendoff.operations.areas.graphql import DEMO, AtEndpoint
from sendoff.operations.arguments import AnyText, Decoded
from sendoff.operations.calling import CallResult, FromTerminal, send_call, send_for_tool
from sendoff.operations.definition import Context, Effect, Usage, operation

Members = Annotated[dict[str, Json] | None, Decoded]


class SendOperation(AtEndpoint):
    query: AnyText | None = Field(default=None, description="The GraphQL document.")
    query_variables: Members = Field(default=None, description="The values of its $variables.")
    operation_name: AnyText | None = Field(default=None, description="Which one, if it has several.")

    def operation_step(self, context: Context, **keys: Json) -> Step:
        own = {"query": self.query, "variables": self.query_variables, "operationName": self.operation_name}
        step = self.graphql_step(context, **own, **keys)
        if isinstance(step.request, GraphqlCall):
            self._refuse_misplaced_variables(step.request)
        return step

    def _refuse_misplaced_variables(self, call: GraphqlCall) -> None:
        """Other clients take `variables` to be the operation's own, and here they would not be sent."""
        declared = set(re.findall(r"\$(\w+)\s*:", call.query))
        is_unfilled = call.query_variables is None
        used = names_in(exact_json.dumps(call.as_written()))
        if is_unfilled and (misplaced := declared.intersection(self.variables).difference(used)):
            message = (
                f"${min(misplaced)} is the operation's own variable, and was given as a {{{{variable}}}}."
            )
            raise UsageError("invalid_arguments", message, "Pass it in query_variables, or with -v.")


class GraphqlResult(CallResult):
    status: int | None
    body: str
    """JSON as text, so that its numbers stay exact."""


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Send a GraphQL operation",
        when="to run a query or a mutation. Only a mutation counts as a write in production.",
        when_not="for a subscription; use graphql_subscribe.",
        keywords="query mutation execute run gql",
    ),
    example=DEMO | {"query": "{ products { sku priceCents } }"},
)
async def graphql_send(context: Context, arguments: SendOperation) -> GraphqlResult:
    """Sends a query or a mutation, and gives the result with its data and errors."""
    step = arguments.operation_step(context)
    exchange = await send_for_tool(context, arguments.options(context), step)
    return GraphqlResult(**CallResult.fields_of(exchange), status=exchange.status, body=exchange.body)


class Subscribe(SendOperation):
    connection_params: Members = Field(default=None, description="Sent on connecting, as for auth.")
    subprotocol: Subprotocol | None = Field(default=None, description="By default both are offered.")
    count: int | None = Field(default=None, ge=1, description="Stop once this many events have come.")
    wait_ms: int | None = Field(
        default=None, ge=0, description="How long to listen: 5000, and at most 45000."
    )

    def subscription_step(self, context: Context) -> Step:
        own = {"connectionParams": self.connection_params, "subprotocol": self.subprotocol}
        return self.operation_step(context, count=self.count, wait=self.wait_ms, **own)


class Events(CallResult):
    status: int | None
    count: int = 0
    dropped: int = 0
    events: list[str] = []
    """Each is a result, as JSON text."""

    errors: list[Json] | None = None


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Listen to a GraphQL subscription",
        when="to see the events that a subscription delivers.",
        when_not="for a query or a mutation; use graphql_send.",
        keywords="websocket events stream live realtime gql",
    ),
    example=DEMO | {"query": "subscription { priceChanged { sku priceCents } }", "count": 2},
)
async def graphql_subscribe(context: Context, arguments: Subscribe) -> Events:
    """Runs a subscription over a WebSocket until count events have come or wait_ms have passed."""
    step = arguments.subscription_step(context)
    if isinstance(call := step.request, GraphqlCall) and call.as_body.operation_kind in ("query", "mutation"):
        raise UsageError("wrong_kind", "That is not a subscription.", "Send it with graphql_send.")
    return _events_in(await send_for_tool(context, arguments.options(context), step))


def _events_in(exchange: Exchange) -> Events:
    """A server that refuses the handshake may answer with any text."""
    try:
        body = dict(exact_json.loads(exchange.body))
    except (ValueError, TypeError):
        body = {"errors": [{"message": f"{exchange.status_line} {exchange.body}".strip()}]}
    is_own = body.keys() >= {"events", "count", "dropped"}
    return Events(
        **CallResult.fields_of(exchange),
        **({key: body[key] for key in ("count", "dropped")} if is_own else {}),
        status=exchange.status,
        events=[exact_json.dumps(event) for event in body["events"]] if is_own else [],
        errors=body["errors"] if isinstance(body.get("errors"), list) else None if is_own else [body],
    )


class SendFromTerminal(FromTerminal, Subscribe):
    wait: Milliseconds | None = None


@operation(Effect.SENDS | Effect.PERSON_ONLY, example=DEMO | {"query": "{ products { sku } }"})
async def graphql_from_terminal(context: Context, arguments: SendFromTerminal) -> Exchange:
    """Sends an operation of any kind. A subscription reports each event, and goes on until it is cancelled.

    One without checks is checked for errors, so that its exit code means something.
    """
    from sendoff.engine.protocols.realtime.attending import Attendance

    step = arguments.subscription_step(context)
    if not step.request.assertions:
        step = replace(step, request=step.request.replace(assertions=(Check(type="graphql-no-errors"),)))
    attendance = Attendance(context.session, context.listener, None, arguments.wait, arguments.count, False)
    async with aclosing(attendance):
        return (
            await send_call(context, arguments.over(arguments.options(context)), step, attendance.hear)
        ).exchange
