"""From a request of one protocol to one of another."""

from sendoff.model import exact_json
from sendoff.model.bodies import GraphqlBody
from sendoff.model.calls.base import Call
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
    if isinstance(other, GraphqlCall) and isinstance(body := request.body, GraphqlBody):
        return other.replace(
            query=body.query, query_variables=body.variables or None, operation_name=body.operation_name
        )
    return other


def as_plain_http(request: Request) -> Request | None:
    """For formats that know nothing else. Of the other protocols, only GraphQL has such a form."""
    if not isinstance(request, Call):
        return request
    if not isinstance(request, GraphqlCall):
        return None
    given = request.query_variables
    variables = (
        given
        if isinstance(given, str)
        else ""
        if given is None
        else exact_json.indent(exact_json.dumps(given))
    )
    body = GraphqlBody(
        type="graphql", query=request.query, variables=variables, operation_name=request.operation_name
    )
    return in_place_of(request, Request(method="POST", url="", body=body))
