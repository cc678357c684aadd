"""The ways in which an SQLite file comes to harm."""

import sqlite3
from contextlib import closing
from pathlib import Path


def overwrite(path: Path, table: str = "") -> None:
    path.write_bytes(b"not a database" * 100)


def truncate(path: Path, table: str = "") -> None:
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 100])


def spoil_table(path: Path, table: str) -> None:
    """The file still opens. Only what reads or writes that table meets the damage."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (size,) = connection.execute("PRAGMA page_size").fetchone()
        pages = connection.execute(
            "SELECT rootpage FROM sqlite_master WHERE tbl_name = ? AND rootpage", [table]
        ).fetchall()
    with path.open("r+b") as file:
        for (page,) in pages:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)


HARMS = (overwrite, truncate, spoil_table)
