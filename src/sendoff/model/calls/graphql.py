"""A GraphQL operation."""

from typing import ClassVar, Literal

from pydantic import Field

from sendoff.model import exact_json
from sendoff.model.base import Data, Text
from sendoff.model.bodies import GraphqlBody
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.documents import DataEffect
from sendoff.model.settings import Milliseconds

Subprotocol = Literal["graphql-transport-ws", "graphql-ws"]


class GraphqlKeys(CallKeys):
    kind: ClassVar[str] = "graphql"
    noun = "a GraphQL operation"
    marks: ClassVar[tuple[str, ...]] = ("endpoint",)
    json_texts = ("query_variables", "connection_params")

    url: Text = Field(default="", alias="endpoint")
    query: Text = ""
    query_variables: Data = Field(default=None, alias="variables")
    operation_name: Text = ""
    schema_file: Text = Field(default="", alias="schema")
    """SDL or a saved introspection in the workspace, for a server that will not describe itself."""

    subscription_endpoint: Text = ""
    """If its WebSocket is at another address."""

    subprotocol: Subprotocol | None = None
    """By default both are offered."""

    connection_params: Data = None
    wait: Milliseconds = 5000
    """How long a subscription is listened to, where nobody is there to end it."""

    count: int | None = Field(default=None, ge=1)
    """A subscription ends once this many events have come."""


class GraphqlCall(GraphqlKeys, Call):
    unsent = ("schema_file", "subscription_endpoint")  # the latter takes the place of the address

    type: Literal["graphql"] = "graphql"

    @property
    def label(self) -> str:
        return "GQL"

    @property
    def as_body(self) -> GraphqlBody:
        given = self.query_variables
        text = given if isinstance(given, str) else exact_json.indent(exact_json.dumps(given))
        variables = "" if given is None else text
        return GraphqlBody(
            type="graphql", query=self.query, variables=variables, operation_name=self.operation_name
        )

    @property
    def url_in_use(self) -> str:
        is_elsewhere = self.subscription_endpoint and self.as_body.operation_kind == "subscription"
        return self.subscription_endpoint if is_elsewhere else self.url

    @property
    def effect(self) -> DataEffect:
        return self.as_body.effect
