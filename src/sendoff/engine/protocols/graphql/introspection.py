"""The schema that a GraphQL operation is written against: from its server, or from a file."""

from dataclasses import replace

from graphql import GraphQLSchema, get_introspection_query

from sendoff.engine.options import SendOptions
from sendoff.engine.protocols.questions import answer_to
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.errors import LimitError, NetworkError, SendoffError, UsageError
from sendoff.model.exact_json import Json, text_of
from sendoff.model.graphql.results import introspection_in
from sendoff.model.graphql.schemas import from_introspection, from_sdl
from sendoff.model.tree import Step
from sendoff.workspace import disk
from sendoff.workspace.files import decoded, read_json

_LONGEST_REASON = 200


async def schema_of(session: Session, caller: Caller, options: SendOptions, step: Step) -> GraphQLSchema:
    """The server is asked as the operation would be sent, with its auth and headers, but not checked."""
    if step.problem:
        raise UsageError.of(step.problem)
    call = step.request
    assert isinstance(call, GraphqlCall)
    try:
        if call.schema_file:
            return _from_file(session, call.schema_file)
        return from_introspection(await _ask(session, caller, options, step), "The server's schema")
    except RecursionError:
        raise LimitError("The nesting in the schema", "nesting", session.limits.nesting) from None


def _from_file(session: Session, name: str) -> GraphQLSchema:
    content = disk.read_bytes(session.confine(name), session.limits)
    if name.lower().endswith(".json"):
        return from_introspection(introspection_in(read_json(content, name, session.limits)) or {}, name)
    return from_sdl(decoded(content, name), name)


async def _ask(session: Session, caller: Caller, options: SendOptions, step: Step) -> Json:
    question = step.request.replace(query=get_introspection_query(), query_variables=None, operation_name="")
    answer = await answer_to(session, caller, options, replace(step, request=question), "the schema")
    if result := introspection_in(answer.json):
        return result
    raise _refusal(answer.status, answer.json)


def _refusal(status: int, body: Json) -> SendoffError:
    errors = body.get("errors") if isinstance(body, dict) else None
    first = errors[0] if isinstance(errors, list) and errors else None
    said = f": {text_of(first.get('message'))[:_LONGEST_REASON]}" if isinstance(first, dict) else "."
    hint = "Check the endpoint and the auth. If introspection is off, name an SDL file under schema."
    return NetworkError("no_schema", f"The server answered {status}, and gave no schema{said}", hint)
