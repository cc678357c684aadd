"""What the tools that read and edit one test file share: its argument, and the account of a change."""

from collections.abc import Callable, Sequence

from pydantic import Field

from sendoff.flows.editing import Written, edit_flow
from sendoff.flows.linting import Finding
from sendoff.flows.picture import Edge, edges_of
from sendoff.model.base import Model
from sendoff.model.flows.files import Flow
from sendoff.model.refs import Ref
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context
from sendoff.operations.flow_arguments import FILE_OR_PATH, FlowPath
from sendoff.operations.request_views import PLACEHOLDER_HINT, PlaceholderNote
from sendoff.safety.placeholders import Placeholder
from sendoff.workspace.flow_reading import FlowFile


class NamesFile(Arguments):
    file: FlowPath = Field(validation_alias=FILE_OR_PATH)

    def find(self, context: Context) -> FlowFile:
        return context.workspace.tests.find(self.file)

    def edit(self, context: Context, change: Callable[[Flow], Flow]) -> "FlowEdited":
        return FlowEdited.of(edit_flow(context.session, self.find(context).location, change))


class FileWritten(Model):
    path: str
    problems: list[Finding]
    placeholders: list[PlaceholderNote]
    hint: str | None
    ref: Ref


def account_of(written: Written, taken_earlier: Sequence[Placeholder] = ()) -> FileWritten:
    placeholders = PlaceholderNote.all_of([*taken_earlier, *written.placeholders])
    return FileWritten(
        path=written.file.location,
        problems=written.problems,
        placeholders=placeholders,
        hint=PLACEHOLDER_HINT if placeholders else None,
        ref=Ref(kind="test", path=written.file.location),
    )


class FlowEdited(FileWritten):
    changed: bool
    steps: list[str]
    """The ids of all its steps, as they are in the file."""

    edges: list[Edge]

    @classmethod
    def of(cls, written: Written) -> "FlowEdited":
        graph, changed = written.file.graph, written.file.content != written.before.content
        return cls(
            **dict(account_of(written)), changed=changed, steps=list(graph.nodes), edges=edges_of(graph)
        )
