"""Saving and changing the requests of other protocols."""

from typing import Annotated

from pydantic import Field

from sendoff.engine.checks.examiner import verify_check
from sendoff.engine.secret_management import names_in_use
from sendoff.model.calls import CALL_TYPES, advice_on_type, call_type_of
from sendoff.model.calls.base import Call
from sendoff.model.documents import Request
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.operations.areas.requests import (
    NewPlace,
    SavedRequest,
    add_request,
    change_request,
    credentials_erased,
    summary_of_saved,
)
from sendoff.operations.arguments import AnyText, Confirmable, Decoded
from sendoff.operations.calling import call_from
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.safety.placeholders import Placeholders

_PLACING = ("id", "order")


class SaveCall(Confirmable, NewPlace):
    request: AnyText = Field(default="", description="A saved one to change, in place of adding one.")
    keys: Annotated[dict[str, Json], Decoded] = Field(
        description=(
            "As in a file or a test step. type graphql: endpoint, query, variables. grpc: target, method, "
            "message, metadata, protos. websocket: url, mode (also socketio, mqtt, kafka, sse), send, "
            "subscribe, wait. mcp: server, then tool and arguments, or resource, or prompt. llm: model, "
            "system, prompt, responseFormat. Any: assertions, extract; all but llm: headers, auth. In a "
            "change, null removes a key."
        )
    )

    def laid_over(self, stored: Request | None) -> Call:
        if stored is not None and not isinstance(stored, Call):
            message = f'"{stored.name}" is an HTTP request.'
            raise UsageError("wrong_kind", message, "Change it with update_request.")
        kind = type(stored) if stored else call_type_of(self.keys)
        if kind is None:
            hint = f"Give one of the types {', '.join(CALL_TYPES)}. For HTTP, use save_request."
            raise UsageError(
                "invalid_arguments",
                "The keys name no protocol.",
                advice_on_type(self.keys.get("type")) or hint,
            )

        given = {key: value for key, value in self.keys.items() if key not in _PLACING}
        given |= {key: text for key in ("name", "description") if (text := getattr(self, key))}
        kept = {key: it for key, it in (stored.as_written() if stored else {}).items() if key not in given}
        call = call_from(kind, kept, given)
        for check in call.assertions:
            verify_check(check)
        return call


def _loss(context: Context, arguments: SaveCall) -> str | None:
    collections = context.workspace.collections
    if not arguments.request:
        return None
    stored = collections.request(collections.find_request(arguments.collection, arguments.request))
    return credentials_erased(context, stored, arguments.laid_over(stored))


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_loss,
    usage=Usage(
        title="Save a call of another protocol",
        when="a GraphQL operation, a gRPC call, a connection, an MCP call or a prompt should be kept.",
        when_not="for plain HTTP; use save_request or update_request.",
        keywords="add create store edit graphql grpc websocket socketio mqtt kafka sse mcp connection llm",
    ),
    example={
        "collection": "Shop",
        "name": "Prices",
        "keys": {"type": "websocket", "url": "ws://localhost:8080/prices", "wait": "2s"},
    },
)
async def save_call(context: Context, arguments: SaveCall) -> SavedRequest:
    """Adds a call to a collection, or changes one. send_request and run_collection then send it.

    Credentials typed into it become {{variables}} and are not written.
    """
    placeholders = Placeholders(context.session.redactor.names, names_in_use(context.session))
    if not arguments.request:
        node = add_request(context, arguments, placeholders.request(arguments.laid_over(None)))
        return summary_of_saved(context, node.ref, placeholders)

    def change(stored: Request) -> Request:
        typed_before = Placeholders(context.session.redactor.names)
        typed_before.request(stored)
        placeholders.spare(typed_before.found)
        return placeholders.request(arguments.laid_over(stored))

    node = context.workspace.collections.find_request(arguments.collection, arguments.request)
    return summary_of_saved(context, change_request(context, node, change), placeholders)
