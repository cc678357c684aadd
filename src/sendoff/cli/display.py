"""Writing to the terminal. Results go to stdout; progress, warnings and errors to stderr."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from sendoff.model.errors import Problem

Styled = str | tuple[str, str]
"""Text, or text and its rich style."""

out = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
err = Console(highlight=False, markup=False, emoji=False, soft_wrap=True, stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def harmless(text: str) -> str:
    """A server or a file could otherwise move the cursor, and paint over a failure."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def line(*parts: Styled) -> Text:
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((harmless(text), style) for text, style in pairs))


def say(*parts: Styled) -> None:
    out.print(line(*parts))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[Styled]]) -> None:
    """In a pipe, each row stays on one line, however long."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*map(line, row))
    console = out if out.is_terminal else Console(width=100_000)
    console.print(table, soft_wrap=False)


def show_problem(problem: Problem) -> None:
    err.print(line(("Error: ", "bold red"), problem.message))
    if problem.hint:
        err.print(line(problem.hint))


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        err.print(line(("Warning: ", "yellow"), warning))
