"""Find the bracket that pairs with the one at the caret."""

from collections.abc import Iterator

from PySide6.QtGui import QTextBlock, QTextCursor

from sendoff.gui.widgets.code.grammars import pieces_of
from sendoff.gui.widgets.highlighting import qt_length

_OPENERS, _CLOSERS = "([{", ")]}"
_FURTHEST_LINES = 500


def pair_at(cursor: QTextCursor, language: str) -> tuple[int, ...]:
    """The positions of both brackets, or nothing."""
    here = dict(_brackets_in(cursor.block(), language))
    start = next((place for place in (cursor.position() - 1, cursor.position()) if place in here), None)
    if start is None:
        return ()

    is_forward = here[start] in _OPENERS
    own, other = (_OPENERS, _CLOSERS) if is_forward else (_CLOSERS, _OPENERS)
    depth = 0
    for place, bracket in _walk(cursor.block(), language, is_forward=is_forward):
        if place >= start if is_forward else place <= start:
            depth += 1 if bracket in own else -1
            if not depth:
                return (start, place) if other.index(bracket) == own.index(here[start]) else ()
    return ()


def _walk(block: QTextBlock, language: str, *, is_forward: bool) -> Iterator[tuple[int, str]]:
    for _ in range(_FURTHEST_LINES):
        if not block.isValid():
            return
        yield from sorted(_brackets_in(block, language), reverse=not is_forward)
        block = block.next() if is_forward else block.previous()


def _brackets_in(block: QTextBlock, language: str) -> Iterator[tuple[int, str]]:
    """Those in strings and comments do not count."""
    text = block.text()
    for piece in pieces_of(text, language, block.previous().userState())[0]:
        if piece.kind == "bracket":
            yield block.position() + qt_length(text[: piece.start]), text[piece.start]
