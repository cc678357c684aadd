"""Naming, moving and duplicating collections, folders, requests and test files."""

from collections.abc import Callable
from functools import partial

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.documents import Folder
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.operations.arguments import AnyText, Arguments, CollectionName, NewName
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.item_refs import ItemRef, ref_of
from sendoff.workspace import evaluation_files
from sendoff.workspace.flow_items import FlowPlace, place_at
from sendoff.workspace.mentions import lost_jump, scripts_that_jump_to
from sendoff.workspace.named_files import EvaluationFile
from sendoff.workspace.outline import Node, find_node
from sendoff.workspace.rearranging import Outcome, rearranging, refuse_taken_name

_FOR_THE_APP = Effect.WRITES | PERSON_UNMASKED
_SHOP = {"kind": "collection", "collectionId": "Shop"}
_HEALTH = {"kind": "request", "collectionId": "Shop", "requestId": "Health"}


class PlacedItem(Model):
    kind: str
    id: str
    name: str
    path: str
    file: str
    ref: Ref


class RefChange(Model):
    old: Ref
    new: Ref


class Rearranged(Model):
    items: list[PlacedItem]
    changed_refs: list[RefChange]
    notes: list[str] | None = None


def _placed(node: Node) -> PlacedItem:
    return PlacedItem(
        kind=node.kind, id=node.id, name=node.name, path=node.title, file=node.location, ref=node.ref
    )


def _rearranged(outcome: Outcome) -> Rearranged:
    refs = ((old.ref, new.ref) for old, new in outcome.counterparts)
    return Rearranged(
        items=list(map(_placed, outcome.items)),
        changed_refs=[RefChange(old=old, new=new) for old, new in refs if old != new],
    )


def rearrange_tests(context: Context, ref: Ref, change: Callable[[FlowPlace], str]) -> Rearranged:
    """`change` gives the location of what it has moved or made."""
    with context.workspace.store.lock():
        was = place_at(context.workspace, ref)
        now = place_at(context.workspace, Ref(kind="test", path=change(was)))
    places = {old: now.location + old.removeprefix(was.location) for old in (was.location, *was.inside)}
    item = PlacedItem(
        kind="test", id=now.location, name=now.name, path=now.name, file=now.location, ref=now.ref
    )
    changes = (
        RefChange(old=was.ref.replace(path=old), new=now.ref.replace(path=new)) for old, new in places.items()
    )
    return Rearranged(items=[item], changed_refs=[it for it in changes if it.old != it.new])


def _rearrange_evaluation(
    context: Context, ref: Ref, change: Callable[[EvaluationFile], EvaluationFile]
) -> Rearranged:
    with context.workspace.store.lock():
        was = context.workspace.evaluations.find(ref.path or "")
        now = change(was)
    old, new = ref.replace(path=was.location), ref.replace(path=now.location)
    item = PlacedItem(
        kind=ref.kind, id=now.location, name=now.name, path=now.name, file=now.location, ref=new
    )
    return Rearranged(items=[item], changed_refs=[RefChange(old=old, new=new)] if old != new else [])


class AddFolder(Arguments):
    parent: Ref
    name: NewName


@operation(_FOR_THE_APP, example={"parent": _SHOP, "name": "In/out"})
async def add_folder(context: Context, arguments: AddFolder) -> PlacedItem:
    """Adds an empty folder under the very name given, in which a slash is not a path."""
    collections = context.workspace.collections
    with context.workspace.store.lock():
        parent = collections.at(arguments.parent)
        refuse_taken_name(arguments.name, "folder", parent.children)
        return _placed(collections.add_item(parent, Folder(name=arguments.name)))


class RenameItem(Arguments):
    ref: ItemRef
    name: NewName = Field(description="The new name.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Rename an item",
        when="a collection, folder, request or test file needs another name.",
        when_not="to put it somewhere else; use move_request.",
        keywords="name title call retitle folder collection flow suite",
    ),
    example={"ref": _HEALTH, "name": "Status"},
)
async def rename_item(context: Context, arguments: RenameItem) -> Rearranged:
    """Renames a collection, folder, request, test file or evaluation, and its file. Login auths, steps,
    suites and monitors that name it follow; notes lists the scripts that still go by the old name.
    """
    ref = ref_of(context.workspace, arguments.ref)
    if ref.kind == "test":
        from sendoff.workspace.flow_organising import rename  # the app starts without test files

        return rearrange_tests(context, ref, lambda place: rename(context.workspace, place, arguments.name))
    if ref.kind == "evaluation":
        renamed = partial(evaluation_files.rename, context.workspace, name=arguments.name)
        return _rearrange_evaluation(context, ref, renamed)

    with rearranging(context.workspace) as tree:
        node = tree.lookup.at(ref)
        is_jumped_to = node.kind == "request" and node.name != arguments.name
        scripts = scripts_that_jump_to(context.workspace, tree.lookup, node) if is_jumped_to else []
        outcome = tree.rename(node, arguments.name)
    notes = [lost_jump(holder, node) for holder in scripts]
    return _rearranged(outcome).replace(notes=notes or None)


class MoveRequest(Arguments):
    collection: CollectionName
    request: AnyText = Field(
        default="",
        description="The name, id or path of a request or a folder. Without it, the collection itself moves.",
    )
    to_collection: AnyText = Field(default="", description="Its name or id. By default, the same collection.")
    to_folder: AnyText = Field(
        default="",
        description='A path such as "Orders / Refunds", made if missing. By default, the top.',
    )
    before: AnyText = Field(
        default="", description="The item that it goes above, wherever that is. By default, last."
    )


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Move a request or folder",
        when="it belongs in another folder or collection, or should run earlier or later.",
        when_not="to keep the original too; use duplicate_item first.",
        keywords="reorder order sort organise relocate transfer before after above below top bottom first "
        "last position",
    ),
    example={"collection": "Shop", "request": "Health", "to_folder": "Orders", "before": "List orders"},
)
async def move_request(context: Context, arguments: MoveRequest) -> Rearranged:
    """Moves a request or a folder within its collection or to another. It then inherits the auth, variables
    and scripts of its new place.
    """
    if not arguments.request and (arguments.to_collection or arguments.to_folder or not arguments.before):
        hint = "Name a request or a folder. A collection itself can only go before another."
        raise UsageError("invalid_move", "There is nothing to move there.", hint)

    with rearranging(context.workspace) as tree:
        source = find_node(arguments.collection, tree.lookup.collections, "collection")
        if not arguments.request:
            collections = tree.lookup.collections
            before = find_node(arguments.before, collections, "collection") if arguments.before else None
            return _rearranged(tree.move([source], None, before))

        location = source.find(arguments.request, "request", "folder").location
        parent = tree.ensure_folder(arguments.to_collection or source.id, arguments.to_folder)
        nearby = parent.children if arguments.to_folder else list(parent.descendants())
        before = find_node(arguments.before, nearby, "item there") if arguments.before else None
        return _rearranged(
            tree.move([tree.lookup.by_location[location]], before.parent if before else parent, before)
        )


class MoveItems(Arguments):
    refs: list[Ref]
    parent: Ref | None
    """None for collections."""

    before: Ref | None = None


@operation(_FOR_THE_APP, example={"refs": [_HEALTH], "parent": _SHOP})
async def move_items(context: Context, arguments: MoveItems) -> Rearranged:
    """Moves all of these to one place, or none."""
    with rearranging(context.workspace) as tree:
        parent, before = (
            tree.lookup.at(ref) if ref else None for ref in (arguments.parent, arguments.before)
        )
        return _rearranged(tree.move(tree.lookup.all_at(arguments.refs), parent, before))


class DuplicateItem(Arguments):
    ref: ItemRef


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Duplicate an item",
        when="a new request, folder, collection or test file should start out like one that exists.",
        when_not="for one that has little in common with it; use save_request.",
        keywords="copy clone variant",
    ),
    example={"ref": _HEALTH},
)
async def duplicate_item(context: Context, arguments: DuplicateItem) -> Rearranged:
    """Copies a request with its examples, a test file, or a whole folder or collection, beside itself."""
    ref = ref_of(context.workspace, arguments.ref)
    if ref.kind == "test":
        from sendoff.workspace.flow_organising import duplicate

        copied = rearrange_tests(context, ref, lambda place: duplicate(context.workspace, place))
        return copied.replace(changed_refs=[])
    if ref.kind == "evaluation":
        copied = _rearrange_evaluation(context, ref, partial(evaluation_files.duplicate, context.workspace))
        return copied.replace(changed_refs=[])

    with rearranging(context.workspace) as tree:
        return _rearranged(tree.duplicate([tree.lookup.at(ref)]))


class DuplicateItems(Arguments):
    refs: list[Ref]


@operation(_FOR_THE_APP, example={"refs": [_HEALTH]})
async def duplicate_items(context: Context, arguments: DuplicateItems) -> Rearranged:
    """Copies all of these, or none."""
    with rearranging(context.workspace) as tree:
        return _rearranged(tree.duplicate(tree.lookup.all_at(arguments.refs)))
