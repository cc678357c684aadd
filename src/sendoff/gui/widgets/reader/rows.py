"""Break text into the rows of a view, around its folds. Only the blocks that are looked at are measured."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from operator import attrgetter
from typing import NamedTuple

from sendoff.model.long_text import Block, LongText, indent_of

TAB_CELLS = 4

_KEPT_BLOCKS = 32
_TOP_LINES = 1000
_WIDE = re.compile("[\t\u1100-\U0010ffff]")


class Segment(NamedTuple):
    """A line, or as much of one as lies in a block."""

    text: str
    start: int
    starts_line: bool
    ends_line: bool


class Row(NamedTuple):
    start: int
    end: int
    segment: Segment
    number: int
    """Its line's number, or zero where the line only goes on."""

    hang: int
    """By how many cells it is set in."""

    @property
    def text(self) -> str:
        return self.segment.text[self.start - self.segment.start : self.end - self.segment.start]

    @property
    def ends_line(self) -> bool:
        return self.segment.ends_line and self.end == self.segment.start + len(self.segment.text)


class Rows:
    """Rows are named by their offset, since a row's number changes as estimates give way to measures."""

    def __init__(self, text: LongText) -> None:
        self.text = text
        self.folds: dict[int, range] = {}
        """The start of each line that is folded, and what that hides."""

        self._columns = 80
        self._counts: list[int] = []
        self._measured: dict[int, list[Row]] = {}

    @property
    def count(self) -> int:
        return sum(self._counts)

    def fit(self, columns: int) -> None:
        if columns != self._columns:
            self._columns = columns
            self._start_over()

    def take_in_growth(self) -> None:
        known = self.text.blocks[len(self._counts) - 1].end if self._counts else 0
        self._counts += map(self._estimate, self.text.blocks[len(self._counts) :])
        growing = [line for line, hidden in self.folds.items() if hidden.stop == known < self.text.size]
        if growing:
            self.folds |= {line: self._folded_under(line) for line in growing}
            self._start_over()

    def can_fold(self, row: Row) -> bool:
        line = row.segment
        if not (row.number and line.ends_line and line.text.strip()):
            return False
        return self.text.indent_of(line.start + len(line.text) + 1) > indent_of(line.text)

    def set_folds(self, folds: set[int]) -> None:
        self.folds = {line: self.folds.get(line) or self._folded_under(line) for line in folds}
        self._start_over()

    def uncover(self, offset: int) -> None:
        if covering := {line for line, hidden in self.folds.items() if offset in hidden}:
            self.set_folds(self.folds.keys() - covering)

    def top_sections(self, most: int | None = None) -> set[int]:
        """The starts of those directly under the first line, among the first `_TOP_LINES` lines there."""
        text = self.text
        lines = islice(text.lines_after(0, text.indent_of(text.line_end(0) + 1)), _TOP_LINES)
        heads = (line for line in lines if text.indent_of(text.line_end(line) + 1) > text.indent_of(line))
        return set(islice(heads, most))

    def down_from(self, offset: int) -> Iterator[Row]:
        """From the row that holds `offset`, or from the last one before it that is not hidden."""
        first = next(self.up_from(offset), None)
        if first:
            for index in range(self.text.index_at(first.start), len(self._counts)):
                yield from (row for row in self._rows_of(index) if row.start >= first.start)

    def up_from(self, offset: int) -> Iterator[Row]:
        for index in reversed(range(min(self.text.index_at(offset) + 1, len(self._counts)))):
            yield from (row for row in reversed(self._rows_of(index)) if row.start <= offset)

    def moved(self, offset: int, by: int) -> Row | None:
        """The row `by` rows away, or the furthest that there is."""
        rows = self.down_from(offset) if by > 0 else self.up_from(offset)
        passed = [row for _, row in zip(range(abs(by) + 1), rows, strict=False)]
        return passed[-1] if passed else None

    def number_of(self, offset: int) -> int:
        if not self._counts:
            return 0
        index = min(self.text.index_at(offset), len(self._counts) - 1)
        within = bisect_right(self._rows_of(index), offset, key=attrgetter("start"))
        return max(sum(self._counts[:index]) + within - 1, 0)

    def offset_of(self, number: int) -> int:
        firsts = [0, *accumulate(self._counts)]
        index = bisect_right(firsts, number) - 1
        rows = self._rows_of(index) if index < len(self._counts) else []
        return rows[min(number - firsts[index], len(rows) - 1)].start if rows else self.text.size

    def _start_over(self) -> None:
        self._measured.clear()
        self._counts = [self._estimate(block) for block in self.text.blocks]
        for hidden in self.folds.values():
            first, last = self.text.index_at(hidden.start) + 1, self.text.index_at(hidden.stop)
            self._counts[first:last] = [0] * (last - first)

    def _folded_under(self, line: int) -> range:
        return range(self.text.line_end(line) + 1, self.text.section_end(line))

    def _estimate(self, block: Block) -> int:
        return max(block.line_breaks, len(block.text) // self._columns, 1)

    def _rows_of(self, index: int) -> list[Row]:
        if not self._counts[index]:
            return []
        if index not in self._measured:
            if len(self._measured) > _KEPT_BLOCKS:
                del self._measured[next(iter(self._measured))]
            self._measured[index] = list(self._measure(self.text.blocks[index]))
            self._counts[index] = len(self._measured[index])
        return self._measured[index]

    def _measure(self, block: Block) -> Iterator[Row]:
        is_last = self.text.is_complete and block is self.text.blocks[-1]
        hidden = [span for span in self.folds.values() if span.start < block.end and span.stop > block.start]
        lines, start = block.text.split("\n"), block.start
        for index, line in enumerate(lines):
            ends_line = is_last or index < len(lines) - 1
            if (line or ends_line) and not any(start in span for span in hidden):
                segment = Segment(line, start, block.starts_line or index > 0, ends_line)
                yield from self._wrap(segment, block.line + index)
            start += len(line) + 1

    def _wrap(self, segment: Segment, number: int) -> Iterator[Row]:
        text, start, hang = segment.text, 0, 0
        number = number if segment.starts_line else 0
        while True:
            end = _row_end(text, start, self._columns - hang)
            yield Row(segment.start + start, segment.start + end, segment, number, hang)
            if end == len(text):
                return
            if number and (indent := indent_of(text)):
                hang = min(indent + 2, self._columns // 2)
            start, number = end, 0


def _row_end(text: str, start: int, cells: int) -> int:
    """After a space, if there is one near the end."""
    end = min(start + cells, len(text))
    if _WIDE.search(text, start, end):
        widths = accumulate(map(_cells, text[start:end]))
        end = start + max(sum(width <= cells for width in widths), 1)
    if end == len(text):
        return end
    return text.rfind(" ", end - (end - start) // 3, end) + 1 or end


def _cells(character: str) -> int:
    """At most: a character from another font may be up to twice as wide."""
    return TAB_CELLS if character == "\t" else 2 if character >= "\u1100" else 1
