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

Line = Sequence[Styled]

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
    write([parts], is_result=True)


def remark(*parts: Styled) -> None:
    """Write a line beside the result."""
    write([parts], is_result=False)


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


def show_warnings(warnings: Iterable[str], *, is_styled: bool | None = None) -> None:
    write(([("Warning: ", "yellow"), warning] for warning in warnings), is_result=False, is_styled=is_styled)


def write(lines: Iterable[Line], *, is_result: bool, is_styled: bool | None = None) -> None:
    """All at once, and not by `console.print`: either would take as long as a request to a local server."""
    if is_styled is None:
        console = _OUT if is_result else _ERR
        is_styled = console.color_system is not None and not console.no_color
    text = "".join("".join(_rendered(part, is_styled) for part in line) + "\n" for line in lines)
    if text:
        click.echo(text, nl=False, err=not is_result, color=is_styled)


def _rendered(part: Styled, is_styled: bool) -> str:
    text, style = _text_and_style(part)
    return Style.parse(style).render(text) if is_styled and style else text


def _text_and_style(part: Styled) -> tuple[str, str]:
    text, style = (part, "") if isinstance(part, str) else part
    return harmless(text), style
