"""What a flow has besides its steps: notes, frames and its output."""

from typing import Annotated, Literal

from pydantic import Field

from sendoff.flows.editing import edit_flow
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.flows import annotations
from sendoff.model.flows.files import Colour, Flow, Frame, Note
from sendoff.operations.arguments import AnyText, Decoded
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.flow_targets import FileWritten, NamesFile, account_of

_SAMPLE = "order-round-trip.yaml"


class Annotate(NamesFile):
    action: Literal["add_note", "update_note", "remove_note", "add_frame", "update_frame", "remove_frame"] = (
        Field(description="What to do.")
    )
    id: AnyText = Field(default="", description="The note or frame. A new one needs none.")
    text: AnyText | None = Field(default=None, description="A note's Markdown.")
    title: AnyText | None = Field(default=None, description="A frame's title.")
    steps: Names | None = Field(default=None, description="The steps inside a frame.")
    color: Colour | None = Field(default=None, description="By default yellow for a note, blue for a frame.")
    x: int | None = Field(default=None, description="A note's place on the canvas, from the left.")
    y: int | None = Field(default=None, description="A note's place, from the top.")
    width: int | None = Field(default=None, description="A note's width.")
    height: int | None = Field(default=None, description="A note's height.")

    def applied_to(self, flow: Flow) -> Flow:
        keys = self.model_dump(exclude={"file", "action", "id"}, exclude_none=True)
        if not self.id and not self.action.startswith("add"):
            raise UsageError("invalid_arguments", f"{self.action} needs an id.", "flow_graph lists them.")
        match self.action:
            case "add_note":
                return annotations.add_note(flow, id=self.id, **keys)
            case "update_note":
                return annotations.update_note(flow, self.id, **keys)
            case "remove_note":
                return annotations.remove_note(flow, self.id)
            case "add_frame":
                return annotations.add_frame(flow, keys.pop("steps", ()), id=self.id, **keys)
            case "update_frame":
                return annotations.update_frame(flow, self.id, **keys)
        return annotations.remove_frame(flow, self.id)


class Annotations(FileWritten):
    id: str
    notes: list[Note]
    frames: list[Frame]


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Annotate a flow",
        when="to explain a flow on its canvas, or to group steps there.",
        when_not="to run steps together; set parallel with flow_update_step.",
        keywords="sticky note frame comment label colour color group canvas document",
    ),
    example={"file": _SAMPLE, "action": "add_frame", "title": "The order", "steps": ["create", "read"]},
)
async def flow_annotate(context: Context, arguments: Annotate) -> Annotations:
    """Adds, changes or removes a sticky note or a coloured frame on a flow's canvas. A run ignores them."""
    written = edit_flow(context.session, arguments.find(context).location, arguments.applied_to)
    layout = written.file.flow.layout
    made = arguments.id or (layout.notes if arguments.action == "add_note" else layout.frames)[-1].id
    return Annotations(
        **dict(account_of(written)), id=made, notes=list(layout.notes), frames=list(layout.frames)
    )


class SetOutput(NamesFile):
    output: Annotated[dict[str, Json], Decoded] = Field(
        description="Names with templates. It replaces the present output; an empty one removes it."
    )


class OutputSet(FileWritten):
    output: list[str]
    """The names that it returns now."""


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Set a flow's output",
        when="a calling flow, a tool or a webhook needs values from this flow.",
        when_not="to take a value from a response; set extract with flow_update_step.",
        keywords="return result returns values sub-flow exposed",
    ),
    example={"file": _SAMPLE, "output": {"id": "{{orderId}}"}},
)
async def flow_set_output(context: Context, arguments: SetOutput) -> OutputSet:
    """Sets what a flow returns to the flow that runs it, and as a tool or a webhook."""
    location = arguments.find(context).location
    written = edit_flow(context.session, location, lambda it: annotations.set_output(it, arguments.output))
    return OutputSet(**dict(account_of(written)), output=list(written.file.flow.output))
