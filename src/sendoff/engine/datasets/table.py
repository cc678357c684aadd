"""What CSV files and sheets share: a line of column names, perhaps below a title, and then the rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from sendoff.engine.datasets.dataset import Row
from sendoff.model.errors import BrokenFileError

_LINES_SEARCHED_FOR_NAMES = 100


class Line(NamedTuple):
    number: int
    cells: list[str]


class Table:
    def __init__(self, lines: Iterable[Line], name: str) -> None:
        self.records = _below_title(line for line in lines if any(cell.strip() for cell in line.cells))
        self.header = next(self.records, Line(0, []))
        self.columns = [str(cell).strip() for cell in self.header.cells]
        if repeated := repeated_name(self.columns):
            cause = f'Two columns are called "{repeated}".'
            raise BrokenFileError(name, self.header.number, cause, "Rename one.")

        self._name = name
        named = [index for index, column in enumerate(self.columns) if column] or [0]
        self._gaps = [index for index in range(named[0], named[-1]) if not self.columns[index]]

    def row(self, line: Line) -> Row:
        """A missing cell is empty. Columns without a name at either edge are margins, and are left out."""
        for index in self._gaps:
            if any(line.cells[index : index + 1]):
                cause = f"Column {index + 1} has data and no name."
                hint = "Name every column, all on one line."
                raise BrokenFileError(self._name, self.header.number, cause, hint)
        return {
            column: cell for column, cell in zip_longest(self.columns, line.cells, fillvalue="") if column
        }


def repeated_name(columns: Sequence[str]) -> str | None:
    return next((column for column, count in Counter(columns).items() if column and count > 1), None)


def _below_title(lines: Iterator[Line]) -> Iterator[Line]:
    """Skip the lines above the column names: each has a single cell, where the table has several."""
    top = list(islice(lines, _LINES_SEARCHED_FOR_NAMES))
    filled = [sum(bool(cell.strip()) for cell in line.cells) for line in top]
    start = next((index for index, count in enumerate(filled) if count > 1), 0)
    has_rows_below = any(len(line.cells) > 1 for line in top[start + 1 :])
    return chain(top[start:] if has_rows_below else top, lines)
