"""The kinds of data file. A new one is a module with `read`, and a line in `_FORMATS`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from sendoff.engine.datasets.dataset import Row
from sendoff.model.errors import LimitError, UsageError
from sendoff.model.settings import Limits
from sendoff.workspace import disk

_FORMATS = {
    "csv": (".csv", ".tsv", ".txt"),
    "json": (".json",),
    "jsonl": (".jsonl", ".ndjson"),
    "xlsx": (".xlsx", ".xlsm"),
    "sqlite": (".sqlite", ".sqlite3", ".db"),
}
_HOLD_TABLES = ("xlsx", "sqlite")


def format_of(path: Path) -> str | None:
    return next((name for name, suffixes in _FORMATS.items() if path.suffix.lower() in suffixes), None)


def read_file(path: Path, query: str, limits: Limits) -> Iterator[Row]:
    with _reader(path, limits) as reader:
        if query and format_of(path) not in _HOLD_TABLES:
            message = f"{path.name} is not a database or a workbook, so it takes no query."
            raise UsageError("query_not_supported", message, "Leave the query out.")
        yield from reader.read(path, query, limits)


def tables_in(path: Path, limits: Limits) -> list[str] | None:
    """A database's tables, or a workbook's sheets."""
    if format_of(path) not in _HOLD_TABLES:
        return None
    with _reader(path, limits) as reader:
        return list(reader.tables(path, limits))


@contextmanager
def _reader(path: Path, limits: Limits) -> Iterator[ModuleType]:
    name = format_of(path)
    if name is None:
        message = f"{path.name} is not a kind of data file that Sendoff reads."
        raise UsageError("unknown_format", message, "Use a .csv, .tsv, .json, .jsonl, .xlsx or .sqlite file.")
    try:
        is_too_large = path.stat().st_size > limits.file_bytes
        if is_too_large and name != "sqlite":  # of a database, only the query's result is read
            raise LimitError(f"The size of {path.name}", "fileBytes", limits.file_bytes)
        yield import_module(f"{__package__}.{name}_file")
    except OSError as error:
        raise disk.unreadable(path, error) from error
