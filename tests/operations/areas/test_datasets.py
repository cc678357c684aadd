import sqlite3
from contextlib import closing

import pytest

from tests.engine.sending import failure
from tests.support.project import AGENT


async def test_files_are_listed_with_their_tables_or_their_fault(project, tmp_path):
    project.write({"datasets/a/b.csv": "id\n1\n", "datasets/notes.md": "", "datasets/old.xlsx": "?"})
    with closing(sqlite3.connect(project.root / "datasets/shop.db")) as connection:
        connection.execute("CREATE TABLE users (id)")

    table, broken, database = (await project.call("list_datasets", AGENT))["items"]

    assert table == {"path": "datasets/a/b.csv", "format": "csv", "sizeBytes": 5}
    assert (broken["problem"]["code"], database["tables"]) == ("broken_file", ["users"])


async def test_rows_come_in_pages_with_credentials_masked(project):
    project.write({"datasets/a.csv": f"id,password,note\n1,a,b\n007,pw,ghp_{'a' * 36}\n3,,\n"})

    page = await project.call("read_dataset", AGENT, path="datasets/a.csv", limit=1, cursor="1")

    assert page["items"] == [{"id": "007", "password": "***", "note": "***"}]
    assert (page["total"], page["nextCursor"]) == (3, "2")
    assert page["columns"][0] == {"name": "id", "kinds": ["number", "string"]}


async def test_an_agent_reads_nothing_outside_the_workspace(project, tmp_path):
    (tmp_path / "outside.csv").write_text("id\n1\n")

    assert (await failure(project.call("read_dataset", AGENT, path="../outside.csv"))).code == "path_refused"


async def test_a_row_is_added_in_the_files_own_style(project):
    project.write({"datasets/a.jsonl": b'{"id": 1}\r\n{"id": 2}'})

    added = await project.call("add_dataset_row", AGENT, path="a.jsonl", row='{"id": 1.10, "note": "a\\nb"}')

    assert added == {"path": "datasets/a.jsonl", "total": 3}
    assert project.read("datasets/a.jsonl") == '{"id": 1}\r\n{"id": 2}\r\n{"id":1.10,"note":"a\\nb"}\r\n'


@pytest.mark.parametrize(
    ("path", "row", "code"),
    [
        ("new.jsonl", {"login": {"password": "hunter22"}}, "secret_refused"),
        ("new.csv", {"id": 1}, "invalid_arguments"),
        ("datasets/../new.jsonl", {"id": 1}, "invalid_arguments"),
        ("broken.jsonl", {"id": 1}, "broken_file"),
    ],
)
async def test_a_refused_row_changes_nothing(project, path, row, code):
    project.write({"datasets/broken.jsonl": "{"})

    assert (await failure(project.call("add_dataset_row", AGENT, path=path, row=row))).code == code
    assert (list(project.root.rglob("new.*")), project.read("datasets/broken.jsonl")) == ([], "{")
