"""A test file's `expose` block as a tool: what an agent is told of it, and whether it can be offered."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

from sendoff.model.errors import BrokenFileError, Problem
from sendoff.model.exact_json import Json
from sendoff.model.flows.exposures import flaws_of_exposure
from sendoff.model.flows.files import Exposure, FlowInput, Suite
from sendoff.model.tool_names import LONGEST_DESCRIPTION
from sendoff.model.wording import shortened
from sendoff.operations.arguments import AllowProduction, EnvironmentName, Sized
from sendoff.operations.catalogue import Tool
from sendoff.operations.definition import Operation
from sendoff.operations.publishing import Publication
from sendoff.operations.schemas import input_schema
from sendoff.safety.redaction import Redactor
from sendoff.workspace.flow_reading import FlowFile, exposures_in

_LONGEST_TITLE = 100


class CallFlow(Sized):
    """What every flow's tool takes besides its inputs."""

    environment: EnvironmentName = None
    allow_production: AllowProduction = False


def publications_of(files: list[FlowFile], redactor: Redactor) -> list[Publication]:
    exposures, common = exposures_in(files), input_schema(CallFlow)["properties"]
    return [
        Publication(
            _tool(file, exposures[file.location], common, redactor),
            file.location,
            partial(_operation, file.location, exposures[file.location]),
            _problem_of(file, exposures),
        )
        for file in files
        if file.location in exposures
    ]


def _operation(location: str, exposure: Exposure) -> Operation[Any, Any]:
    from sendoff.operations.flow_calls import operation_for

    return operation_for(location, exposure)


def _problem_of(file: FlowFile, exposures: Mapping[str, Exposure]) -> Problem | None:
    for flaw in flaws_of_exposure(exposures[file.location], file.location, exposures):
        return BrokenFileError(file.location, file.line_of(flaw.location), flaw.message, flaw.hint).problem
    return file.problem


def _tool(file: FlowFile, exposure: Exposure, common: dict[str, Json], redactor: Redactor) -> Tool:
    document, title = file.document, shortened(redactor.text(file.name), _LONGEST_TITLE)
    kind = "suite" if isinstance(document, Suite) else "flow"
    own = exposure.description or (document.description if document else "") or f"{title}."
    note = f'\nIt runs the workspace\'s {kind} "{title}", and returns a verdict, its steps and its output.'
    summary = shortened(redactor.text(own.strip()), LONGEST_DESCRIPTION - len(note))

    if isinstance(document, Suite) and document.environment:
        usual = f'Its name or id. Leave out for the suite\'s own, "{document.environment}".'
        common = common | {"environment": common["environment"] | {"description": usual}}
    return Tool(
        name=exposure.tool,
        module=__name__,
        title=title,
        summary=summary,
        when="",
        description=summary + note,
        keywords=" ".join(given.name for given in exposure.inputs),
        input_schema=_schema(exposure.inputs, common, redactor),
        output_schema=None,
        is_minimal=False,
        is_read_only=False,
        is_destructive=True,
        reaches_out=True,
    )


def _schema(inputs: Collection[FlowInput], common: dict[str, Json], redactor: Redactor) -> dict[str, Json]:
    properties = dict(_properties(inputs, redactor)) | common
    required = [given.name for given in inputs if given.default is None]
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _properties(inputs: Iterable[FlowInput], redactor: Redactor) -> Iterable[tuple[str, Json]]:
    for given in inputs:
        description = given.description or f"The flow's variable {given.name}."
        schema = {"type": "string", "description": shortened(redactor.text(description), LONGEST_DESCRIPTION)}
        # A masked default is left out, since a client would send the mask back as the value.
        if given.default is not None and redactor.field(given.name, given.default) == given.default:
            schema["default"] = given.default
        yield given.name, schema
