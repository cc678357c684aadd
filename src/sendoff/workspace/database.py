"""The SQLite file of local state, which several processes use at once."""

import sqlite3
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sendoff.model.errors import SendoffError, StorageError, UsageError
from sendoff.model.origins import origin_after
from sendoff.workspace import damage, disk
from sendoff.workspace.migrations import MIGRATIONS

T = TypeVar("T")


class Layout(NamedTuple):
    """What one kind of database is."""

    migrations: Sequence[str]
    contents: str
    """What a person loses with it, in words that can begin a sentence."""

    pragmas: Sequence[str] = ()
    rescued_table: str | None = None
    """A small one that is carried over from a damaged file, where it can still be read."""


STATE = Layout(
    MIGRATIONS,
    "History and runs, and perhaps current values, cookies and the choice of environment,",
    rescued_table="remembered",
)


class _DamagedError(StorageError):
    pass


class Database:
    """Opens `path`; where that cannot be done, works in memory and says why in `warning`.

    A damaged file is set aside as soon as any process finds it so. Each that had it open then moves on to
    the new one, and adds to its `notices`.
    """

    def __init__(self, path: Path, layout: Layout = STATE, notices: list[str] | None = None) -> None:
        self._path = path
        self._layout = layout
        self._notices = [] if notices is None else notices
        self._identity: int | None = None
        self._failure: StorageError | None = None
        self.warning: str | None = None
        self._open()

    def insist_on_file(self) -> None:
        """For a question that the stand-in in memory would answer wrongly, such as what was sent before."""
        if self._failure and self._path.is_file() and self._path.stat().st_size:
            raise self._failure

    def rows(self, query: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self._ask(lambda connection: connection.execute(query, parameters).fetchall())

    def numbers(self, query: str, parameters: Sequence[object] = ()) -> Sequence[int]:
        """One column of integers, in a small part of the memory that `rows` would take."""
        return self._ask(
            lambda connection: array("q", (it[0] for it in connection.execute(query, parameters)))
        )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._mending() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._identity = None
        self._connection.close()

    def _ask(self, question: Callable[[sqlite3.Connection], T]) -> T:
        with self._translated():
            if self._connection.in_transaction:  # which has to fail as a whole
                return question(self._connection)
        with suppress(_DamagedError), self._mending() as connection:
            return question(connection)
        with self._translated():
            return question(self._connection)

    @contextmanager
    def _mending(self) -> Iterator[sqlite3.Connection]:
        """Gives the connection to the file that is there now, and replaces that if it proves damaged."""
        is_gone = self._identity is not None and self._identity != damage.identity_of(self._path)
        if is_gone and self._path.parent.is_dir():
            self._connection.close()
            self._open()
        try:
            with self._translated():
                yield self._connection
        except _DamagedError:
            rescued = self._rescue()
            self._connection.close()
            self._open(is_damaged=True, rescued=rescued)
            raise

    def _open(self, *, is_damaged: bool = False, rescued: Sequence[sqlite3.Row] = ()) -> None:
        before = self._identity
        try:
            with self._translated(), disk.locked(self._path.with_suffix(".lock")):
                # Another process may have been first, and then what is there now is its new file.
                if is_damaged and damage.identity_of(self._path) == before:
                    self._start_anew(rescued)
                else:
                    self._tell_if_set_aside(before)
                    self._connect_or_start_anew()
                self._identity = damage.identity_of(self._path)
        except StorageError as error:
            self._identity, self._failure = None, error
            self.warning = f"History and current values are not being kept. {error} {error.problem.hint}"
            with self._translated():
                self._connection = _connect(None, self._layout)

    def _connect_or_start_anew(self) -> None:
        try:
            with self._translated():
                self._connection = _connect(self._path, self._layout)
        except _DamagedError:
            self._start_anew(())

    def _start_anew(self, rescued: Sequence[sqlite3.Row]) -> None:
        self._tell(damage.set_aside(self._path))
        self._connection = _connect(self._path, self._layout)
        for row in rescued:
            values = ", ".join("?" * len(row))
            self._connection.execute(
                f"INSERT OR IGNORE INTO {self._layout.rescued_table} VALUES ({values})", row
            )

    def _rescue(self) -> list[sqlite3.Row]:
        with suppress(sqlite3.Error):
            if table := self._layout.rescued_table:
                return self._connection.execute(f"SELECT * FROM {table}").fetchall()
        return []

    def _tell_if_set_aside(self, identity: int | None) -> None:
        for file in damage.damaged_in(self._path.parent) if identity is not None else ():
            if damage.identity_of(file) == identity:
                self._tell(file)

    def _tell(self, kept: Path) -> None:
        notice = (
            f"{self._path.name} was damaged, and is set aside as {kept}. {self._layout.contents} start anew."
        )
        if notice not in self._notices:
            self._notices.append(notice)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise _storage_error(self._path, error) from error


def _storage_error(path: Path, error: sqlite3.Error) -> SendoffError:
    name = getattr(error, "sqlite_errorname", "")
    if name in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE"):
        return disk.disk_full(path)
    # Python's own error for a cell that is no longer text has no name, and quotes the cell.
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) or str(error).startswith("Could not decode"):
        return _DamagedError("database_damaged", f"{path} was damaged.", "Try again, with the new one.")
    return StorageError(
        "database_failed", f"Could not use {path}: {error}.", "Check the folder's permissions."
    )


def _connect(path: Path | None, layout: Layout) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path or ":memory:", timeout=disk.LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        connection.row_factory = sqlite3.Row
        connection.create_function("casefold", 1, str.casefold)  # SQLite's lower() knows only ASCII
        connection.create_function("origin_after", 2, origin_after)
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", *layout.pragmas):
            connection.execute(f"PRAGMA {pragma}")
        _migrate(connection, path, layout.migrations)
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(connection: sqlite3.Connection, path: Path | None, migrations: Sequence[str]) -> None:
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise UsageError("newer_format", f"{path} was written by a newer Sendoff.", "Upgrade Sendoff.")

    if path and 0 < version < len(migrations):
        with closing(sqlite3.connect(path.with_suffix(f".v{version}.backup"))) as backup:
            connection.backup(backup)
    for number, script in enumerate(migrations[version:], start=version + 1):
        connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT;")
