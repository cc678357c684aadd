"""Collections and folders."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from pydantic import Field

from sendoff.engine.secret_management import refuse_credentials
from sendoff.model.base import Model
from sendoff.model.calls import CALL_LABELS
from sendoff.model.documents import Folder
from sendoff.model.entries import entries_of
from sendoff.model.errors import Problem, UsageError
from sendoff.model.refs import Ref
from sendoff.model.tree import split_path
from sendoff.operations.arguments import AnyText, Arguments, CollectionName, Name, Paged, Variables
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.workspace.index import Summary
from sendoff.workspace.outline import Node

_REMEMBERED_REQUESTS = 20_000


class CollectionSummary(Model):
    id: str
    name: str
    requests: int
    calls: dict[str, int] | None
    """How many of its requests are of each other protocol, such as GRPC or WS."""

    folders: int
    examples: int
    problems: list[Problem] | None
    ref: Ref


def _summarise(collection: Node) -> CollectionSummary:
    contents = collection.contents
    return CollectionSummary(
        id=collection.id,
        name=collection.name,
        requests=len(contents.requests),
        calls=Counter(it.summary.method for it in contents.requests if it.summary.method in CALL_LABELS)
        or None,
        folders=len(contents.nodes) - len(contents.requests),
        examples=contents.examples,
        problems=collection.problems() or None,
        ref=collection.ref,
    )


@operation(
    Effect.READS,
    usage=Usage(
        title="List collections",
        when="to learn which APIs the workspace covers.",
        when_not="to see the requests themselves; use list_requests.",
        keywords="apis browse show all",
        minimal=True,
    ),
    example={},
)
async def list_collections(context: Context, arguments: Paged) -> Page[CollectionSummary]:
    """Lists the collections, with how many requests, folders and saved examples each has."""
    return Page(items=[_summarise(node) for node in context.workspace.collections.outline()])


class CreateCollection(Arguments):
    name: Name = Field(description="A name that no other collection has.")
    variables: Variables = Field(default={}, description="Plain values by name. No credentials.")
    description: AnyText = Field(default="", description="Its documentation, in Markdown.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Create a collection",
        when="to start on an API that has no collection yet.",
        when_not="when you have a Postman file; use import_definition.",
        keywords="new add make",
    ),
    example={"name": "Billing", "variables": {"version": "v2"}},
)
async def create_collection(context: Context, arguments: CreateCollection) -> CollectionSummary:
    """Creates an empty collection."""
    refuse_credentials(context.session, arguments.variables)
    collection = Folder(
        name=arguments.name, docs=arguments.description, variables=entries_of(arguments.variables)
    )
    return _summarise(context.workspace.collections.create(collection))


class CreateFolder(Arguments):
    collection: CollectionName
    folder: Name = Field(description='A name, or a path such as "Orders / Refunds".')


class FolderSummary(Model):
    id: str
    name: str
    path: str
    ref: Ref


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Create a folder",
        when="to lay out a collection before filling it.",
        when_not="just to save a request; save_request makes its folder.",
        keywords="new add make group directory organise",
    ),
    example={"collection": "Shop", "folder": "Orders / Refunds"},
)
async def create_folder(context: Context, arguments: CreateFolder) -> FolderSummary:
    """Creates a folder in a collection, with any missing ones above it. An existing folder is left alone."""
    if not split_path(arguments.folder):
        raise UsageError("invalid_arguments", "The folder has no name.", 'Give one, such as "Orders".')
    collections = context.workspace.collections
    node = collections.ensure_folder(collections.find(arguments.collection), arguments.folder)
    return FolderSummary(id=node.id, name=node.name, path=node.path, ref=node.ref)


@dataclass(frozen=True, slots=True)
class TreeItem:
    """The window holds thousands, and a model would take ten times the memory."""

    ref: Ref
    name: str
    method: str
    url: str
    problem: Problem | None
    children: list["TreeItem"]


class Tree(Model):
    collections: list[TreeItem]


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def get_tree(context: Context, arguments: Arguments) -> Tree:
    """Gives every collection, folder and request, nested and in order."""
    collections = context.workspace.collections.outline()
    return Tree(collections=[_tree_item(node, node.id) for node in collections])


def _tree_item(node: Node, collection_id: str) -> TreeItem:
    if node.kind == "request":
        return _request_item(collection_id, node.id, node.name, node.summary)
    children = [_tree_item(child, collection_id) for child in node.children]
    return TreeItem(
        ref=node.ref, name=node.name, method="", url="", problem=node.summary.problem, children=children
    )


@lru_cache(maxsize=_REMEMBERED_REQUESTS)
def _request_item(collection_id: str, request_id: str, name: str, summary: Summary) -> TreeItem:
    """An unchanged request is the same object each time, which costs nothing to build or to compare."""
    return TreeItem(
        ref=Ref(kind="request", collection_id=collection_id, request_id=request_id),
        name=name,
        method=summary.method,
        url=summary.url,
        problem=summary.problem,
        children=[],
    )
