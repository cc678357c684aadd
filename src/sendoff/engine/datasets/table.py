"""What CSV files and sheets share: a line of column names, perhaps below a title, and then the rows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from sendoff.engine.datasets.cells import looks_numeric
from sendoff.engine.datasets.dataset import Row
from sendoff.model.errors import BrokenFileError

_LINES_SEARCHED_FOR_NAMES = 100


class Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def width(self) -> int:
        """Up to its last cell that is not empty."""
        return max((index for index, cell in enumerate(self.cells, start=1) if cell.strip()), default=0)

    @property
    def has_number(self) -> bool:
        return any(map(looks_numeric, self.cells))


class Table:
    def __init__(self, lines: Iterable[Line], name: str) -> None:
        rest = (line for line in lines if any(cell.strip() for cell in line.cells))
        top = list(islice(rest, _LINES_SEARCHED_FOR_NAMES)) or [Line(0, [])]
        start = _position_of_names(top)
        self.title, self.header, self.sample = top[:start], top[start], top[start + 1 :]
        self.records = chain(self.sample, rest)
        self.columns = [str(cell).strip() for cell in self.header.cells]
        if repeated := repeated_name(self.columns):
            cause = f'Two columns are called "{repeated}".'
            raise BrokenFileError(name, self.header.number, cause, "Rename one.")

        self._name = name
        named = [index for index, column in enumerate(self.columns) if column] or [0]
        self._gaps = [index for index in range(named[0], named[-1]) if not self.columns[index]]

        # A note beside a few rows is a margin. Beside most, it shows that the names are not on this line.
        beside = named[-1] + 1
        if sum(any(line.cells[beside : beside + 1]) for line in self.sample) > max(len(self.sample) / 2, 1):
            self._gaps.append(beside)

    def row(self, line: Line) -> Row:
        """A missing cell is empty. Columns without a name at either edge are margins, and are left out."""
        for index in self._gaps:
            if any(line.cells[index : index + 1]):
                cause = f"Column {index + 1} has data and no name."
                hint = "Name every column, all on one line, and leave an empty row below a title."
                raise BrokenFileError(self._name, self.header.number, cause, hint)
        return {
            column: cell for column, cell in zip_longest(self.columns, line.cells, fillvalue="") if column
        }


def repeated_name(columns: Sequence[str]) -> str | None:
    return next((column for column, count in Counter(columns).items() if column and count > 1), None)


def _position_of_names(top: list[Line]) -> int:
    """A title's lines each have a single cell, or are narrower than the table and set off by an empty row."""
    start = next((index for index, line in enumerate(top) if line.filled > 1), 0)
    for index in range(start + 1, len(top) - 1):
        above, line, below = top[index - 1 : index + 2]
        widest = max(earlier.width for earlier in top[:index])
        is_wider = min(line.width, below.width) > widest
        if is_wider and line.number > above.number + 1 and not line.has_number:
            return index

    has_rows_below = any(len(line.cells) > 1 for line in top[start + 1 :])
    is_title_over_no_rows = start == 1 and top[start].filled > 2
    return start if has_rows_below or is_title_over_no_rows else 0
