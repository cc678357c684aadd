"""The designer's edits of a flow's steps and links, as tools."""

from typing import Annotated

from pydantic import Field

from sendoff.flows.adopting import names_taken_by, steps_with_extracts
from sendoff.flows.editing import edit_flow, typed_credentials
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.flows import edits
from sendoff.model.flows.files import Flow
from sendoff.model.flows.graph import Graph
from sendoff.model.flows.steps import FlowStep
from sendoff.model.wording import naming
from sendoff.operations.arguments import AnyText, Confirmable, Decoded, Name
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.flow_targets import FlowEdited, NamesFile
from sendoff.workspace.outline import Node, find_below

_SAMPLE = "order-round-trip.yaml"

Keys = Annotated[dict[str, Json], Decoded]


class AddStep(NamesFile):
    step: Keys | None = Field(default=None, description="One step, with the keys that a test file has.")
    steps: Annotated[list[dict[str, Json]], Decoded] = Field(default=[], description="Several steps.")
    collection: AnyText = Field(default="", description="The collection of items. Alone, all its requests.")
    items: Names = Field(default=(), description="Saved requests or folders, by name, id or path.")
    after: AnyText = Field(default="", description="The step to wait for. By default the last one.")
    chain: bool = Field(default=True, description="Each waits for the one before it, and not for after.")
    create: bool = Field(default=False, description="Make the file if there is none.")

    def location(self, context: Context) -> str:
        tests = context.workspace.tests
        if self.create:
            return tests.location_for(self.file)
        try:
            return self.find(context).location
        except NotFoundError:
            known = map(tests.short, tests.locations())
            raise NotFoundError("test file", self.file, known, "create: true makes a new one.") from None

    def new_steps(self, context: Context, flow: Flow) -> list[FlowStep]:
        if (self.step is not None) + bool(self.steps) + bool(self.items or self.collection) != 1:
            hint = "step is one as a test file has it, steps a list of those, and items saved requests."
            raise UsageError("invalid_arguments", "Pass one of step, steps and items.", hint)
        if written := self.steps if self.step is None else [self.step]:
            return list(map(edits.read_step, written))
        return list(steps_with_extracts(context.workspace, self._requests(context), names_taken_by(flow)))

    def _requests(self, context: Context) -> list[Node]:
        collections = context.workspace.collections
        roots = [collections.find(self.collection)] if self.collection else collections.outline()
        items = [find_below(roots, name, "request", "folder") for name in self.items] or roots
        requests = [node for item in items for node in item.with_descendants() if node.kind == "request"]
        if not requests:
            raise UsageError("empty_run", "There is no request in that.", "list_requests shows them.")
        return requests


class AddedStep(FlowEdited):
    added: list[str]
    extracts: dict[str, list[str]]
    """By added step, each as `variable: source`."""


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Add steps to a flow",
        when="to build a flow a step at a time, or from saved requests.",
        when_not="to write a whole file at once; use write_test_file.",
        keywords="append insert block delay condition script log wait chain scenario build drag new",
    ),
    example={"file": _SAMPLE, "step": {"name": "Pause", "ms": 10}, "after": "create"},
)
async def flow_add_step(context: Context, arguments: AddStep) -> AddedStep:
    """Adds one step, several, or saved requests and folders with the extracts that their examples suggest.
    Types: http, wait, delay, condition, script, flow, log, set and assert. The file's comments stay, and
    typed credentials become {{variables}}.
    """

    def add(flow: Flow) -> Flow:
        steps = arguments.new_steps(context, flow)
        return edits.add_steps(flow, steps, arguments.after or None, chain=arguments.chain)

    written = edit_flow(context.session, arguments.location(context), add)
    added = list(written.file.graph.nodes.values())[len(written.before.flow.tests) :]
    return AddedStep(
        **dict(FlowEdited.of(written)),
        added=[node.key for node in added],
        extracts={
            node.key: [f"{name}: {source}" for name, source in node.step.extract.items()]
            for node in added
            if node.step.extract
        },
    )


class Link(NamesFile):
    source: Name = Field(alias="from", description="The step that goes first, by its id or name.")
    to: Name = Field(description="The step that waits for it.")


class Connect(Link):
    when: bool | None = Field(default=None, description="From a condition, the branch that it is on.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Connect two steps",
        when="a step must wait for another, or belongs on a condition's branch.",
        when_not="to replace all that it waits for; use flow_update_step with dependsOn.",
        keywords="link edge arrow dependsOn dependency after before branch wire order",
    ),
    example={"file": _SAMPLE, "from": "log-in", "to": "read"},
)
async def flow_connect(context: Context, arguments: Connect) -> FlowEdited:
    """Makes the step `to` wait for the step `from`. A link that would make a cycle is refused."""
    return arguments.edit(
        context, lambda it: edits.connect(it, arguments.source, arguments.to, arguments.when)
    )


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Disconnect two steps",
        when="a step need not wait for another.",
        when_not="to take the step out; use flow_remove_step.",
        keywords="unlink detach cut edge arrow dependsOn dependency independent",
    ),
    example={"file": _SAMPLE, "from": "create", "to": "read"},
)
async def flow_disconnect(context: Context, arguments: Link) -> FlowEdited:
    """The step `to` no longer waits for the step `from`. With no link left, it starts at once."""
    return arguments.edit(context, lambda it: edits.disconnect(it, arguments.source, arguments.to))


class NamesSteps(Confirmable, NamesFile):
    id: Names = Field(min_length=1, description="The steps' ids or names. One alone needs no list.")


class UpdateStep(NamesSteps):
    set: Keys = Field(min_length=1, description="Keys as a test file has them. null removes one.")

    def applied_to(self, flow: Flow) -> Flow:
        for position in [Graph(flow.tests).find(name).position for name in self.id]:
            flow = edits.update_step(flow, list(Graph(flow.tests).nodes)[position], self.set)
        return flow


def _credentials_lost(context: Context, arguments: UpdateStep) -> str | None:
    """read_test_file shows a typed credential as a variable, so sending its text back would erase it."""
    flow = arguments.find(context).flow
    kept = {it.value for it in typed_credentials(context.session, arguments.applied_to(flow))}
    lost = [it.found_in for it in typed_credentials(context.session, flow) if it.value not in kept]
    return f"erase a credential that is typed into {lost[0]}, and may be kept nowhere else" if lost else None


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_credentials_lost,
    usage=Usage(
        title="Change a step",
        when="a step's url, body, extract, assertions or the like is wrong, or it needs another name.",
        when_not="for a saved request; use update_request.",
        keywords="edit modify rename fix flow parallel group finally lane retries skip keys",
    ),
    example={"file": _SAMPLE, "id": ["read"], "set": {"retries": 2}},
)
async def flow_update_step(context: Context, arguments: UpdateStep) -> FlowEdited:
    """Sets keys of a step, each as a whole, and keeps the rest. After a new name or id every dependsOn
    follows. Several steps can be put in a parallel group or made finally at once.
    """
    return arguments.edit(context, arguments.applied_to)


def _steps_lost(context: Context, arguments: NamesSteps) -> str:
    file = arguments.find(context)
    graph = Graph(file.flow.tests)
    return f"remove {naming([graph.find(name).name for name in arguments.id])} from {file.location}"


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_steps_lost,
    usage=Usage(
        title="Remove steps",
        when="the user wants steps out of a flow.",
        when_not="to leave one out for a while; set skip with flow_update_step.",
        keywords="delete drop take out flow block",
    ),
    example={"file": _SAMPLE, "id": ["read"], "confirm": True},
)
async def flow_remove_step(context: Context, arguments: NamesSteps) -> FlowEdited:
    """Removes steps, with consent. Those that waited for them no longer do."""
    return arguments.edit(context, lambda flow: edits.remove_steps(flow, arguments.id))
