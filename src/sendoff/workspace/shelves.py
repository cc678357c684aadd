"""Small named texts in local state, kept per environment: current values, cookies, preferences."""

from collections.abc import Mapping

from sendoff.workspace.database import Database


class Shelf:
    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name

    def read(self, environment_id: str = "") -> dict[str, str]:
        query = "SELECT name, content FROM remembered WHERE shelf = ? AND environment_id = ? ORDER BY rowid"
        return dict(map(tuple, self._database.rows(query, [self._name, environment_id])))

    def write(self, changes: Mapping[str, str | None], environment_id: str = "") -> None:
        """Set these names and leave the others, which another process may be setting. None removes."""
        if not changes:
            return
        with self._database.transaction() as connection:
            for name, content in changes.items():
                key = self._name, environment_id, name
                if content is None:
                    connection.execute(
                        "DELETE FROM remembered WHERE shelf = ? AND environment_id = ? AND name = ?", key
                    )
                else:
                    connection.execute("REPLACE INTO remembered VALUES (?, ?, ?, ?)", (*key, content))
