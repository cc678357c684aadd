"""What the databases share: the bounds of a query, and rows from its records."""

from collections.abc import Iterable, Iterator, Sequence
from time import monotonic

from sendoff.engine.datasets.cells import cell_of
from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.table import repeated_name
from sendoff.model.errors import LimitError, UsageError
from sendoff.model.settings import Limits

CONNECT_SECONDS = 10
"""With the default limit on a query, this fits into the 50 s that a tool call may take."""


def query_failed(cause: object) -> UsageError:
    hint = "Give one SELECT statement that changes nothing."
    return UsageError("query_failed", f"The query failed: {str(cause).strip().rstrip('.')}.", hint)


def overran(limits: Limits) -> LimitError:
    return LimitError("The time that the query takes", "querySeconds", limits.query_seconds)


def rows_of(columns: Sequence[str], records: Iterable[Sequence[object]], limits: Limits) -> Iterator[Row]:
    if repeated := repeated_name(columns):
        message = f'The query gives two columns called "{repeated}".'
        raise UsageError("query_failed", message, "Rename one with AS.")

    size, deadline = 0, monotonic() + limits.query_seconds
    for record in records:
        cells = [cell_of(value.hex() if isinstance(value, bytes) else value) for value in record]
        size += sum(map(len, cells)) + len(cells)
        if size > limits.file_bytes:
            raise LimitError("The size of the query's result", "fileBytes", limits.file_bytes)
        if monotonic() > deadline:
            raise overran(limits)
        yield dict(zip(columns, cells, strict=True))
