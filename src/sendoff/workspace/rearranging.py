"""Renaming, moving and duplicating the items of collections."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sendoff.model.documents import new_id
from sendoff.model.errors import UsageError
from sendoff.workspace.lookup import Lookup
from sendoff.workspace.mentions import Logins
from sendoff.workspace.naming import distinct, free_stem, slug
from sendoff.workspace.ordering import orders_around
from sendoff.workspace.outline import Node, outermost
from sendoff.workspace.run_mentions import repoint_saved_runs
from sendoff.workspace.transaction import Transaction, transaction
from sendoff.workspace.workspace import Workspace


@dataclass(frozen=True)
class Outcome:
    items: list[Node]
    """What was renamed, moved or made, as it is now."""

    counterparts: list[tuple[Node, Node]]
    """Each item that was renamed or moved, or that is inside one, as it was and as it is."""


class Rearrangement:
    """One rename, move or duplication. Its methods take nodes of `lookup`."""

    def __init__(self, workspace: Workspace, change: Transaction) -> None:
        self.lookup = Lookup(workspace.collections.outline())
        self._workspace = workspace
        self._change = change
        self._logins = Logins(workspace, self.lookup)

    def ensure_folder(self, collection: str, path: str) -> Node:
        """Any folders that it makes go again if the change fails. `lookup` is read anew."""
        collections, existing = self._workspace.collections, self.lookup.by_location
        folder = collections.ensure_folder(collections.find(collection), path)
        for node in folder.lineage:
            if node.location not in existing:
                self._change.adopt(self._workspace.store.path(node.file))
        self.lookup = Lookup(collections.outline())
        return self.lookup.by_location[folder.location]

    def rename(self, node: Node, name: str) -> Outcome:
        node.refuse_if_broken()
        if name == node.name:
            return self._finish({node: node.location})
        if node.kind != "request":
            others = [other for other in self.lookup.children_of(node.parent) if other is not node]
            refuse_taken_name(name, node.kind, others)

        self._amend(node, name=name, id=_permanent_id(node))
        if slug(name) == _stem_of(node).casefold():
            return self._finish({node: node.location})
        return self._finish({node: self._relocate(node, _directory_of(node.parent), slug(name))})

    def move(self, nodes: Sequence[Node], parent: Node | None, before: Node | None = None) -> Outcome:
        """Put `nodes` in `parent`, above `before` or else last. Collections have no parent."""
        nodes, siblings = outermost(nodes), self.lookup.children_of(parent)
        for node in nodes:
            _refuse_impossible_move(node, parent)
        if before and before not in siblings:
            raise UsageError("invalid_move", f'"{before.name}" is not in that place.', "Name one that is.")

        moving, place = set(nodes), siblings.index(before) if before else len(siblings)
        above, below = (
            [node for node in part if node not in moving] for part in (siblings[:place], siblings[place:])
        )
        arrivals = [node for node in nodes if node.parent is not parent]
        if [*above, *nodes, *below] != siblings:
            self._reorder([*_readable(above), *nodes, *_readable(below)], _orders(above, len(nodes), below))

        locations = {node: node.location for node in nodes}
        if parent:
            locations |= self._bring(arrivals, parent)
        return self._finish(locations)

    def duplicate(self, nodes: Sequence[Node]) -> Outcome:
        """Each copy goes right below its original."""
        nodes = outermost(nodes)
        siblings = {node.parent: list(self.lookup.children_of(node.parent)) for node in nodes}
        copies = {node: self._copy(node, siblings[node.parent]) for node in nodes}

        after = Lookup(self._workspace.collections.outline())
        self._repoint(after, {})
        self._logins.repoint_copies(self._change, after, _with_contents(copies))
        return Outcome([after.by_location[location] for location in copies.values()], [])

    def _bring(self, arrivals: list[Node], parent: Node) -> dict[Node, str]:
        collection = parent.lineage[0]
        taken_ids = {node.id for node in collection.descendants()}
        folder_names = [child.name for child in parent.children if child.kind == "folder"]

        locations = {}
        for node in arrivals:
            name = node.name
            if node.kind == "folder":
                folder_names.append(name := distinct(name, folder_names))
            self._amend(node, id=_permanent_id(node), name=name)
            if node.lineage[0] is not collection:
                self._make_ids_distinct(node, taken_ids)
            locations[node] = self._relocate(node, parent.location, _stem_of(node))
        return locations

    def _make_ids_distinct(self, arrival: Node, taken: set[str]) -> None:
        """A collection that was copied by hand has the ids of its original."""
        for node in arrival.with_descendants():
            if node.summary.id in taken:
                self._amend(node, id=new_id())
            taken.add(node.id)

    def _copy(self, node: Node, siblings: list[Node]) -> str:
        """The copy joins `siblings`, so that the next one sees its name and its order."""
        node.refuse_if_broken()
        name = distinct(f"{node.name} copy", (sibling.name for sibling in siblings))
        order = self._make_room_below(node, siblings) if node.summary.order else ""
        copy = replace(node, name=name, summary=node.summary._replace(order=order))
        siblings.insert(siblings.index(node) + 1, copy)

        # The files themselves are copied, so that comments and broken files come along.
        store, staging = self._workspace.store, self._change.scratch_directory()
        for location in node.locations:
            copy_files(store.root / location, staging / location)
        for inner in node.with_descendants():
            if inner is node or inner.summary.id:
                own = {"name": name, "order": order} if inner is node else {}
                self._change.amend(store.files.name_of(staging / inner.file), inner.model, id=new_id(), **own)
        return self._relocate(node, _directory_of(node.parent), slug(name), staging)

    def _make_room_below(self, node: Node, siblings: list[Node]) -> str:
        readable = _readable(siblings)
        place = readable.index(node) + 1
        orders = _orders(readable[:place], 1, readable[place:])
        order = orders.pop(place)
        self._reorder(readable, orders)
        return order

    def _reorder(self, nodes: Sequence[Node], orders: Sequence[str]) -> None:
        for node, order in zip(nodes, orders, strict=True):
            if order != node.summary.order:
                self._amend(node, order=order)
                node.summary = node.summary._replace(order=order)

    def _amend(self, node: Node, **changes: str) -> None:
        self._change.amend(node.file, node.model, **changes)

    def _relocate(self, node: Node, directory: str, stem: str, source: Path | None = None) -> str:
        """Move the item's files, which are under `source` if not in the workspace. Returns its location."""
        store = self._workspace.store
        folder = store.path(directory)
        stem = free_stem(folder, stem)
        names = [stem + Path(location).name.removeprefix(_stem_of(node)) for location in node.locations]
        for location, name in zip(node.locations, names, strict=True):
            self._change.move((source or store.root) / location, folder / name)
        return f"{directory}/{names[0]}"

    def _finish(self, locations: dict[Node, str]) -> Outcome:
        after, moved = Lookup(self._workspace.collections.outline()), _with_contents(locations)
        self._repoint(after, moved)

        counterparts = [(self.lookup.by_location[old], after.by_location[new]) for old, new in moved.items()]
        self._workspace.history.follow(
            {old.id: new.id for old, new in counterparts if old.id == old.location and old.id != new.id}
        )
        return Outcome([after.by_location[location] for location in locations.values()], counterparts)

    def _repoint(self, after: Lookup, moved: dict[str, str]) -> None:
        from sendoff.workspace.flow_mentions import repoint_steps  # the app starts without test files

        self._logins.repoint(self._change, after, moved)
        repoint_steps(self._workspace, self._change, self.lookup, after, moved)
        repoint_saved_runs(self._workspace, self._change, self.lookup, after, moved)


@contextmanager
def rearranging(workspace: Workspace) -> Iterator[Rearrangement]:
    """All of the change happens, or none of it."""
    with transaction(workspace.store, "the collection") as change:
        yield Rearrangement(workspace, change)


def refuse_taken_name(name: str, kind: str, siblings: list[Node]) -> None:
    """For folders and collections, which paths go by. Requests may share a name, as GET and PUT often do."""
    if any(other.kind == kind and other.name.casefold() == name.casefold() for other in siblings):
        raise UsageError(
            "already_exists", f'There is already a {kind} called "{name}".', "Choose another name."
        )


def _refuse_impossible_move(node: Node, parent: Node | None) -> None:
    node.refuse_if_broken()
    if parent and parent.kind == "request":
        raise UsageError("invalid_move", "A request cannot hold other items.", "Choose a folder.")
    if parent and node in parent.lineage:
        raise UsageError("invalid_move", f'"{node.name}" cannot move into itself.', "Choose another place.")
    if (node.kind == "collection") != (parent is None):
        message = "Collections stay at the top, and everything else stays inside one."
        raise UsageError("invalid_move", message, "Choose another place.")


def _readable(nodes: list[Node]) -> list[Node]:
    """A broken file cannot be given an order, and stays last."""
    return [node for node in nodes if not node.summary.problem]


def _orders(above: list[Node], count: int, below: list[Node]) -> list[str]:
    upper, lower = ([node.summary.order for node in _readable(part)] for part in (above, below))
    return orders_around(upper, count, lower)


def _permanent_id(node: Node) -> str:
    """An item that goes by its path gets an id, so that this is the last time its ref changes."""
    return node.id if node.id == node.summary.id else new_id()


def _stem_of(node: Node) -> str:
    path = Path(node.location)
    return path.stem if node.kind == "request" else path.name


def _directory_of(parent: Node | None) -> str:
    return parent.location if parent else "collections"


def _with_contents(locations: dict[Node, str]) -> dict[str, str]:
    return {
        inner.location: location + inner.location.removeprefix(node.location)
        for node, location in locations.items()
        for inner in node.with_descendants()
    }


def copy_files(source: Path, target: Path) -> None:
    """A link stays a link, since what it leads to may be outside the workspace."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copy(source, target, follow_symlinks=False)
