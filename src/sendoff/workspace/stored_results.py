"""A run's results as a sequence that stays in the database, so that a long run need not fit in memory."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, overload

from sendoff.model.runs import RequestResult
from sendoff.workspace.database import Database

_AT_ONCE = 500
_BY_ROWID = """
    SELECT result FROM json_each(?) AS wanted CROSS JOIN run_results ON run_results.rowid = wanted.value
"""


@dataclass(frozen=True)
class StoredResults(Sequence[RequestResult]):
    database: Database
    rowids: Sequence[int]
    change: Callable[[RequestResult], RequestResult] | None = None

    def changed(self, change: Callable[[RequestResult], RequestResult]) -> Self:
        return replace(self, change=change)

    def __len__(self) -> int:
        return len(self.rowids)

    def __iter__(self) -> Iterator[RequestResult]:
        for start in range(0, len(self), _AT_ONCE):
            yield from self[start : start + _AT_ONCE]

    @overload
    def __getitem__(self, place: int) -> RequestResult: ...
    @overload
    def __getitem__(self, place: slice) -> list[RequestResult]: ...
    def __getitem__(self, place: int | slice) -> RequestResult | list[RequestResult]:
        return (
            self._read(self.rowids[place])
            if isinstance(place, slice)
            else self._read([self.rowids[place]])[0]
        )

    def _read(self, rowids: Sequence[int]) -> list[RequestResult]:
        rows = self.database.rows(_BY_ROWID, [json.dumps(list(rowids))])
        results = [RequestResult.model_validate_json(row[0]) for row in rows]
        return list(map(self.change, results)) if self.change else results
