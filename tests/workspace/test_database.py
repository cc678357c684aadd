import sqlite3
from contextlib import closing

import pytest

from sendoff.model.errors import StorageError, UsageError
from sendoff.workspace.database import Database, Layout

FIRST = "CREATE TABLE notes (text TEXT)"
SECOND = "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 5"


@pytest.fixture
def path(tmp_path):
    with (
        closing(Database(tmp_path / "state.sqlite", Layout([FIRST], "Notes"))) as database,
        database.transaction() as writing,
    ):
        writing.execute("INSERT INTO notes VALUES ('kept')")
    return tmp_path / "state.sqlite"


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        return version, connection.execute("SELECT * FROM notes").fetchall()


def test_a_migration_keeps_the_rows_and_backs_up_first(path):
    assert not list(path.parent.glob("*.backup"))

    Database(path, Layout([FIRST, SECOND], "Notes")).close()

    assert contents(path) == (2, [("kept", 5)])
    assert contents(path.with_name("state.v1.backup")) == (1, [("kept",)])


def test_a_migration_that_fails_changes_nothing(path):
    with pytest.raises(StorageError):
        Database(path, Layout([FIRST, "DELETE FROM notes; DROP TABLE missing"], "Notes"))
    assert contents(path) == (1, [("kept",)])


def test_a_database_from_a_newer_version_is_refused(path):
    with pytest.raises(UsageError, match="newer Sendoff"):
        Database(path, Layout([], "Notes"))
    assert contents(path) == (1, [("kept",)])


def test_a_transaction_that_fails_is_undone(path):
    def delete_then_fail(database):
        with database.transaction() as writing:
            writing.execute("DELETE FROM notes")
            writing.execute("DELETE FROM missing")

    with closing(Database(path, Layout([FIRST], "Notes"))) as database, pytest.raises(StorageError):
        delete_then_fail(database)
    assert contents(path) == (1, [("kept",)])
