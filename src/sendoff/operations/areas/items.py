"""Any item, by its ref: whether it exists, the link to it, and what there is to know about it."""

from pydantic import Field, ValidationError

from sendoff.model import links
from sendoff.model.base import Model
from sendoff.model.documents import Folder, Request
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.results import HistoryEntry
from sendoff.model.templates import names_in
from sendoff.operations.arguments import AnyText, Arguments
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.item_refs import ItemRef, read_ref
from sendoff.workspace import items
from sendoff.workspace.items import Found
from sendoff.workspace.outline import Node

_RECENT_SENDS = 10


class NamesItem(Arguments):
    ref: ItemRef | None = Field(default=None, description="A ref from any result.")
    name: AnyText = Field(
        default="", description='Instead of ref: a link, an id, a name, "Shop / Health" or "folder:Orders".'
    )

    @property
    def wanted(self) -> Ref | str:
        """A client that holds arguments to their schema can pass text only as `name`."""
        try:
            return self.ref or read_ref(self.name)
        except ValidationError:
            return self.name  # a name may look like JSON

    def find(self, context: Context) -> Found:
        if bool(self.ref) == bool(self.name):
            raise UsageError("invalid_arguments", "Pass either ref or name.", "Results carry refs.")
        if isinstance(wanted := self.wanted, Ref):
            return items.at(context.workspace, wanted)
        return items.called(context.workspace, wanted)


class Resolution(Model):
    exists: bool
    ref: Ref
    name: str | None = None
    path: str | None = None
    link: str | None = None
    reason: str | None = None
    next: Ref | None = None
    """The nearest thing that is still there, when the item is not."""


def _link(context: Context, ref: Ref) -> str:
    return links.link_to(ref, context.workspace.manifest().id)


@operation(
    Effect.READS,
    usage=Usage(
        title="Look up a ref",
        when="to give the user a link that opens an item in the app, or to see if a ref still holds.",
        when_not="to read a request; use get_request.",
        keywords="link url open app show exists deep reference",
    ),
    example={"name": "Shop / Health"},
)
async def resolve_ref(context: Context, arguments: NamesItem) -> Resolution:
    """Says whether an item exists, and gives its name and the sendoff://open link to it."""
    try:
        found = arguments.find(context)
    except UsageError as error:
        if error.problem.code != "not_found" or not isinstance(ref := arguments.wanted, Ref):
            raise
        nearest = items.nearest_to(context.workspace, ref)
        return Resolution(exists=False, ref=ref, reason=str(error), next=nearest.ref if nearest else None)
    link = _link(context, found.ref)
    return Resolution(exists=True, ref=found.ref, name=found.name, path=found.path, link=link)


class ItemInfo(Model):
    ref: Ref
    name: str
    path: str
    link: str
    file: str | None
    requests: int | None = None
    """How many a collection or a folder holds."""

    steps: int | None = None
    latest_run: Ref | None = None
    """Of a test file."""

    variables: list[str] = []
    """Those that it uses, in what it inherits too."""

    recent_sends: list[HistoryEntry] = []
    """Newest first. One that was part of a run has its `runId`."""


@operation(
    Effect.READS,
    usage=Usage(
        title="Describe an item",
        when="you need an item's file, the {{variables}} it depends on, or how its last sends went.",
        when_not="for a request's headers and body; use get_request.",
        keywords="info context file location where stored uses depends recent disk path yaml lives metadata",
    ),
    example={"name": "Shop / Health"},
)
async def item_info(context: Context, arguments: NamesItem) -> ItemInfo:
    """Gives an item's file and link, the variables that it uses, and its latest sends and runs."""
    workspace, found = context.workspace, arguments.find(context)
    info = ItemInfo(
        ref=found.ref, name=found.name, path=found.path, link=_link(context, found.ref), file=found.file
    )
    if found.ref.kind == "test":
        return _with_test_facts(context, info)
    if found.ref.kind == "api" or not found.ref.collection_id:
        return info

    node = workspace.collections.at(found.ref)
    info = info.replace(variables=_variables_used(context, node))
    if node.kind != "request":
        return info.replace(requests=len(node.requests()))
    return info.replace(recent_sends=workspace.history.of_request(node.id, limit=_RECENT_SENDS).entries)


def _with_test_facts(context: Context, info: ItemInfo) -> ItemInfo:
    from sendoff.flows.program import Programs  # the app starts without test files

    workspace, location = context.workspace, info.ref.path or ""
    if workspace.tests.folder_called(location):
        return info
    program = Programs(workspace).at(location)
    nodes = [node for key, node in program.graph.nodes.items() if info.ref.step in (None, key)]
    run_id = workspace.flow_runs.latest_run(location)
    return info.replace(
        steps=None if info.ref.step or not nodes else len(nodes),
        variables=sorted({name for node in nodes for name in program.uses(node)}),
        latest_run=workspace.runs.get(run_id).ref if run_id else None,
    )


def _variables_used(context: Context, node: Node) -> list[str]:
    collections = context.workspace.collections
    if node.kind == "request":
        step = collections.step(node)
        auth = step.auth_source.auth if step.auth_source else None
        inherited = [Folder(headers=folder.headers) for folder in step.ancestors]
        parts: list[Request | Folder] = [step.request.replace(auth=auth, description=""), *inherited]
    else:
        parts = [collections.folder(node).replace(docs="")]
    return list(dict.fromkeys(name for part in parts for name in names_in(part.model_dump_json())))
