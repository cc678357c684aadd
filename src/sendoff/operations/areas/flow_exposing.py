"""Making a flow or a suite a tool of its own."""

from typing import Annotated

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.flows.exposures import flaws_of_exposure, suggested_exposure
from sendoff.model.flows.files import Exposure, Flow, FlowInput, Suite
from sendoff.model.refs import Ref
from sendoff.operations.arguments import AnyText, Confirmable, Decoded
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.deployments import ExposedFlow, NamesFlow, document_of, refuse, tool_of
from sendoff.workspace.flow_marks import marked_files
from sendoff.workspace.flow_reading import FlowFile, exposures_in


class ExposeFlow(NamesFlow, Confirmable):
    tool: AnyText = Field(default="", description="The tool's name. By default as it is, or from the file's.")
    description: AnyText | None = Field(default=None, description="What an agent is told that it does.")
    inputs: Annotated[list[FlowInput] | None, Decoded] = Field(
        default=None,
        description="The variables that become its arguments. One without a default is required.",
    )
    remove: bool = Field(default=False, description="Stop exposing it.")


class Exposed(Model):
    file: str
    mcp: ExposedFlow | None
    ref: Ref


def _tool_lost(context: Context, arguments: ExposeFlow) -> str | None:
    file = context.workspace.tests.find(arguments.file)
    exposure = document_of(file).expose
    return (
        f'remove the tool "{exposure.tool}" from {file.location}' if exposure and arguments.remove else None
    )


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Expose a flow as a tool",
        when="a flow or a suite should be callable as one MCP tool, or should no longer be.",
        when_not="to run it once; use run_tests.",
        keywords="publish offer custom own mcp deploy unexpose stop exposing",
    ),
    example={
        "file": "order-round-trip.yaml",
        "tool": "place_order",
        "inputs": [{"name": "sku", "default": "B-2"}],
    },
    consent=_tool_lost,
)
async def flow_expose(context: Context, arguments: ExposeFlow) -> Exposed:
    """Writes or removes a file's expose block, which makes it a tool of this server at once. What is left
    out stays as it is.
    """
    tests = context.workspace.tests
    file = tests.find(arguments.file)
    exposure = None if arguments.remove else _exposure(context, file, arguments)
    if isinstance(file.document, Suite):
        file = tests.edit(file.location, Suite, lambda suite: suite.replace(expose=exposure))
    else:
        file = tests.edit(file.location, Flow, lambda flow: flow.replace(expose=exposure))
    return Exposed(
        file=tests.short(file.location), mcp=tool_of(context, file), ref=Ref(kind="test", path=file.location)
    )


def _exposure(context: Context, file: FlowFile, arguments: ExposeFlow) -> Exposure:
    document, redactor = document_of(file), context.session.redactor
    before = document.expose or Exposure(tool=suggested_exposure(file.name, document).tool)
    exposure = Exposure(
        tool=arguments.tool.strip() or before.tool,
        description=before.description if arguments.description is None else arguments.description,
        inputs=before.inputs if arguments.inputs is None else tuple(arguments.inputs),
    )
    for given in set(exposure.inputs) - set(before.inputs):
        if given.default and redactor.header(given.name, given.default) != given.default:
            message = f'The default of "{given.name}" looks like a credential, and would be in the file.'
            raise UsageError("secret_in_file", message, "Leave the input out, and let the flow use a secret.")

    others = exposures_in(marked_files(context.workspace, "expose"))
    refuse(flaws_of_exposure(exposure, file.location, others))
    return exposure
