"""The SQLite file of captured traffic, and the ids of what is in it."""

import json
import re
from typing import TYPE_CHECKING

from sendoff.model.errors import UsageError
from sendoff.workspace.database import Database, Layout

if TYPE_CHECKING:
    from sendoff.workspace.workspace import Workspace

_MIGRATIONS = (
    """
    CREATE TABLE exchanges (
        position INTEGER PRIMARY KEY AUTOINCREMENT,
        bytes_so_far INTEGER NOT NULL,  -- of all those before it, so that pruning by size adds nothing up
        size INTEGER NOT NULL,
        time TEXT NOT NULL,
        method TEXT NOT NULL,
        host TEXT NOT NULL,
        program TEXT NOT NULL,
        status INTEGER,
        has_failed INTEGER NOT NULL,
        line TEXT NOT NULL,
        heading TEXT NOT NULL,
        words TEXT NOT NULL,
        detail TEXT NOT NULL
    );
    CREATE INDEX exchanges_by_size ON exchanges (bytes_so_far);
    CREATE TABLE hits (rule TEXT PRIMARY KEY, count INTEGER NOT NULL)
    """,
)
_LAYOUT = Layout(_MIGRATIONS, "The captured exchanges", pragmas=["secure_delete = ON"])
_ID = re.compile(r"c?(\d{1,17})", re.ASCII)


def traffic_database(workspace: "Workspace") -> Database:
    return workspace.open_database("traffic.sqlite", _LAYOUT)


def id_at(position: int) -> str:
    return f"c{position}"


def position_of(exchange_id: str) -> int:
    if found := _ID.fullmatch(exchange_id.strip().lower()):
        return int(found[1])
    raise UsageError(
        "invalid_arguments", f'"{exchange_id}" is not the id of an exchange.', "One is like c12."
    )


def name_of(workspace: "Workspace", exchange_id: str) -> str:
    query = "SELECT line FROM exchanges WHERE position = ?"
    for row in workspace.kept(traffic_database).rows(query, [position_of(exchange_id)]):
        return "{method} {url}".format_map(json.loads(row[0]))
    raise UsageError("not_found", f"There is no exchange {exchange_id}.", "Old traffic makes room for new.")
