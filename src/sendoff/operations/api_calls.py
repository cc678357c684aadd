"""Calling a published endpoint: the operation that stands behind its tool."""

from typing import Annotated, Any, ClassVar

from pydantic import ConfigDict, Field, create_model

from sendoff.contracts.apis import Api
from sendoff.contracts.publishing.arguments import Argument
from sendoff.contracts.publishing.calls import Answer, send_concealed
from sendoff.contracts.publishing.offers import Offer
from sendoff.contracts.publishing.requests import step_for
from sendoff.engine.options import SendOptions
from sendoff.model.exact_json import Json
from sendoff.model.tool_names import folded
from sendoff.operations.api_tools import CallEndpoint
from sendoff.operations.arguments import Decoded
from sendoff.operations.definition import Context, Effect, Operation


class _WithArguments(CallEndpoint):
    """An argument's field has a number for its name, so that none is taken for one of pydantic's own."""

    model_config = ConfigDict(validate_by_name=False)
    documented_names: ClassVar[dict[str, str]] = {}

    @classmethod
    def listed_as(cls, given: str) -> str:
        """The document's own spelling works too."""
        alike = [name for name in cls.listed_names() if folded(name) == folded(given)]
        if given in alike:
            return given
        return alike[0] if len(alike) == 1 else cls.documented_names.get(given, given)

    @property
    def values(self) -> dict[str, Json]:
        fields = type(self).model_fields.items()
        return {
            field.alias: value
            for name, field in fields
            if field.alias and (value := getattr(self, name)) is not None
        }


def operation_for(api: Api, offer: Offer) -> Operation[Any, Answer]:
    async def call(context: Context, arguments: _WithArguments) -> Answer:
        options = SendOptions(
            context.workspace.environment(arguments.environment), arguments.allow_production
        )
        return await send_concealed(api, step_for(api, offer, arguments.values), context.caller, options)

    fields = {f"argument_{number}": _field(argument) for number, argument in enumerate(offer.arguments)}
    model = create_model("Arguments", __base__=_WithArguments, **fields)
    model.documented_names = {it.parameter.name: it.name for it in offer.arguments if it.parameter}
    call.__name__ = offer.name
    call.__annotations__["arguments"] = model
    return Operation(call, Effect.SENDS, example={}, usage=None, consent=None)


def _field(argument: Argument) -> Any:
    """The API is the judge of a value, since documents are often stricter or looser than it is."""
    kind = Annotated[Json, Decoded] if argument.schema["type"] in ("object", "array") else Json
    return kind, Field(... if argument.required else None, alias=argument.name)
