"""Writing to the terminal. Results go to stdout; progress, warnings and errors to stderr."""

import re
from collections.abc import Iterable, Sequence

import click
from rich.console import Console
from rich.style import Style
from rich.text import Text

from sendoff.model.errors import Problem

Styled = str | tuple[str, str]
"""Text, or text and its rich style. Neither is ever read as markup."""

_OUT, _ERR = Console(), Console(stderr=True)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_WIDER_THAN_ANY_ROW = 100_000


def is_terminal() -> bool:
    return _OUT.is_terminal


def harmless(text: str) -> str:
    """A server or a file could otherwise move the cursor, and paint over a failure."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(*parts: Styled) -> None:
    """Write a line of the result."""
    _write(_OUT, parts)


def remark(*parts: Styled) -> None:
    """Write a line beside the result."""
    _write(_ERR, parts)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[Styled]]) -> None:
    """In a pipe, each row stays on one line, however long."""
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(Text(harmless(heading)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(*_text_and_style(cell)) for cell in row))
    (_OUT if is_terminal() else Console(width=_WIDER_THAN_ANY_ROW)).print(table)


def show_problem(problem: Problem) -> None:
    remark(("Error: ", "bold red"), problem.message)
    if problem.hint:
        remark(problem.hint)


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        remark(("Warning: ", "yellow"), warning)


def _write(console: Console, parts: Iterable[Styled]) -> None:
    # Not `console.print`, whose layout takes a quarter as long as a whole request to a local server.
    is_styled = console.color_system is not None and not console.no_color
    pairs = map(_text_and_style, parts)
    line = "".join(Style.parse(style).render(text) if is_styled else text for text, style in pairs)
    click.echo(line, err=console.stderr, color=is_styled)


def _text_and_style(part: Styled) -> tuple[str, str]:
    text, style = (part, "") if isinstance(part, str) else part
    return harmless(text), style
