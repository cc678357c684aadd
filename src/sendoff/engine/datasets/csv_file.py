"""CSV, as people and spreadsheets save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from sendoff.engine.datasets.cells import maybe_number
from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.table import Line, Table
from sendoff.engine.datasets.text import SAMPLE_SIZE, opened_as_text
from sendoff.model.errors import BrokenFileError
from sendoff.model.settings import Limits
from sendoff.model.wording import counted

_SEPARATORS = ",;\t|"
_NO_FIT = 0, False, 0
_EXCEL_HINT = re.compile(r'sep=([^"\r\n])[\r\n]', re.IGNORECASE)
_LONGEST_CELL = 2**31 - 1  # the size of the file is limited already, and csv's own 128 KB is too little


def read(path: Path, query: str, limits: Limits) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    with opened_as_text(path) as file:
        sample = file.read(SAMPLE_SIZE)
        file.seek(0)

        hint = _EXCEL_HINT.match(sample)
        separator = hint[1] if hint else max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate))
        is_spaced = _is_spaced(sample[hint.end() :] if hint else sample, separator)
        lines = _lines(file, separator, is_spaced, path.name)
        if hint:
            next(lines)

        table = Table(lines, path.name)
        _check_fence(table, path.name)
        _check_title(table, path.name)
        for line in table.records:
            _check_width(line, table, path.name)
            yield table.row(line)


def _lines(file: Iterable[str], separator: str, is_spaced: bool, name: str) -> Iterator[Line]:
    written: list[str] = []

    between = re.escape(separator)
    after_closing_quote = re.compile(rf'(?<=[^"\s{between}]") +(?={between}|[\r\n]*$)')

    def remembered() -> Iterator[str]:
        for line in file:
            text = after_closing_quote.sub("", line) if is_spaced else line
            written.append(text)
            yield text

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=is_spaced, strict=True)
    try:
        for cells in reader:
            yield Line(reader.line_num, list(_with_numbers(cells, "".join(written), is_spaced)))
            written.clear()
    except csv.Error as error:
        hint = 'Close every quote, and write a quote inside a cell as "".'
        first_line = reader.line_num - len(written) + 1
        raise BrokenFileError(name, first_line, f"It is not valid CSV: {error}.", hint) from None


def _with_numbers(cells: list[str], written: str, is_spaced: bool) -> Iterator[str]:
    """Quotes keep a number text, as in Newman. `csv` does not tell which cells had them, so look."""
    position = 0
    for cell in cells:
        while is_spaced and written.startswith(" ", position):
            position += 1
        if written.startswith('"', position):
            position += cell.count('"') + len('""')
            yield cell
        else:
            yield maybe_number(cell.rstrip(" ") if is_spaced else cell)
        position += len(cell) + 1


def _check_fence(table: Table, name: str) -> None:
    """Its first line would pass for a title or a column's name, and its last for a row."""
    for line in (*table.title, table.header):
        if line.filled == 1 and line.cells[0].lstrip().startswith("```"):
            cause = "It is inside a Markdown code fence."
            raise BrokenFileError(name, line.number, cause, "Remove the lines of backticks.")


def _check_title(table: Table, name: str) -> None:
    """One word over `a;b` and `c;d` may as well name the only column, whose cells hold the separator."""
    if not table.title:
        return
    first = table.title[0]
    is_bare_word = len(first.cells) == 1 and len(first.cells[0].split()) == 1
    is_set_off = table.header.number > first.number + len(table.title)
    has_clear_names = not table.header.has_number and any(line.has_number for line in table.sample)
    if is_bare_word and not (is_set_off or has_clear_names):
        cause = "It could be a title, or the name of the only column."
        hint = "Leave an empty line below a title, or put quotes around each cell that holds the separator."
        raise BrokenFileError(name, first.number, cause, hint)


def _check_width(line: Line, table: Table, name: str) -> None:
    width = len(table.columns)
    is_stray_text = len(line.cells) == 1 and width > 2
    if is_stray_text or any(line.cells[width:]):
        found, named = counted(len(line.cells), "cell"), counted(width, "column")
        cause = f"It has {found}, and line {table.header.number} names {named}."
        hint = "Remove a line that is not data, and put quotes around a cell that holds the separator."
        raise BrokenFileError(name, line.number, cause, hint)


def _is_spaced(sample: str, separator: str) -> bool:
    """Whether column names are written `a, b`, so that the spaces around a cell are only layout."""
    lines = re.sub(r'"[^"]*"', "x", sample).splitlines()
    header = max(lines, key=lambda line: line.count(separator), default="")  # and not a title with a comma
    return f"{separator} " in header


def _fit(sample: str, separator: str) -> tuple[int, bool, int]:
    """How well a separator explains the text: the lines that agree on a width, and that width.

    A comma loses a tie, since cells hold commas far more often than they do the others.
    """
    lines = list(csv.reader(io.StringIO(sample, newline=""), delimiter=separator))
    widths = [len(cells) for cells in lines if any(cells)]
    if not widths or max(widths[:1] + widths[1:-1]) < 2:
        return _NO_FIT
    width, count = Counter(width for width in widths if width > 1).most_common(1)[0]
    return (count, separator != ",", width) if count * 2 >= len(widths) else _NO_FIT
