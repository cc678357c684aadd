"""The values of JSON that `json_layout` has laid out, where each has a line of its own.

Reading them from the text keeps numbers, key order and repeated keys, and needs no parse of the whole.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Literal

from sendoff.model.exact_json import Location
from sendoff.model.json_layout import INDENT
from sendoff.model.long_text import LongText

Kind = Literal["object", "array", "string", "number", "boolean", "null"]

STRING = r'"(?:[^"\\\n]++|\\.)*+"'

_LONGEST_HEAD = 4096
_LONGEST_GLIMPSE = 300
_HEAD = re.compile(rf" *(?:({STRING}): )?")
_ESCAPES = re.compile(r"\\\\|(?:\\u[0-9a-fA-F]{4})+")
_KINDS: dict[str, Kind] = {
    "{": "object",
    "[": "array",
    '"': "string",
    "t": "boolean",
    "f": "boolean",
    "n": "null",
}


@dataclass(frozen=True)
class Node:
    text: LongText
    line: int = 0
    """The offset at which its line starts."""

    @classmethod
    def around(cls, text: LongText, offset: int) -> "Node":
        """The value on the line of `offset`. A closing bracket stands for what it closes."""
        node = cls(text, text.line_start(offset))
        if not node.summary.startswith(("}", "]")):
            return node
        return cls(text, text.parent_of(text.line_start(max(node.line - 1, 0))) or 0)

    @property
    def key(self) -> str | None:
        return unquoted(self._head[1]) if self._head[1] else None

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.summary[:1], "number")

    @cached_property
    def summary(self) -> str:
        """A value as it is written, or the start of a long one. An object or an array is its bracket."""
        return self._head.string[self._head.end() :].removesuffix(",")

    @property
    def has_children(self) -> bool:
        return self.summary in ("{", "[")

    @property
    def span(self) -> tuple[int, int]:
        last_line = self.text.section_end(self.line) if self.has_children else self.line
        end = self.text.line_end(last_line)
        return self.line + self._head.end(), end - (self.text.slice(end - 1, end) == ",")

    def source(self) -> str:
        outdent = "\n" + " " * self.text.indent_of(self.line)
        return self.text.slice(*self.span).replace(outdent, "\n")

    @cached_property
    def glimpse(self) -> str:
        """The start of it, on one line, with letters in place of their escapes."""
        if not self.has_children:
            return _readable(self.summary[:_LONGEST_GLIMPSE])
        start = self.line + self._head.end()
        indent = " " * self.text.indent_of(self.line)
        lines = self.text.slice(start, start + 4 * _LONGEST_GLIMPSE)
        closed = re.match(rf"(?s).*?\n{indent}[}}\]]", lines)
        return _readable(re.sub(r"\n *", " ", closed[0] if closed else lines)[:_LONGEST_GLIMPSE])

    def count(self, most: int | None = None) -> int:
        return sum(1 for _ in islice(self.child_lines(), most))

    def plain_text(self) -> str:
        """A string without its quotes and escapes, and anything else as JSON."""
        return unquoted(self.source()) if self.kind == "string" else self.source()

    def child_lines(self) -> Iterator[int]:
        if not self.has_children:
            return
        indent, end = self.text.indent_of(self.line) + INDENT, self.text.section_end(self.line)
        for block in self.text.blocks_from(self.line):
            for line in block.lines_within(indent):
                if line >= end:
                    return
                if line > self.line and not block.text.startswith(("}", "]"), line - block.start + indent):
                    yield line

    def children(self) -> Iterator["Node"]:
        return (Node(self.text, line) for line in self.child_lines())

    def locate(self) -> Location:
        """It counts the items above, which takes a while far down a long array."""
        line = self.text.parent_of(self.line)
        if line is None:
            return ()
        parent = Node(self.text, line)
        if self.key is not None:
            return (*parent.locate(), self.key)
        return (
            *parent.locate(),
            sum(1 for _ in takewhile(lambda above: above < self.line, parent.child_lines())),
        )

    @cached_property
    def _head(self) -> re.Match[str]:
        head = _HEAD.match(self.text.slice(self.line, self.line + _LONGEST_HEAD).partition("\n")[0])
        assert head  # it also matches nothing
        return head


def _readable(source: str) -> str:
    def unescaped(escapes: re.Match[str]) -> str:
        text: str = json.loads(f'"{escapes[0]}"')
        return text if text.isprintable() and not text.isascii() else escapes[0]

    return _ESCAPES.sub(unescaped, source)


def unquoted(literal: str) -> str:
    """One that is cut short, or that holds half a surrogate pair, stays as it is written."""
    with suppress(ValueError):
        text: str = json.loads(literal)
        text.encode()
        return text
    return literal
