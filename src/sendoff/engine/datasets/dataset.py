"""Rows that were read once, to the end, and can be gone through as often as a run needs."""

import pickle
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from tempfile import SpooledTemporaryFile

from sendoff.model.errors import UsageError
from sendoff.model.settings import MEGABYTE
from sendoff.workspace import disk

Row = Mapping[str, str]
"""Cells by column name. A cell that a script should get as more than text is a `TypedText`."""


class Dataset:
    """Keeps its rows in a private temporary file.

    So a fault in the last row is known before anything is sent, a source that changes during a run does
    not change the run, and no database connection stays open.
    """

    def __init__(self, name: str, rows: Iterable[Row]) -> None:
        self.name = name
        self.warnings: list[str] = []
        self._length = 0
        self._lock = threading.Lock()
        self._spool = SpooledTemporaryFile(max_size=MEGABYTE)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)

        columns: dict[str, str] = {}
        with disk.writing(f"a temporary copy of {name}"):
            for row in rows:
                pickle.dump(row, self._spool)
                self._length += 1
                columns.update(row)
        self.columns = tuple(columns)

        if not self._length:
            hint = "A run needs at least one. Add a row below the column names, or widen the query."
            raise UsageError("no_rows", f"{name} has no rows of data.", hint)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Row]:
        position = 0
        for _ in range(self._length):
            with self._lock:  # every iterator has a position of its own in the one file
                self._spool.seek(position)
                row = pickle.load(self._spool)
                position = self._spool.tell()
            yield row
