"""Rows of a table that may not be data. Test data is odd on purpose, so they are named and still used."""

import re
from collections.abc import Iterator

from sendoff.engine.datasets.cells import looks_numeric
from sendoff.engine.datasets.dataset import Row

_ROWS_SAMPLED = 100
_TOTAL = re.compile(r"(?:(?:grand|sub)[ -]?)?totals?|sum|summe|gesamt|totaal|totale|suma", re.IGNORECASE)


class Doubts:
    """Is shown each row in turn, and keeps only the first few and the last."""

    def __init__(self) -> None:
        self._sample: list[Row] = []
        self._last: Row = {}
        self._count = 0
        self._names: dict[str, str] = {}
        self._names_again_at = 0

    def seen(self, row: Row) -> Row:
        self._count += 1
        self._last = row
        if self._count <= _ROWS_SAMPLED:
            self._sample.append(row)
            self._names = self._names or {column: column for column in row}
        if not self._names_again_at and row == self._names:
            self._names_again_at = self._count
        return row

    def warnings(self, name: str) -> list[str]:
        """They quote no cell, since any could be a credential."""
        return [
            f"Row {number:,} of {name} {doubt}. It is used like any other, so remove it if it is not data."
            for number, doubt in self._found()
        ]

    def _found(self) -> Iterator[tuple[int, str]]:
        if self._names_again_at != 1 and self._begins_with_labels():
            yield 1, "looks like units or more column names, as it has text above a column of numbers"
        if self._names_again_at:
            yield self._names_again_at, "repeats the column names"
        if self._count > 1 and _is_total(self._last):
            yield self._count, "looks like a total"

    def _begins_with_labels(self) -> bool:
        if len(self._sample) < 3 or any(map(looks_numeric, self._sample[0].values())):
            return False
        first, *others = self._sample
        for column in (column for column, cell in first.items() if cell.strip()):
            below = [row[column] for row in others if row[column].strip()]
            if below and all(map(looks_numeric, below)):
                return True
        return False


def _is_total(row: Row) -> bool:
    label, *others = [cell.strip() for cell in row.values() if cell.strip()] or [""]
    return bool(_TOTAL.fullmatch(label.removesuffix(":"))) and any(map(_has_digit, others))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))
