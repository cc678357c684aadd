"""Laid-out JSON as rows and columns."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

from sendoff.model.exact_json import Location
from sendoff.model.json_layout import INDENT
from sendoff.model.json_outline import STRING, Node, unquoted

MOST_COLUMNS = 200

_DEEPEST_LIST = 3
_MEMBERS_LOOKED_AT = 100
_MOST_LISTS = 30


def tabular_parts(root: Node) -> dict[Location, Node]:
    """What is worth a table, with the likeliest first: lists of objects, other lists, and the whole."""
    lists = list(islice(_lists_in(root, ()), _MOST_LISTS))
    lists.sort(key=lambda found: (next(found[1].children()).kind != "object", len(found[0])))
    return dict(lists) | {(): root}


def _lists_in(node: Node, location: Location) -> Iterator[tuple[Location, Node]]:
    if node.kind == "array":
        if node.count(1):
            yield location, node
    elif len(location) < _DEEPEST_LIST:
        for member in islice(node.children(), _MEMBERS_LOOKED_AT):
            yield from _lists_in(member, (*location, member.key or ""))


@dataclass(frozen=True)
class JsonTable:
    """A row for each item of an array or member of an object. The keys of those give the columns."""

    parent: Node
    lines: Sequence[int]
    columns: list[str | None]
    """`None` is the column for rows that are not objects."""

    has_more_columns: bool

    @classmethod
    def of(cls, parent: Node) -> Self:
        """It reads all of `parent`, since a key may first appear in the last row."""
        indent = parent.text.indent_of(parent.line) + INDENT
        key = re.compile(rf"\n {{{indent + INDENT}}}({STRING}): ")
        plain_row = re.compile(rf"\n {{{indent}}}(?:{STRING}: )?+[^ {{}}\]]")

        keys: dict[str, None] = {}
        has_plain_rows = False
        start, end = parent.span
        for block in parent.text.blocks_from(start):
            if block.start >= end:
                break
            lines = ("\n" if block.starts_line and block.start > start else "") + parent.text.slice(
                max(start, block.start), min(end, block.end)
            )
            has_plain_rows = has_plain_rows or bool(plain_row.search(lines))
            if len(keys) <= MOST_COLUMNS:
                keys |= dict.fromkeys(key.findall(lines))

        columns: list[str | None] = [None] if has_plain_rows or not keys else []
        columns += dict.fromkeys(map(unquoted, islice(keys, MOST_COLUMNS)))
        return cls(parent, array("q", parent.child_lines()), columns, len(keys) > MOST_COLUMNS)

    def row(self, index: int) -> Node:
        return Node(self.parent.text, self.lines[index])

    def cells(self, index: int) -> dict[str | None, Node]:
        row = self.row(index)
        if row.kind != "object":
            return {None: row}
        return {member.key: member for member in islice(row.children(), MOST_COLUMNS)}
