"""Keeping presets and monitors true when an item that they name is renamed, moved or copied."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from sendoff.model.errors import Problem, UsageError
from sendoff.model.monitors import Monitor
from sendoff.model.setups import Preset
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.outline import Node, find_node
from sendoff.workspace.transaction import Transaction
from sendoff.workspace.workspace import Workspace

Finder = Callable[[str], Node]
Successor = Callable[[Node], Node]


class SavedRun(NamedTuple):
    """A preset, or a monitor of a collection."""

    location: str
    title: str
    document: Preset | Monitor


def saved_runs(workspace: Workspace) -> Iterator[SavedRun]:
    for kind, folder in (("preset", workspace.presets), ("monitor", workspace.monitors)):
        for file in folder.files():
            if not isinstance(file.content, Problem) and file.content.collection:
                yield SavedRun(file.location, f'{kind} "{file.name}"', file.content)


def repoint_saved_runs(
    workspace: Workspace, change: Transaction, before: Lookup, after: Lookup, moved: Mapping[str, str]
) -> None:
    """A name, or the path that stands for a missing id, gives way to the id once it means something else."""

    def successor(node: Node) -> Node:
        return after.by_location[moved.get(node.location, node.location)]

    for location, _, document in saved_runs(workspace):
        try:
            repointed = _repointed(document, before, after, successor)
        except UsageError:  # it was broken already
            continue
        if repointed != document:
            change.amend(location, type(document), **dict(repointed))


def _repointed(
    saved: Preset | Monitor, before: Lookup, after: Lookup, successor: Successor
) -> Preset | Monitor:
    collection = find_node(saved.collection, before.collections, "collection")
    place = collection.find(saved.folder, "folder") if saved.folder else collection
    new_place = successor(place)
    new_collection = new_place.lineage[0]
    was_request, is_request = _finder(place.requests()), _finder(new_place.requests())

    def request_name(name: str) -> str:
        try:
            return _name_for(successor(was_request(name)), name, is_request)
        except UsageError:
            return name

    folders = [node for node in new_collection.descendants() if node.kind == "folder"]
    return saved.replace(
        collection=_name_for(new_collection, saved.collection, _finder(after.collections)),
        folder=saved.folder and _name_for(new_place, saved.folder, _finder(folders)),
        requests=tuple(map(request_name, saved.requests)),
    )


def _finder(nodes: list[Node]) -> Finder:
    """A preset may list thousands of ids, and those need no search."""
    by_id = {node.id: node for node in nodes}
    return lambda name: by_id.get(name) or find_node(name, nodes, "item")


def _name_for(node: Node, name: str, find: Finder) -> str:
    with suppress(UsageError):
        if find(name) is node:
            return name
    return node.id
