"""A damaged database is set aside with a message, and work goes on."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sendoff.model.errors import StorageError
from sendoff.workspace.damage import damaged_in
from sendoff.workspace.database import Database, Layout
from tests.engine.sending import failure
from tests.support.agents import local_client
from tests.support.capture import keep_some_traffic
from tests.support.damage import HARMS, overwrite, spoil_table

NOTES = Layout(["CREATE TABLE notes (text TEXT); CREATE TABLE spoilt (text TEXT)"], "Notes")
MEETS_THE_DAMAGE = f"""
import sys
from pathlib import Path
from sendoff.workspace.database import Database, Layout

print(flush=True)
sys.stdin.readline()
database = Database(Path(sys.argv[1]), {NOTES!r})
database.rows("SELECT * FROM spoilt")
with database.transaction() as connection:
    connection.execute("INSERT INTO notes VALUES ('new')")
"""


@pytest.fixture
def path(tmp_path):
    Database(tmp_path / "notes.sqlite", NOTES).close()
    return tmp_path / "notes.sqlite"


def notes(database):
    return [row[0] for row in database.rows("SELECT text FROM notes")]


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize(
    ("file", "table", "tool"),
    [
        ("sample/.sendoff/state.sqlite", "history", "history_list"),
        ("sample/.sendoff/traffic.sqlite", "exchanges", "debugger_exchanges"),
        ("sample/.sendoff/drift.sqlite", "events", "drift_events"),
        ("home/models.db", "calls", "llm_usage"),
    ],
)
async def test_each_database_is_kept_and_an_agent_is_told_once(sample, tmp_path, harm, file, table, tool):
    keep_some_traffic(sample)
    await sample.call(tool)
    await sample.restart()
    harm(path := tmp_path / file, table)
    size = path.stat().st_size

    async with local_client(sample) as client:
        first, second = [await client.call_tool(tool, {}) for _ in range(2)]

    (kept,) = damaged_in(path.parent)
    (notice,) = first.structured_content["notices"]
    assert notice.startswith(f"{path.name} was damaged, and is set aside as {kept}.")
    assert any("was damaged" in block.text for block in first.content)
    assert (first.is_error, second.is_error, kept.stat().st_size) == (False, False, size)
    assert "notices" not in second.structured_content
    assert str(kept.parent) in str(await sample.call("what_needs_attention"))


async def test_a_run_that_meets_the_damage_goes_on_with_its_environment(sample):
    spoil_table(sample.root / ".sendoff/state.sqlite", "history")

    run = await sample.call("run_collection", collection="Shop")

    assert (run["verdict"], run["environment"], len(run["notices"])) == ("CLEAN", "Local", 1)
    assert any("were not saved" in warning for warning in run["warnings"])
    assert (await sample.call("get_run", run_id=run["runId"]))["verdict"] == "CLEAN"
    assert (await sample.call("send_request", collection="Shop", request="Get order"))["status"] == 200


async def test_nothing_is_sent_by_a_call_that_finds_its_environment_lost(sample, api):
    overwrite(sample.root / ".sendoff/state.sqlite")

    problem = await failure(sample.call("send_request", url=api.url))

    assert (problem.code, api.received) == ("database_damaged", [])
    assert "No environment is active" in problem.hint


@pytest.mark.parametrize("meets_it_too", [True, False])
def test_another_connection_follows_to_the_new_file_and_leaves_it_be(path, meets_it_too):
    spoil_table(path, "spoilt")
    told = [], []
    with closing(Database(path, NOTES, told[0])) as first, closing(Database(path, NOTES, told[1])) as second:

        def find_it_first():
            first.rows("SELECT * FROM spoilt")
            first.rows("INSERT INTO notes VALUES ('first')")

        def be_overtaken():
            with second.transaction():
                find_it_first()
                second.rows("SELECT * FROM spoilt")

        if meets_it_too:
            with pytest.raises(StorageError, match="was damaged"):
                be_overtaken()
        else:
            find_it_first()
        second.rows("INSERT INTO notes VALUES ('second')")

        assert notes(first) == notes(second) == ["first", "second"]
    assert len(damaged_in(path.parent)) == len(told[0]) == 1
    assert told[0] == told[1]


@pytest.mark.parametrize("harm", [overwrite, spoil_table])
def test_processes_that_meet_it_at_once_set_aside_one_file(path, harm):
    harm(path, "spoilt")
    command = [sys.executable, "-c", MEETS_THE_DAMAGE, path]
    racers = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    for racer in racers:
        racer.stdout.readline()
        racer.stdout.close()
    for racer in racers:
        racer.stdin.close()

    assert [racer.wait() for racer in racers] == [0, 0]
    assert len(damaged_in(path.parent)) == 1
    with closing(Database(path, NOTES)) as database:
        assert notes(database) == ["new", "new"]


def test_a_file_that_cannot_be_moved_is_left_and_work_goes_on_in_memory(path):
    overwrite(path)
    Path(path.parent, "damaged").write_text("in the way")

    with closing(Database(path, NOTES)) as database:
        assert notes(database) == []
        assert "not being kept" in database.warning
        with pytest.raises(StorageError):
            database.insist_on_file()
    assert path.read_bytes().startswith(b"not a database")
