"""The syntax colours of a row."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.code.grammars import pieces_of
from sendoff.gui.widgets.highlighting import KIND_TONES
from sendoff.gui.widgets.reader.rows import Row, Segment

_DIFF_TONES: dict[str, Token] = {"+": "good", "-": "bad", "@": "blue"}
_NO_STATE = -1
_OUTSIDE_A_STRING = re.compile(r'[-+\d\s,.:\[\]{}Etruefalsn]*+(?:"|$)')


class Tinted(NamedTuple):
    start: int
    end: int
    tone: Token


def colours_of(row: Row, language: str) -> Iterator[Tinted]:
    """With offsets into the whole text. They may reach past either end of the row."""
    spans, origin = _colours_in(row.segment, language), row.segment.start
    for index in range(bisect_right(spans, row.start - origin, key=attrgetter("end")), len(spans)):
        start, end, tone = spans[index]
        if origin + start >= row.end:
            return
        yield Tinted(origin + start, origin + end, tone)


@lru_cache(maxsize=256)
def _colours_in(segment: Segment, language: str) -> list[Tinted]:
    text, shift = segment.text, 0
    if language == "diff":
        return [Tinted(0, len(text), _DIFF_TONES[text[0]])] if text[:1] in _DIFF_TONES else []
    if language == "hex":
        return [Tinted(0, 8, "faint"), Tinted(text.find("|"), len(text), "warning")] if text else []

    if language == "json":
        # A string may begin in the block before, or end in the next.
        shift = int(not segment.starts_line and not _OUTSIDE_A_STRING.match(text))
        text = '"' * shift + text + ("" if segment.ends_line else ' "')
    pieces, _ = pieces_of(text, language, _NO_STATE)
    return [
        Tinted(start - shift, end - shift, KIND_TONES[kind])
        for start, end, kind in pieces
        if kind in KIND_TONES
    ]
