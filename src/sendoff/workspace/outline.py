"""The outline of a workspace's collections: what is where, without the requests' contents."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar

from sendoff.model.documents import Folder, Request
from sendoff.model.errors import NotFoundError, Problem, UsageError
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR, spellings_of
from sendoff.workspace.index import Summary
from sendoff.workspace.lines import Lines

COLLECTION_FILE = "_collection.yaml"
FOLDER_FILE = "_folder.yaml"
EXAMPLES_SUFFIX = ".examples.yaml"

Kind = Literal["collection", "folder", "request"]
T = TypeVar("T")


@dataclass(eq=False, slots=True)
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

    _contents: Contents | None = field(default=None, init=False, repr=False)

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
    def title(self) -> str:
        """Its name, after those of its collection and its folders."""
        return PATH_SEPARATOR.join(node.name for node in self.lineage)

    @property
    def path(self) -> str:
        """The same within its collection."""
        return PATH_SEPARATOR.join(node.name for node in self.lineage[1:])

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

    @property
    def aliases(self) -> tuple[str, ...]:
        """What it goes by besides its id and its name: its path within its collection, and its file."""
        file_name = self.location.rpartition("/")[2]
        return self.path or self.name, self.location, file_name.rpartition(".")[0] or file_name

    @property
    def contents(self) -> Contents:
        if not self.children:
            return _NOTHING
        self._contents = self._contents or Contents(list(_walk(self.children)))
        return self._contents

    def descendants(self) -> Iterator[Node]:
        return iter(self.contents.nodes)

    def with_descendants(self) -> list[Node]:
        return [self, *self.descendants()]

    def refuse_if_broken(self) -> None:
        if problem := self.summary.problem:
            raise UsageError.of(problem)

    def problems(self) -> list[Problem]:
        """What is broken in this item's files, or in any below it."""
        return [*_problems_of([self]), *self.contents.problems]

    def requests(self) -> list[Node]:
        return list(self.contents.requests)

    def find(self, name: str, *kinds: Kind) -> Node:
        return find_below([self], name, *kinds)


class Contents:
    """All that is below an item. Nodes do not change once scanned, so each answer is worked out once."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes

    @cached_property
    def requests(self) -> list[Node]:
        return [node for node in self.nodes if node.kind == "request"]

    @cached_property
    def examples(self) -> int:
        return sum(node.examples.examples for node in self.nodes if node.examples)

    @cached_property
    def problems(self) -> list[Problem]:
        return _problems_of(self.nodes)

    @cached_property
    def lines(self) -> Lines:
        """What each of `requests` is found by in a list."""
        return Lines([f"{it.name} {it.folder} {it.summary.method} {it.summary.url}" for it in self.requests])

    def called(self, name: str) -> list[Node]:
        return [node for node in self.nodes if name in (node.id, node.name)]

    def answering_to(self, name: str) -> list[Node]:
        """Those that have `name`, in any case, as their name, as an alias, or as their whole path or file."""
        found = (node for spelling in sorted(spellings_of(name)) for node in self._by_label.get(spelling, ()))
        return list(dict.fromkeys(found))

    @cached_property
    def _by_label(self) -> dict[str, list[Node]]:
        by_label: dict[str, list[Node]] = {}
        for node in self.nodes:
            for label in (node.name, *node.aliases, node.title, node.file):
                by_label.setdefault(label.casefold(), []).append(node)
        return by_label


_NOTHING = Contents([])


def _walk(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children:
            yield from _walk(node.children)


def _problems_of(nodes: list[Node]) -> list[Problem]:
    summaries = (summary for node in nodes for summary in (node.summary, node.examples))
    return [summary.problem for summary in summaries if summary and summary.problem]


def candidates_below(roots: list[Node], name: str, *kinds: Kind) -> list[Node]:
    """The few among thousands that `pick` could choose."""
    exact = [node for root in roots for node in root.contents.called(name) if node.kind in kinds]
    return exact or [
        node for root in roots for node in root.contents.answering_to(name) if node.kind in kinds
    ]


def find_below(roots: list[Node], name: str, *kinds: Kind) -> Node:
    noun = " or ".join(kinds)
    try:
        return find_node(name, candidates_below(roots, name, *kinds), noun)
    except NotFoundError:
        names = (node.name for root in roots for node in root.descendants() if node.kind in kinds)
        raise NotFoundError(noun, name, names) from None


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
        aliases=lambda node: (*node.aliases, node.title),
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
