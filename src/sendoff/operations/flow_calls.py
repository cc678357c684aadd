"""Calling an exposed flow: the operation that stands behind its tool."""

from typing import Any

from pydantic import ConfigDict, Field, create_model

from sendoff.engine.options import SendOptions
from sendoff.engine.running import wait_for_run
from sendoff.flows.answers import ToolAnswer
from sendoff.flows.starting import Launch, prepare
from sendoff.model.flows.files import Exposure
from sendoff.model.setups import FlowSetup
from sendoff.model.tool_names import folded
from sendoff.operations.arguments import AnyText
from sendoff.operations.definition import Context, Effect, Operation
from sendoff.operations.flow_tools import CallFlow


class _WithInputs(CallFlow):
    """An input's field has a number for its name and the input's own for its alias, which may be any text."""

    model_config = ConfigDict(validate_by_name=False)

    @classmethod
    def listed_as(cls, given: str) -> str:
        alike = [name for name in cls.listed_names() if folded(name) == folded(given)]
        return alike[0] if len(alike) == 1 else given

    @property
    def inputs(self) -> dict[str, str]:
        fields = type(self).model_fields.items()
        return {field.alias: getattr(self, name) for name, field in fields if field.alias}


def operation_for(location: str, exposure: Exposure) -> Operation[Any, ToolAnswer]:
    async def call(context: Context, arguments: _WithInputs) -> ToolAnswer:
        launch = Launch(
            FlowSetup(paths=(location,), environment=arguments.environment),
            inputs=arguments.inputs,
            options=SendOptions(allow_production=arguments.allow_production),
        )
        runner = await prepare(context.session, context.caller, launch)
        run = await wait_for_run(runner, context.caller, context.listener)
        file = context.workspace.tests.short(location)
        return ToolAnswer.of(run, runner, context.session.redactor, tool=exposure.tool, file=file)

    fields: dict[str, Any] = {
        f"input_{number}": (AnyText, Field(... if given.default is None else given.default, alias=given.name))
        for number, given in enumerate(exposure.inputs)
    }
    call.__name__ = exposure.tool
    call.__annotations__["arguments"] = create_model("Inputs", __base__=_WithInputs, **fields)
    return Operation(call, Effect.SENDS, example={}, usage=None, consent=None)
