"""Every workspace and database that a released Sendoff has written still opens whole."""

import pytest

from sendoff.contracts.access.rules import Rules
from sendoff.llm.ledger import Ledger
from sendoff.model.documents import FORMAT
from sendoff.model.scenarios import Scenario
from tests.support.format_fixtures import FIXTURES, LOCAL_STATE, lay_out, readings_of, rows_in
from tests.support.project import Project


@pytest.fixture(params=range(1, FORMAT + 1))
def fixture(request):
    return FIXTURES / f"format-{request.param}"


@pytest.fixture
async def old(fixture, tmp_path, home):
    lay_out(fixture, tmp_path / "old", home)
    project = Project(tmp_path / "old")
    yield project
    await project.close()


def as_far_as(recorded, result):
    """`result` without the keys that have been added since."""
    if isinstance(recorded, dict) and isinstance(result, dict):
        return {key: as_far_as(recorded[key], value) for key, value in result.items() if key in recorded}
    if isinstance(recorded, list) and isinstance(result, list) and len(recorded) == len(result):
        return list(map(as_far_as, recorded, result))
    return result


async def test_tools_read_from_it_what_they_did_then(fixture, old):
    for reading in readings_of(fixture):
        result = await old.call(reading["tool"], **reading["arguments"])

        assert as_far_as(reading["result"], result) == reading["result"], reading["tool"]
        assert "notices" not in result


async def test_no_file_is_broken(old):
    read = old.dispatcher.session.workspace.store.read

    findings = (await old.call("what_needs_attention"))["items"]

    assert [it for it in findings if it["kind"] in ("file", "workspace", "monitor")] == []
    assert (await old.call("lint_tests"))["errors"] == 0
    assert (await old.call("list_mcp_servers"))["total"] > 0
    assert read("access/shop.yaml", Rules).endpoints
    assert read("scenarios/flaky.yaml", Scenario).faults
    assert "get_order" in str(
        await old.call("mcp_auto_test", server="Shop tools", filter_tools=["get_order"])
    )


async def test_its_databases_keep_every_row_and_its_trash_can_be_restored(fixture, old, home):
    session = old.dispatcher.session
    copies = {
        file.name: old.root / ".sendoff" / file.name for file in (fixture / LOCAL_STATE).glob("*.sqlite")
    }
    before = {file: rows_in(file) for file in (*copies.values(), home / "models.db")}

    for tool in ("history_list", "debugger_exchanges", "drift_events"):
        await old.call(tool)
    (deleted,) = (await old.call("list_trash"))["items"]
    await old.call("restore_item", trash_id=deleted["trashId"])

    for file, tables in before.items():
        assert [name for name, rows in tables.items() if rows_in(file).get(name, 0) < rows] == []
    assert Ledger(session.home, session.workspace).latest(36_500, 1)
    assert session.workspace.environment(None).name == "Local"
    assert "shop.example/old" in old.read("collections/kinds/unwanted.yaml")
