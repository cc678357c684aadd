"""Requests that send the same thing, and what each has that the first of them lacks."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sendoff.insight.documents import Documents, Source
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.workspace.outline import Node

_DO_NOT_MAKE_A_DUPLICATE = ("id", "name", "order", "operation")
_CHANGE_WHAT_IS_SENT = {
    "headers": "headers",
    "cookies": "cookies",
    "auth": "auth",
    "vars": "variables",
    "settings": "settings",
}
_ADD_TO_IT = {
    "assertions": "checks",
    "extract": "extract",
    "preRequestScript": "scripts",
    "testScript": "scripts",
    "description": "docs",
}


class Duplicate(NamedTuple):
    node: Node
    original: Node
    differences: list[str]
    """What would be lost with it."""


def duplicates_in(documents: Documents, collection: Node) -> Iterator[Duplicate]:
    """Each is held against the earlier request that it is most like, among those that would stay."""
    sources = {source.location: source for source in documents.inside(collection)}
    staying = defaultdict[str, list[_Traits]](list)
    for node in collection.requests():
        if node.file not in sources:
            continue
        traits = _Traits(node, sources)
        earlier = staying[traits.essence]
        compared = (Duplicate(node, other.node, traits.beyond(other)) for other in _some_of(earlier))
        closest = min(compared, key=lambda duplicate: len(duplicate.differences), default=None)
        if closest:
            yield closest
        if closest is None or closest.differences:
            earlier.append(traits)


def _some_of(earlier: list["_Traits"]) -> list["_Traits"]:
    """Thousands of requests may share one address, and differ in a header."""
    return earlier[:1] + earlier[1:][-20:]


class _Traits:
    def __init__(self, node: Node, sources: dict[str, Source]) -> None:
        self.node = node
        self.written = sources[node.file].content.document.as_written()
        self._sources = sources

    @property
    def essence(self) -> str:
        """What two requests have in common if one is a duplicate, in any protocol."""
        lesser = {*_DO_NOT_MAKE_A_DUPLICATE, *_CHANGE_WHAT_IS_SENT, *_ADD_TO_IT}
        return exact_json.dumps({key: value for key, value in self.written.items() if key not in lesser})

    def beyond(self, other: "_Traits") -> list[str]:
        def differs(key: str) -> bool:
            return not exact_json.identical(self.written.get(key), other.written.get(key))

        found = [noun for key, noun in _CHANGE_WHAT_IS_SENT.items() if differs(key)]
        found += (noun for key, noun in _ADD_TO_IT.items() if key in self.written and differs(key))
        if self.node.examples and (self._examples() is None or self._examples() != other._examples()):
            found.append("examples")
        if self.node.parent is not other.node.parent and self._inherited() != other._inherited():
            found.append("what it inherits")
        return list(dict.fromkeys(found))

    def _examples(self) -> Json:
        """None if their file is broken."""
        source = self._sources.get(self.node.examples_file)
        return source.content.document if source else None

    def _inherited(self) -> list[Json]:
        folders = (self._sources.get(above.file) for above in self.node.lineage[1:-1])
        passed_on = (
            source.content.document.model_dump(exclude_defaults=True, exclude={"id", "name", "order", "docs"})
            for source in folders
            if source
        )
        return list(filter(None, passed_on))
