"""A query on a SQLite file, which can change nothing and open no other file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic

from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.queries import overran, query_failed, rows_of
from sendoff.model.errors import BrokenFileError, UsageError
from sendoff.model.settings import Limits

_TABLES = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
_STEPS_BETWEEN_LOOKS_AT_THE_CLOCK = 100_000


def read(path: Path, query: str, limits: Limits) -> Iterator[Row]:
    query = query or _query_of_only_table(path, limits)
    with _connected(path, limits) as connection:
        try:
            cursor = connection.execute(query)
            yield from rows_of([column[0] for column in cursor.description or ()], cursor, limits)
        except sqlite3.Error as error:
            is_late = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT
            raise overran(limits) if is_late else query_failed(error) from None


def tables(path: Path, limits: Limits) -> list[str]:
    with _connected(path, limits) as connection:
        return sorted(name for (name,) in connection.execute(_TABLES))


def _query_of_only_table(path: Path, limits: Limits) -> str:
    names = tables(path, limits)
    if len(names) != 1:
        hint = f"Give one, such as SELECT * FROM a_table. Its tables are: {', '.join(names) or 'none'}."
        raise UsageError("query_required", f"{path.name} is a database, and needs a query.", hint)
    quoted = names[0].replace('"', '""')
    return f'SELECT * FROM "{quoted}"'


@contextmanager
def _connected(path: Path, limits: Limits) -> Iterator[sqlite3.Connection]:
    deadline = monotonic() + limits.query_seconds
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            connection.execute("PRAGMA query_only = ON")  # `mode=ro` alone allows temporary tables
            connection.execute(_TABLES)  # so that a damaged file is not blamed on the query
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, min(limits.file_bytes, 2**31 - 1))
            connection.set_authorizer(_authorize)
            connection.set_progress_handler(lambda: monotonic() > deadline, _STEPS_BETWEEN_LOOKS_AT_THE_CLOCK)
            yield connection
    except sqlite3.Error as error:
        raise BrokenFileError(path.name, None, f"SQLite cannot read it: {error}.") from None


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    """`VACUUM INTO` attaches too, and some pragmas act on the whole process. Full-text search needs one."""
    is_refused = action == sqlite3.SQLITE_ATTACH or (
        action == sqlite3.SQLITE_PRAGMA and subject != "data_version"
    )
    return sqlite3.SQLITE_DENY if is_refused else sqlite3.SQLITE_OK
