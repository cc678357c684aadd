"""What keys do to code: indenting, pairing brackets, and commenting out."""

import re
from collections.abc import Callable

from PySide6.QtGui import QTextCursor

from sendoff.gui.widgets.code.formatting import INDENT
from sendoff.gui.widgets.highlighting import qt_length

COMMENT_MARKS = {
    "javascript": ("//", ""),
    "graphql": ("#", ""),
    "yaml": ("#", ""),
    "xml": ("<!--", "-->"),
    "html": ("<!--", "-->"),
    "markdown": ("<!--", "-->"),
}
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_LINE_BREAK = "\N{PARAGRAPH SEPARATOR}"
_Move = QTextCursor.MoveOperation
_KEEP = QTextCursor.MoveMode.KeepAnchor


def break_line(cursor: QTextCursor) -> None:
    """The new line is indented like this one, and further after an opening bracket."""
    cursor.beginEditBlock()
    cursor.removeSelectedText()
    before, after = text_to(cursor, _Move.StartOfBlock), text_to(cursor, _Move.EndOfBlock)
    indentation = _indentation_of(before)
    closer = _CLOSERS.get(before.rstrip()[-1:])
    cursor.insertText("\n" + indentation + (INDENT if closer else ""))
    if closer and after.startswith(closer):
        cursor.insertText("\n" + indentation)
        cursor.movePosition(_Move.Left, n=len(indentation) + 1)
    cursor.endEditBlock()


def align_closer(cursor: QTextCursor, typed: str) -> None:
    """A closing bracket that starts a line steps back out, if the line is as deep as what it closes."""
    before = text_to(cursor, _Move.StartOfBlock)
    if typed not in _CLOSERS.values() or before.strip() or not before.endswith(INDENT):
        return
    above = cursor.block().previous().text().rstrip()
    inner_depth = len(_indentation_of(above)) + (len(INDENT) if above[-1:] in _CLOSERS else 0)
    if len(before) >= inner_depth:
        cursor.movePosition(_Move.Left, _KEEP, len(INDENT))
        cursor.removeSelectedText()


def indent(cursor: QTextCursor) -> None:
    if cursor.hasSelection():
        _rewrite_lines(cursor, lambda lines: [INDENT + line if line else line for line in lines])
    else:
        cursor.insertText(INDENT)


def unindent(cursor: QTextCursor) -> None:
    _rewrite_lines(cursor, lambda lines: [re.sub(r"^(?: {1,2}|\t)", "", line) for line in lines])


def toggle_comment(cursor: QTextCursor, language: str) -> None:
    start, end = COMMENT_MARKS[language]
    commented = re.compile(rf"(\s*){re.escape(start)} ?(.*?) ?{re.escape(end)}")

    def toggled(lines: list[str]) -> list[str]:
        filled = [line for line in lines if line.strip()]
        if all(map(commented.fullmatch, filled)):
            return [found[1] + found[2] if (found := commented.fullmatch(line)) else line for line in lines]
        margin = min(len(_indentation_of(line)) for line in filled)
        tail = f" {end}" if end else ""
        return [f"{line[:margin]}{start} {line[margin:]}{tail}" if line.strip() else line for line in lines]

    _rewrite_lines(cursor, toggled)


def text_to(cursor: QTextCursor, edge: QTextCursor.MoveOperation) -> str:
    reach = QTextCursor(cursor)
    reach.clearSelection()
    reach.movePosition(edge, _KEEP)
    return reach.selectedText()


def _indentation_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _rewrite_lines(cursor: QTextCursor, rewrite: Callable[[list[str]], list[str]]) -> None:
    """Every line that the selection touches. They stay selected."""
    had_selection, start, end = cursor.hasSelection(), cursor.selectionStart(), cursor.selectionEnd()
    cursor.setPosition(start)
    cursor.movePosition(_Move.StartOfBlock)
    first = cursor.position()
    cursor.setPosition(end, _KEEP)
    if had_selection and cursor.atBlockStart():
        cursor.movePosition(_Move.Left, _KEEP)
    cursor.movePosition(_Move.EndOfBlock, _KEEP)
    tail = cursor.position() - end

    text = "\n".join(rewrite(cursor.selectedText().split(_LINE_BREAK)))
    cursor.insertText(text)
    last = first + qt_length(text)
    cursor.setPosition(first if had_selection else max(first, last - tail))
    if had_selection:
        cursor.setPosition(last, _KEEP)
