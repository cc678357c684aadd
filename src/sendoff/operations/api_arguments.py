"""The arguments through which tools name an API and its endpoints."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from sendoff.model.refs import Ref
from sendoff.operations.arguments import AnyText, Arguments, Name
from sendoff.operations.definition import Context

if TYPE_CHECKING:
    from sendoff.contracts.apis import Api

EndpointName = Annotated[Name, Field(description='Its operationId, or such as "GET /orders/{id}".')]

_OTHER_NAMES = {"provider": "spec", "api": "spec", "operation_id": "endpoint", "operation": "endpoint"}


class NamesApi(Arguments):
    spec: AnyText = Field(
        default="",
        description="A provider's name, or a path such as specs/api.yaml. Leave out if there is only one.",
    )

    @classmethod
    def at(cls, ref: Ref) -> "NamesApi":
        return NamesApi(spec=ref.collection_id or ref.path or "")

    @classmethod
    def listed_as(cls, given: str) -> str:
        name = super().listed_as(given)
        return name if name in cls.model_fields else _OTHER_NAMES.get(name, name)

    def api(self, context: Context) -> "Api":
        from sendoff.contracts.apis import find_api  # the app starts without it

        return find_api(context.session, self.spec)


class NamesEndpoint(NamesApi):
    endpoint: EndpointName
