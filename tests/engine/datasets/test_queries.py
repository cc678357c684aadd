import os
import sqlite3
import sys
from contextlib import closing

import pytest

from sendoff.engine.datasets import open_dataset
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits
from sendoff.operations.areas.secrets import permit
from tests.engine.datasets.conftest import PASSWORD, TABLE
from tests.engine.sending import failure, refusing
from tests.support.project import AGENT

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")

USERS = [{"id": "1", "code": "007"}, {"id": "2", "code": "Köln"}]
SERVERS = ("postgresql", "mariadb")
DATABASES = ("sqlite", *SERVERS)


@pytest.fixture
async def query(request, project, monkeypatch):
    """Gives the rows of a query on the database that the test is parametrised with."""
    source = "shop.db"
    if request.param == "sqlite":
        with closing(sqlite3.connect(project.root / source, isolation_level=None)) as connection:
            for statement in TABLE:
                connection.execute(statement)
    else:
        source = "env:SHOP_DB"
        monkeypatch.setenv("SHOP_DB", request.getfixturevalue(request.param))
        await project.run(permit, variables=["SHOP_DB"])
    return lambda sql, network=None: list(open_dataset(project.dispatcher.session, source, sql, network))


@pytest.mark.parametrize("query", DATABASES, indirect=True)
def test_a_query_gives_its_rows_in_its_order(query):
    rows = query(
        "-- all\nWITH u AS (SELECT * FROM users) SELECT * FROM u WHERE code LIKE '%' ORDER BY id DESC; -- end"
    )

    assert rows == USERS[::-1]
    assert (rows[1]["id"].data, hasattr(rows[1]["code"], "data")) == (1, False)


@pytest.mark.parametrize(
    ("query", "cells"),
    [
        ("sqlite", {"1.5": ("1.5", 1.5), "NULL": ("null", None), "x'00ff'": "00ff", "';'": ";"}),
        (
            "postgresql",
            {
                "12345678901234567890": ("12345678901234567890", 12345678901234567890),
                "1.10": ("1.10", 1.1),
                "'NaN'::float": "NaN",
                "true": ("true", True),
                "NULL": ("null", None),
                "ARRAY[1.10, 2]": ("[1.10,2]", [1.1, 2]),
                """'{"a": 1.10}'::jsonb""": ('{"a":1.10}', {"a": 1.1}),
                "'infinity'::date": "infinity",
                "interval '1 month'": "1 mon",
                "ROW(1, 'a')": "(1,a)",
            },
        ),
        (
            "mariadb",
            {
                "12345678901234567890": ("12345678901234567890", 12345678901234567890),
                "1.10": ("1.10", 1.1),
                "NULL": ("null", None),
                "TIME '26:03:00'": "26:03:00",
                "TIMESTAMP '2024-01-31 14:05:09'": "2024-01-31 14:05:09",
                "x'00ff'": "00ff",
            },
        ),
    ],
    indirect=["query"],
)
def test_cells_keep_the_text_that_the_database_prints(query, cells):
    (row,) = query("SELECT " + ", ".join(f"{sql} AS c{index}" for index, sql in enumerate(cells)))

    assert [(cell, cell.data) if hasattr(cell, "data") else cell for cell in row.values()] == [
        *cells.values()
    ]


@pytest.mark.parametrize(
    ("query", "particular"),
    [
        ("sqlite", ["ATTACH 'other.db' AS other", "VACUUM INTO 'other.db'", "PRAGMA query_only = OFF"]),
        (
            "postgresql",
            [
                "SELECT nextval('counter')",
                "WITH gone AS (DELETE FROM users RETURNING *) SELECT * FROM gone",
                "SELECT 1; COMMIT; DELETE FROM users",
                "SELECT set_config('transaction_read_only', 'off', false)",
                "COPY users TO STDOUT",
            ],
        ),
        (
            "mariadb",
            [
                "SELECT nextval(counter)",
                "SELECT * FROM users INTO OUTFILE 'copy.txt'",
                "SET STATEMENT tx_read_only = 0 FOR DELETE FROM users RETURNING id",
                "BEGIN NOT ATOMIC SET SESSION tx_read_only = 0; DROP TABLE users; END",
            ],
        ),
    ],
    indirect=["query"],
)
def test_a_query_can_change_nothing(query, particular, tmp_path):
    writes = ["DELETE FROM users RETURNING id", "DROP TABLE users", "CREATE TEMPORARY TABLE t (a INTEGER)"]

    for statement in (*writes, "SELECT 1; SELECT 2", *particular):
        with pytest.raises(SendoffError, match="The query failed"):
            query(statement)

    assert query("SELECT * FROM users ORDER BY id") == USERS
    assert not list(tmp_path.rglob("other.db"))


@pytest.mark.parametrize("query", DATABASES, indirect=True)
def test_a_result_that_cannot_drive_a_run_is_refused(query, project):
    project.dispatcher.session.limits = Limits(file_bytes=100)
    faults = {
        "SELECT * FROM users WHERE id > 2": "has no rows",
        "SELECT id, code AS id FROM users": 'two columns called "id"',
        "SELECT absent FROM users": "absent",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n": "limit fileBytes",
    }
    for statement, told in faults.items():
        with pytest.raises(SendoffError, match=told):
            query(statement)


@pytest.mark.parametrize(
    ("query", "endless"),
    [
        ("sqlite", "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"),
        ("postgresql", "SELECT pg_sleep(600)"),
        ("mariadb", "SELECT SLEEP(600) FROM users"),
    ],
    indirect=["query"],
)
def test_a_query_that_takes_too_long_is_stopped_and_the_limit_named(query, endless, project):
    project.dispatcher.session.limits = Limits(query_seconds=1)

    with pytest.raises(SendoffError, match="querySeconds"):
        query(endless)


@pytest.mark.parametrize("query", ["sqlite"], indirect=True)
def test_a_file_with_one_table_needs_no_query(query):
    assert query("") == USERS


@pytest.mark.parametrize("query", SERVERS, indirect=True)
def test_the_network_guard_applies_to_a_database(query):
    with pytest.raises(SendoffError, match="env:SHOP_DB is on this machine or a private network"):
        query("SELECT 1", NetworkPolicy(block_private=True))

    assert query("SELECT 1 AS a", NetworkPolicy(True, ("127.0.0.1",))) == [{"a": "1"}]


@pytest.mark.parametrize("query", SERVERS, indirect=True)
async def test_the_password_is_a_secret(query, project):
    shown = await project.call("read_dataset", AGENT, path="env:SHOP_DB", query=f"SELECT '{PASSWORD}' AS a")

    assert shown["items"] == [{"a": "***"}]


async def test_a_url_that_cannot_be_used_is_explained_without_quoting_it(project, monkeypatch, mariadb):
    async def code_for(url, path="env:SHOP_DB"):
        monkeypatch.setenv("SHOP_DB", url)
        problem = await failure(project.call("read_dataset", AGENT, path=path, query="SELECT 1"))
        assert "Zk4" not in problem.message + problem.hint
        return problem.code

    assert await code_for(mariadb) == "variable_refused"
    assert await code_for(mariadb, path=mariadb) == "database_url_refused"

    await project.run(permit, variables=["SHOP_DB"])
    assert await code_for("") == "unresolved_variable"
    assert await code_for(mariadb.replace("%40", "@")) == "invalid_database_url"
    assert await code_for(mariadb + "?sslmode=require") == "invalid_database_url"
    assert await code_for(mariadb + "?ssl=true") == "database_unreachable"
    assert await code_for(mariadb.replace("word", "")) == "database_unreachable"
    with refusing() as address:
        assert await code_for(f"postgres://owner:Zk4pass@{address}/shop") == "database_unreachable"


@pytest.mark.parametrize(
    ("query", "option"), [("postgresql", "schema=public"), ("mariadb", "ssl_ca=absent")], indirect=["query"]
)
def test_an_option_that_cannot_be_used_is_named_as_the_cause(query, option, monkeypatch):
    monkeypatch.setenv("SHOP_DB", f"{os.environ['SHOP_DB']}?{option}")

    with pytest.raises(SendoffError, match="has an option"):
        query("SELECT 1")


@pytest.mark.parametrize("query", ["postgresql"], indirect=True)
def test_a_missing_driver_gives_the_command_that_installs_it(query, monkeypatch):
    monkeypatch.delitem(sys.modules, "sendoff.engine.datasets.postgresql", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)

    with pytest.raises(SendoffError) as raised:
        query("SELECT 1")

    assert "pip install 'sendoff[databases]'" in raised.value.problem.hint
