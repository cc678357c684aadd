"""The outline of a workspace's collections: what is where, without the requests' contents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Literal, TypeVar
from weakref import WeakValueDictionary

from sendoff.model.documents import Examples, Folder, Request
from sendoff.model.errors import BrokenFileError, NotFoundError, Problem, UsageError
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR, spellings_of
from sendoff.workspace import disk
from sendoff.workspace.index import Index, Indexed, Summary
from sendoff.workspace.ordering import sort_key

COLLECTION_FILE = "_collection.yaml"
FOLDER_FILE = "_folder.yaml"
EXAMPLES_SUFFIX = ".examples.yaml"
YAML_SUFFIXES = (".yaml", ".yml")

Kind = Literal["collection", "folder", "request"]
T = TypeVar("T")

_facts_of = attrgetter("kind", "id", "name", "location", "summary", "examples")


@dataclass(eq=False, slots=True, weakref_slot=True)
class Node:
    kind: Kind
    id: str
    name: str
    location: str
    """The request's file or the folder's directory, relative to the workspace."""

    summary: Summary
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list, repr=False)
    examples: Summary | None = None
    """The summary of its file of saved responses, if it has one."""

    @property
    def file(self) -> str:
        """The file that describes this item. A folder's may not exist."""
        if self.kind == "request":
            return self.location
        return f"{self.location}/{COLLECTION_FILE if self.kind == 'collection' else FOLDER_FILE}"

    @property
    def examples_file(self) -> str:
        return self.location.rpartition(".")[0] + EXAMPLES_SUFFIX

    @property
    def locations(self) -> list[str]:
        """What goes along when the item is moved, copied or deleted."""
        return [self.location, self.examples_file] if self.examples else [self.location]

    @property
    def model(self) -> type[Request | Folder]:
        return Request if self.kind == "request" else Folder

    @property
    def lineage(self) -> list[Node]:
        """The collection, each folder on the way, and this item."""
        return [*self.parent.lineage, self] if self.parent else [self]

    @property
    def folder(self) -> str:
        return PATH_SEPARATOR.join(node.name for node in self.lineage[1:-1])

    @property
    def ref(self) -> Ref:
        return Ref(
            kind=self.kind,
            collection_id=self.lineage[0].id,
            folder_id=self.id if self.kind == "folder" else None,
            request_id=self.id if self.kind == "request" else None,
        )

    def descendants(self) -> Iterator[Node]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def with_descendants(self) -> list[Node]:
        return [self, *self.descendants()]

    def refuse_if_broken(self) -> None:
        if problem := self.summary.problem:
            raise UsageError(problem.code, problem.message, problem.hint)

    def problems(self) -> list[Problem]:
        """What is broken in this item's files, or in any below it."""
        summaries = (summary for node in self.with_descendants() for summary in (node.summary, node.examples))
        return [summary.problem for summary in summaries if summary and summary.problem]

    def requests(self) -> list[Node]:
        return [node for node in self.descendants() if node.kind == "request"]

    def find(self, name: str, *kinds: Kind) -> Node:
        candidates = [node for node in self.descendants() if node.kind in kinds]
        return find_node(name, candidates, " or ".join(kinds))


def outermost(nodes: Iterable[Node]) -> list[Node]:
    """Each of `nodes` once, without those that are inside another."""
    chosen = dict.fromkeys(nodes)
    return [node for node in chosen if not any(above in chosen for above in node.lineage[:-1])]


def find_node(name: str, nodes: list[Node], kind: str) -> Node:
    return pick(
        name,
        nodes,
        kind,
        identity=lambda node: (node.id, node.name),
        aliases=lambda node: (
            PATH_SEPARATOR.join(step.name for step in node.lineage[1:]) or node.name,
            node.location,
            Path(node.location).stem,
        ),
    )


def pick(
    name: str,
    items: list[T],
    kind: str,
    *,
    identity: Callable[[T], tuple[str, str]],
    aliases: Callable[[T], Iterable[str]],
) -> T:
    """The one item that `name` means: by id, by name, or else by a looser spelling or an alias."""
    spellings = spellings_of(name) - {""}  # an item that lacks an alias must not answer to no name at all
    tests: tuple[Callable[[T], bool], ...] = (
        lambda item: identity(item)[0] == name,
        lambda item: identity(item)[1] == name,
        lambda item: any(label.casefold() in spellings for label in (identity(item)[1], *aliases(item))),
    )
    for test in tests:
        found = list(filter(test, items))
        if len(found) == 1:
            return found[0]
        if found:
            ids = ", ".join(f"{identity(item)[0]} ({next(iter(aliases(item)))})" for item in found)
            raise UsageError(
                "ambiguous_name", f'More than one {kind} is called "{name}".', f"Use an id: {ids}."
            )
    raise NotFoundError(kind, name, (identity(item)[1] for item in items))


class Scanner:
    """Walks `collections/`."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._latest = WeakValueDictionary[str, Node]()

    def collections(self, top: Path) -> list[Node]:
        try:
            folders = [entry for entry in _listing(top) if entry.is_dir()]
        except OSError as error:
            raise disk.unreadable(top, error) from error

        collections = _in_order(self._folder(entry, "collections", "collection") for entry in folders)
        _make_ids_distinct(collections)
        for collection in collections:
            _make_ids_distinct(collection.descendants())
        return list(map(self._linked, collections))

    def _linked(self, collection: Node) -> Node:
        """Links to parents make cycles, which only a garbage collection frees, and that pauses the window.

        So a collection that has not changed is given as the nodes that were linked last time.
        """
        latest = self._latest.get(collection.location)
        if latest and _is_same(latest, collection):
            return latest
        for node in collection.with_descendants():
            for child in node.children:
                child.parent = node
        self._latest[collection.location] = collection
        return collection

    def _folder(self, directory: os.DirEntry[str], above: str, kind: Kind) -> Node:
        location = f"{above}/{directory.name}"
        if directory.is_symlink():
            return _node(kind, location, directory.name, Summary(problem=_link_problem(location)))

        try:
            entries = {entry.name: entry for entry in _listing(directory.path)}
        except OSError as error:
            problem = disk.unreadable(Path(location), error).problem
            return _node(kind, location, directory.name, Summary(problem=problem))

        own = entries.get(COLLECTION_FILE if kind == "collection" else FOLDER_FILE)
        summary = self._summary(own, f"{location}/{own.name}", Folder) if own else Summary()
        folder = _node(kind, location, directory.name, summary)

        children = []
        for name, entry in entries.items():
            if entry.is_dir():
                children.append(self._folder(entry, location, "folder"))
            elif entry is not own and _is_request_file(name):
                children.append(self._request(name, entries, folder))

        folder.children = _in_order(children)
        return folder

    def _request(self, name: str, entries: dict[str, os.DirEntry[str]], folder: Node) -> Node:
        stem, file = name.rpartition(".")[0], f"{folder.location}/{name}"
        if stem.casefold() in ("_collection", "_folder"):
            # Passing over it would send the requests without the auth that it holds.
            hint = f"Rename it to {folder.file.rpartition('/')[2]}."
            misnamed = BrokenFileError(file, None, f"It is not the name of a {folder.kind}'s file.", hint)
            return _node("request", file, stem, Summary(problem=misnamed.problem))

        request = _node("request", file, stem, self._summary(entries[name], file, Request))
        if saved := entries.get(stem + EXAMPLES_SUFFIX):
            request.examples = self._summary(saved, request.examples_file, Examples)
        return request

    def _summary(self, file: os.DirEntry[str], location: str, model: Indexed) -> Summary:
        if file.is_symlink():
            return Summary(problem=_link_problem(location))
        try:
            return self._index.summary(file, model)
        except FileNotFoundError:
            return Summary(problem=BrokenFileError(location, None, "It was removed just now.").problem)


def _listing(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []


def _is_request_file(name: str) -> bool:
    return name.lower().endswith(YAML_SUFFIXES) and not name.endswith(EXAMPLES_SUFFIX)


def _node(kind: Kind, location: str, stem: str, summary: Summary) -> Node:
    return Node(kind, summary.id or location, summary.name or stem, location, summary)


def _is_same(first: Node, second: Node) -> bool:
    return (
        _facts_of(first) == _facts_of(second)
        and len(first.children) == len(second.children)
        and all(map(_is_same, first.children, second.children))
    )


def _in_order(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: sort_key(node.summary.order, node.location.removesuffix(".yaml")))


def _make_ids_distinct(nodes: Iterable[Node]) -> None:
    """A file copied by hand repeats its id. The copy, which sorts later, goes by its path."""
    seen: set[str] = set()
    for node in nodes:
        if node.id in seen:
            node.id = node.location
        seen.add(node.id)


def _link_problem(location: str) -> Problem:
    cause = "It is a symbolic link, which could lead out of the workspace."
    return BrokenFileError(location, None, cause, "Replace the link with a copy.").problem
