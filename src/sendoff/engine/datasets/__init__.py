"""The rows that drive a run, from a file or a database. Cells keep their text, so `007` survives."""

import re
from collections.abc import Iterator
from pathlib import Path

from sendoff.engine.datasets.dataset import Dataset, Row
from sendoff.engine.datasets.files import format_of, read_file
from sendoff.engine.datasets.server import DRIVERS, PREFIX, Server, find_server
from sendoff.engine.extras import import_extra
from sendoff.engine.session import Session
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import UsageError
from sendoff.model.settings import Limits

__all__ = ["Dataset", "Row", "is_database_url", "open_dataset"]

_DATABASE_URL = re.compile(rf"(?:{'|'.join(DRIVERS)})(?:\+\w+)?:[/\\]", re.IGNORECASE)


def is_database_url(text: str) -> bool:
    return bool(_DATABASE_URL.match(text))


def open_dataset(
    session: Session, source: str | Path, query: str = "", network: NetworkPolicy | None = None
) -> Dataset:
    """Read a source to its end. That blocks, so async code calls this in a thread.

    A `str` comes from an agent or a workspace file, and is confined. A `Path` is a person's own choice.
    Either may be `env:NAME`, a variable that holds a database's URL.
    """
    name, query = str(source), query.strip()
    if is_database_url(name):
        hint = "Put it in an environment variable, run `sendoff allow env NAME`, and give env:NAME."
        raise UsageError("database_url_refused", "A database's URL is a secret, and is not taken here.", hint)
    if name.startswith(PREFIX):
        server = find_server(session, name, network or NetworkPolicy())
        return Dataset(name, _query_server(server, query, session.limits))

    path = source if isinstance(source, Path) else session.confine(source)
    rows = read_file(path, query, session.limits)
    return _table(path.name, rows) if format_of(path) in ("csv", "xlsx") else Dataset(path.name, rows)


def _table(name: str, rows: Iterator[Row]) -> Dataset:
    from sendoff.engine.datasets.doubts import Doubts  # like the readers, only for a run with data

    doubts = Doubts()
    dataset = Dataset(name, map(doubts.seen, rows))
    dataset.warnings = doubts.warnings(name)
    return dataset


def _query_server(server: Server, query: str, limits: Limits) -> Iterator[Row]:
    if not query:
        message = f"{server.name} is a database, and needs a query."
        raise UsageError("query_required", message, "Give one, such as SELECT * FROM a_table.")
    driver = import_extra(f"{__package__}.{DRIVERS[server.url.scheme]}", "databases", server.name)
    yield from driver.read(server, query, limits)
