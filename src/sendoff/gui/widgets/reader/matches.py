"""Where a phrase occurs in a long text, in any letter case. Only the count for each block is kept."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from sendoff.model.long_text import LongText


class Matches:
    def __init__(self, text: LongText, phrase: str) -> None:
        self.phrase = phrase
        self._text = text
        self._pattern = re.compile(re.escape(phrase), re.IGNORECASE)
        self._before = [0]
        """How many matches start before each block that has been searched, and before the next."""

    @property
    def count(self) -> int:
        return self._before[-1]

    @property
    def is_final(self) -> bool:
        return self._text.is_complete and len(self._before) > len(self._text.blocks)

    def search_on(self) -> Iterator[None]:
        """As far as the text has grown. A match may run into the next block, so that must be there too."""
        while len(self._before) < len(self._text.blocks) + self._text.is_complete:
            self._before.append(self.count + len(self.starts_in(len(self._before) - 1)))
            yield

    def starts_in(self, index: int) -> list[int]:
        block = self._text.blocks[index]
        stretch = block.text + self._text.slice(block.end, block.end + len(self.phrase) - 1)
        if self.phrase.isascii() and self.phrase.lower() not in stretch.lower():
            return []  # many times faster than the pattern
        return [block.start + match.start() for match in self._pattern.finditer(stretch)]

    def start_of(self, number: int) -> int:
        index = bisect_right(self._before, number) - 1
        return self.starts_in(index)[number - self._before[index]]

    def first_from(self, offset: int) -> int | None:
        """The number of the first match at or after `offset`, if one has been found yet."""
        index = self._text.index_at(offset)
        if index >= len(self._before) - 1:
            return None
        number = self._before[index] + bisect_left(self.starts_in(index), offset)
        return number if number < self.count else None

    def between(self, start: int, end: int) -> list[range]:
        blocks = range(self._text.index_at(start - len(self.phrase)), self._text.index_at(end) + 1)
        starts = (found for index in blocks for found in self.starts_in(index))
        length = len(self.phrase)
        return [range(found, found + length) for found in starts if start - length < found < end]
