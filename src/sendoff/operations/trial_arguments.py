"""The arguments that fuzzing and the access matrix share."""

from typing import Annotated

from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.model.exact_json import Json
from sendoff.model.settings import HttpSettings
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.arguments import AllowProduction, Decoded, EnvironmentName, Sized, Variables
from sendoff.operations.definition import Context
from sendoff.operations.flow_arguments import Names

Values = Annotated[dict[str, Json], Decoded]


class TriesEndpoints(Sized, NamesApi):
    endpoints: Names = Field(
        default=(),
        description='Each an operationId, "GET /orders", "* /admin/*" or "tag:Orders". By default all.',
    )
    exclude: Names = Field(default=(), description="Endpoints to leave out, named in the same way.")
    params: Values = Field(default={}, description="Real values, such as ids, for parameters of those names.")
    environment: EnvironmentName = None
    variables: Variables = Field(default={}, description="Values for this run only.")
    allow_production: AllowProduction = False

    def options(self, context: Context, sender: str = "", timeout_ms: int | None = None) -> SendOptions:
        return SendOptions(
            context.workspace.environment(self.environment),
            self.allow_production,
            self.variables,
            settings=HttpSettings(timeout=timeout_ms),
            sender=sender,
        )
