"""What is where in the tree, whether or not it has a row on screen."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sendoff.model.refs import Ref
from sendoff.operations.areas.collections import TreeItem


class Position(NamedTuple):
    parent: Ref | None
    """None among the collections."""

    before: Ref | None = None
    """None at the end."""


class Outline:
    def __init__(self, collections: list[TreeItem]) -> None:
        self.collections = collections
        self._entries: dict[Ref, tuple[TreeItem, Ref | None]] = {}
        self._enter(collections, None)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, ref: Ref) -> bool:
        return ref in self._entries

    def __getitem__(self, ref: Ref) -> TreeItem:
        return self._entries[ref][0]

    def places(self) -> list[Ref]:
        return [ref for ref in self._entries if ref.kind != "request"]

    def parent(self, ref: Ref) -> Ref | None:
        return self._entries[ref][1]

    def lineage(self, ref: Ref) -> list[Ref]:
        """Its collection, each folder on the way, and itself."""
        parent = self.parent(ref)
        return [*self.lineage(parent), ref] if parent else [ref]

    def outermost(self, refs: Iterable[Ref]) -> list[Ref]:
        """Those of `refs` that exist and are not inside another, in the order of the tree."""
        chosen = set(refs)

        def among(items: list[TreeItem]) -> Iterator[Ref]:
            for item in items:
                if item.ref in chosen:
                    yield item.ref
                elif item.children:
                    yield from among(item.children)

        return list(among(self.collections))

    def above(self, ref: Ref) -> Position:
        return Position(self.parent(ref), ref)

    def below(self, ref: Ref) -> Position:
        return Position(self.parent(ref), self.neighbour(ref, 1))

    def neighbour(self, ref: Ref, step: int) -> Ref | None:
        """The next item in the same place, or with a `step` of -1 the previous one."""
        parent, item = self.parent(ref), self[ref]
        siblings = self[parent].children if parent else self.collections
        index = next(index for index, sibling in enumerate(siblings) if sibling is item) + step
        return siblings[index].ref if 0 <= index < len(siblings) else None

    def can_hold(self, parent: Ref | None, refs: Iterable[Ref]) -> bool:
        """Collections stay at the top, all else stays inside one, and nothing goes into itself."""
        around = set(self.lineage(parent)) if parent else set()
        return all((ref.kind == "collection") == (parent is None) and ref not in around for ref in refs)

    def matching(self, words: list[str]) -> set[Ref]:
        """What has every word, in its own name or in those above it, and the places around that."""
        found: set[Ref] = set()

        def visit(item: TreeItem, wanted: list[str]) -> bool:
            missing = [word for word in wanted if not _has(item, word)]
            found_below = [visit(child, missing) for child in item.children]
            if is_found := not missing or any(found_below):
                found.add(item.ref)
            return is_found

        for collection in self.collections:
            visit(collection, words)
        return found

    def _enter(self, items: list[TreeItem], parent: Ref | None) -> None:
        for item in items:
            self._entries[item.ref] = item, parent
            if item.children:
                self._enter(item.children, item.ref)


def _has(item: TreeItem, word: str) -> bool:
    """Only a word with a slash is sought in the address, or "base" would find every `{{baseUrl}}`."""
    return word in f"{item.method} {item.name} {item.url if '/' in word else ''}".casefold()
