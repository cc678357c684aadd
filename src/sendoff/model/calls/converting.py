"""From a request of one protocol to one of another."""

from sendoff.model.bodies import GraphqlBody
from sendoff.model.calls.base import Call
from sendoff.model.calls.connection import MODES, Connection, message_misfit
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.documents import WHAT_IS_SENT, Request

_OF_ONE_PROTOCOL = ("method", "body", "json_body")


def with_what_is_sent(request: Request, source: Request) -> Request:
    """`source`, under the name of `request` and with its checks, scripts and settings."""
    kept = (key for key in Request.model_fields if key not in WHAT_IS_SENT)
    return source.replace(**{key: getattr(request, key) for key in kept})


def in_place_of(request: Request, other: Request) -> Request:
    """`other`, with all that it can take from `request`: the address, headers, auth, checks and so on."""
    unused = other.unused if isinstance(other, Call) else ()
    had_none = request.unused if isinstance(request, Call) else ()
    shared = (key for key in Request.model_fields if key not in (*_OF_ONE_PROTOCOL, *unused, *had_none))
    other = other.replace(**{key: getattr(request, key) for key in shared})
    if (
        isinstance(request, Connection)
        and isinstance(other, Connection)
        and not other.own_keys().keys() - {"mode"}
    ):
        return _with_what_fits(request, other)
    if isinstance(other, GraphqlCall) and isinstance(body := request.body, GraphqlBody):
        return other.replace(
            query=body.query, query_variables=body.variables or None, operation_name=body.operation_name
        )
    return other


def _with_what_fits(source: Connection, blank: Connection) -> Connection:
    mode = blank.mode_at(blank.url)
    kept = {key: getattr(source, key) for key in (*MODES[mode].keys, "wait", "count")}
    for key in kept.keys() & {"messages", "saved_messages"}:
        kept[key] = tuple(message for message in kept[key] if not message_misfit(message, mode))
    return blank.replace(**kept)


def as_plain_http(request: Request) -> Request | None:
    """For formats that know nothing else. Only GraphQL's queries and mutations have such a form."""
    if not isinstance(request, Call):
        return request
    if not isinstance(request, GraphqlCall) or request.as_body.operation_kind == "subscription":
        return None
    return in_place_of(request, Request(method="POST", url="", body=request.as_body))
