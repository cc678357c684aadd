"""Keeping presets true when an item that they name is renamed, moved or copied."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from sendoff.model.errors import UsageError
from sendoff.model.setups import Preset
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.named_files import NamedFiles
from sendoff.workspace.outline import Node, find_node
from sendoff.workspace.transaction import Transaction

Finder = Callable[[str], Node]
Successor = Callable[[Node], Node]


def repoint_presets(
    presets: NamedFiles[Preset], change: Transaction, before: Lookup, after: Lookup, moved: Mapping[str, str]
) -> None:
    """A name, or the path that stands for a missing id, gives way to the id once it means something else."""

    def successor(node: Node) -> Node:
        return after.by_location[moved.get(node.location, node.location)]

    for file in presets.files():
        try:
            repointed = _repointed(file.document, before, after, successor)
        except UsageError:  # it was broken already
            continue
        if repointed != file.document:
            change.amend(file.location, Preset, **dict(repointed))


def _repointed(preset: Preset, before: Lookup, after: Lookup, successor: Successor) -> Preset:
    collection = find_node(preset.collection, before.collections, "collection")
    place = collection.find(preset.folder, "folder") if preset.folder else collection
    new_place = successor(place)
    new_collection = new_place.lineage[0]
    was_request, is_request = _finder(place.requests()), _finder(new_place.requests())

    def request_name(name: str) -> str:
        try:
            return _name_for(successor(was_request(name)), name, is_request)
        except UsageError:
            return name

    folders = [node for node in new_collection.descendants() if node.kind == "folder"]
    return preset.replace(
        collection=_name_for(new_collection, preset.collection, _finder(after.collections)),
        folder=preset.folder and _name_for(new_place, preset.folder, _finder(folders)),
        requests=tuple(map(request_name, preset.requests)),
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
