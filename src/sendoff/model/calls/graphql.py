"""A GraphQL operation."""

from typing import ClassVar, Literal

from pydantic import Field

from sendoff.model.base import Data, Text
from sendoff.model.calls.base import Call, CallKeys


class GraphqlKeys(CallKeys):
    kind: ClassVar[str] = "graphql"
    noun = "a GraphQL operation"
    marks: ClassVar[tuple[str, ...]] = ("endpoint",)
    json_texts = ("query_variables",)

    url: Text = Field(default="", alias="endpoint")
    query: Text = ""
    query_variables: Data = Field(default=None, alias="variables")
    operation_name: Text = ""


class GraphqlCall(GraphqlKeys, Call):
    type: Literal["graphql"] = "graphql"

    @property
    def label(self) -> str:
        return "GQL"
