"""Text of any length, held in small blocks so that no one step of work on it takes long."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import NamedTuple, Self

BLOCK_LENGTH = 8 * 1024

_NO_LINE = 10_000
_CUT_RANGE = 1024
_BEFORE_A_TOKEN = re.compile(r'(?<=[,{\[ ])"\w|<[/\w]')
_INDENT = re.compile(r"[ \t]*")


class Block(NamedTuple):
    text: str
    start: int
    line: int
    """The number of the line that it starts in, from 1."""

    line_breaks: int
    starts_line: bool
    shallowest: int
    """The least indentation of a line that starts in it, by which a search for one skips most blocks."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def lines_within(self, indent: int) -> Iterator[int]:
        """Where those lines start that are not blank, and are indented by at most `indent`."""
        if self.shallowest <= indent:
            framed = ("\n" if self.starts_line else " ") + self.text
            yield from (self.start + match.start() for match in _line_within(indent).finditer(framed))


class LongText:
    """It can be read while it still grows."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.size = 0
        self.line_count = 1
        self.is_complete = False

    @classmethod
    def of(cls, text: str) -> Self:
        made = cls()
        for _ in made.fill([text]):
            pass
        return made

    def fill(self, pieces: Iterable[str]) -> Iterator[None]:
        """Take in `pieces`, with a step for each block."""
        rest = ""
        for piece in pieces:
            rest, start = rest + piece, 0
            while len(rest) - start > BLOCK_LENGTH:
                end = _block_end(rest, start)
                self._add(rest[start:end])
                start = end
                yield
            rest = rest[start:]
            yield
        self._add(rest)
        self.is_complete = True

    def index_at(self, offset: int) -> int:
        return max(bisect_right(self.blocks, offset, key=attrgetter("start")) - 1, 0)

    def pieces(self, start: int, end: int) -> Iterator[str]:
        for block in self.blocks_from(start):
            if block.start >= end:
                return
            yield block.text[max(start - block.start, 0) : end - block.start]

    def slice(self, start: int, end: int) -> str:
        return "".join(self.pieces(start, end))

    def blocks_from(self, offset: int) -> Iterator[Block]:
        return (self.blocks[index] for index in range(self.index_at(offset), len(self.blocks)))

    def blocks_back_from(self, offset: int) -> Iterator[Block]:
        return reversed(self.blocks[: self.index_at(offset) + 1])

    def line_start(self, offset: int) -> int:
        for block in self.blocks_back_from(offset):
            if (found := block.text.rfind("\n", 0, offset - block.start)) >= 0:
                return block.start + found + 1
        return 0

    def line_end(self, offset: int) -> int:
        for block in self.blocks_from(offset):
            if (found := block.text.find("\n", max(offset - block.start, 0))) >= 0:
                return block.start + found
        return self.size

    def indent_of(self, line_start: int) -> int:
        return indent_of(self.slice(line_start, line_start + _CUT_RANGE))

    def lines_after(self, offset: int, indent: int) -> Iterator[int]:
        """The starts of the later lines that are indented by at most `indent`."""
        for block in self.blocks_from(offset):
            yield from (line for line in block.lines_within(indent) if line > offset)

    def parent_of(self, line_start: int) -> int | None:
        """The nearest line above that is indented less."""
        indent = self.indent_of(line_start) - 1
        for block in self.blocks_back_from(line_start):
            if above := [line for line in block.lines_within(indent) if line < line_start]:
                return above[-1]
        return None

    def section_end(self, line_start: int) -> int:
        """Where the lines end that are indented under this one."""
        return next(self.lines_after(line_start, self.indent_of(line_start)), self.size)

    def _add(self, text: str) -> None:
        starts_line = not self.blocks or self.blocks[-1].text.endswith("\n")
        shallowest = _shallowest("\n" + text if starts_line else text)
        line_breaks = text.count("\n")
        self.blocks.append(Block(text, self.size, self.line_count, line_breaks, starts_line, shallowest))
        self.size += len(text)
        self.line_count += line_breaks


def indent_of(line: str) -> int:
    spaces = _INDENT.match(line)
    return spaces.end() if spaces else 0


def _block_end(text: str, start: int) -> int:
    """After a line. Failing that before a token, so that each block can be coloured by itself."""
    end = start + BLOCK_LENGTH
    if (newline := text.rfind("\n", start, end)) >= 0:
        return newline + 1
    token = _BEFORE_A_TOKEN.search(text, end - _CUT_RANGE, end)
    return token.start() if token else end


def _shallowest(text: str) -> int:
    least, position = _NO_LINE, 0
    while least and (line := _line_within(least - 1).search(text, position)):
        least, position = len(line[0]) - 2, line.end()
    return least


@cache
def _line_within(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]{{0,{indent}}}+\S")
