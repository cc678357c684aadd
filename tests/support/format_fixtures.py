"""Workspaces as an earlier Sendoff left them, in tests/fixtures, each with what it read from them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from tests.support import REPOSITORY

FIXTURES = REPOSITORY / "tests" / "fixtures"
READINGS = "readings.json"
LOCAL_STATE = "local-state"
"""It is kept under another name than .sendoff, which git would pass over."""

_PROSE_OR_OF_THE_MOMENT = frozenset(
    (
        "message",
        "hint",
        "reason",
        "summary",
        "notes",
        "warnings",
        "more",
        "nextRunAt",
        "nextCursor",
        "commands",
    )
)


def lay_out(fixture: Path, root: Path, home: Path) -> None:
    shutil.copytree(fixture / "workspace", root)
    shutil.copytree(fixture / LOCAL_STATE, root / ".sendoff")
    shutil.copytree(fixture / "home", home, dirs_exist_ok=True)
    name_workspace(home / "models.db", str(root.resolve()))


def name_workspace(record_of_use: Path, path: str) -> None:
    """The record of models' use knows a workspace by its path."""
    with closing(sqlite3.connect(record_of_use)) as connection, connection:
        connection.execute("UPDATE calls SET workspace = ?", [path])


def readings_of(fixture: Path) -> list[dict[str, Any]]:
    return json.loads((fixture / READINGS).read_bytes())


def lasting(result: Any) -> Any:
    """Without what a later version may word otherwise, or a later day would change."""
    if isinstance(result, dict):
        return {key: lasting(value) for key, value in result.items() if key not in _PROSE_OR_OF_THE_MOMENT}
    return list(map(lasting, result)) if isinstance(result, list) else result


def rows_in(database: Path) -> dict[str, int]:
    with closing(sqlite3.connect(database)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for (name,) in tables}
