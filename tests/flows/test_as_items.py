"""Test files are items like any other: they are found, renamed, moved, copied, deleted and restored."""

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.flow_organising import add_to_tests, get_test_tree
from sendoff.operations.areas.project import diagnose_workspace
from tests.support.flows import Flows
from tests.support.project import AGENT, Project

SUITE = "setup: [orders/create.yaml]  # first\ntests: [orders, 'tests/orders/*.yaml', Caller]\n"


@pytest.fixture(autouse=True)
def files(flows: Flows, project: Project) -> None:
    flows.answer("/ping", {})
    project.write(
        {
            "collections/shop/_collection.yaml": "name: Shop",
            "collections/shop/ping.yaml": """
                name: Ping
                url: "{{baseUrl}}/ping"
                assertions: [{ type: status, expected: 200 }]
                """,
            "tests/orders/create.yaml": """
                name: Create
                data: fixtures/rows.csv
                expose: { tool: create_order }
                tests:
                - request: Shop / Ping  # up?
                - request: Ping
                """,
            "tests/orders/fixtures/rows.csv": "sku\nA-1\n",
            "tests/caller.yaml": "name: Caller\nfile: orders/create.yaml\n",
            "tests/all.suite.yaml": SUITE,
            "monitors/orders.yaml": "every: 5m\ntestFile: orders/create.yaml\n",
        }
    )


async def assert_all_is_found(project: Project) -> None:
    assert (await project.call("lint_tests"))["problems"] == []


async def test_what_names_a_renamed_file_follows_and_so_do_its_runs(flows: Flows, project: Project) -> None:
    await flows.run(paths=["orders/create.yaml"])

    renamed = await project.call("rename_item", AGENT, ref="Create", name="Place an order")
    await project.call("rename_item", AGENT, ref="test:caller", name="Outer")

    assert renamed["changedRefs"][0]["new"] == {"kind": "test", "path": "tests/orders/place-an-order.yaml"}
    assert project.read("tests/all.suite.yaml") == SUITE.replace("create", "place-an-order").replace(
        "Caller", "outer.yaml"
    )
    assert project.read("tests/outer.yaml") == "name: Outer\nfile: orders/place-an-order.yaml\n"
    assert project.read("monitors/orders.yaml") == "every: 5m\ntestFile: orders/place-an-order.yaml\n"
    assert (await project.call("flow_graph", file="Place an order"))["latestRun"]["status"] == "passed"


async def test_a_renamed_folder_is_followed_also_in_patterns(project: Project) -> None:
    await project.call("rename_item", ref={"kind": "test", "path": "tests/orders"}, name="Sales")

    assert project.read("tests/all.suite.yaml") == SUITE.replace("orders", "sales")
    await assert_all_is_found(project)


async def test_a_moved_file_keeps_its_data(project: Project) -> None:
    moved = await project.call("move_test_file", file="orders/create.yaml", to="deep/er")

    assert [(it["old"]["path"], it["new"]["path"]) for it in moved["changedRefs"]] == [
        ("tests/orders/create.yaml", "tests/deep/er/create.yaml")
    ]
    assert "data: tests/orders/fixtures/rows.csv\n" in project.read("tests/deep/er/create.yaml")
    assert project.read("tests/caller.yaml").endswith("file: deep/er/create.yaml\n")


@pytest.mark.parametrize(
    ("file", "to", "complaint"),
    [
        ("orders", "orders/inner", "into itself"),
        ("caller", "orders/create.yaml", "already"),
        ("caller", "caller.suite.yaml", "another kind"),
        ("caller", "caller.json", "another format"),
        ("caller", "../collections", "no place"),
        ("caller", "fixtures", "no place"),
    ],
)
async def test_an_impossible_move_is_refused(project: Project, file: str, to: str, complaint: str) -> None:
    with pytest.raises(SendoffError, match=complaint):
        await project.call("move_test_file", file=file, to=to)
    await assert_all_is_found(project)


async def test_steps_follow_a_request_that_is_renamed_moved_or_given_a_namesake(project: Project) -> None:
    await project.call("rename_item", ref="request:Ping", name="Health")
    assert "- request: Shop / Health  # up?\n- request: Health\n" in project.read("tests/orders/create.yaml")

    await project.call("move_request", collection="Shop", request="Health", to_folder="Probes")
    await project.call("duplicate_item", ref="collection:Shop")
    assert project.read("tests/orders/create.yaml").count("request: Shop / Probes / Health") == 2


async def test_a_copy_has_its_own_name_and_is_no_second_tool(project: Project) -> None:
    await project.call("duplicate_item", ref="test:orders/create.yaml")
    suite = await project.call("duplicate_item", ref="test:all.suite.yaml")
    await project.call("duplicate_item", ref="test:orders")

    copy = project.read("tests/orders/create-copy.yaml")
    assert copy.startswith("name: Create copy\n")
    assert "expose" not in copy + project.read("tests/orders-copy/create.yaml")
    assert suite["items"][0]["file"] == "tests/all-copy.suite.yaml"
    await assert_all_is_found(project)


async def test_the_trash_gives_files_and_folders_back_and_replaces_nothing(project: Project) -> None:
    folder = await project.call("delete_item", AGENT, ref="test:orders", confirm=True)
    await project.call("delete_item", AGENT, ref="test:all.suite.yaml", confirm=True)
    project.write({"tests/all.suite.yaml": "tests: caller.yaml"})

    assert [it["kind"] for it in (await project.call("list_trash"))["items"]] == ["test", "test folder"]
    assert (await project.call("restore_item", trash_id="last"))["file"] == "tests/all-2.suite.yaml"
    await project.call("restore_item", trash_id=folder["trashId"])
    await assert_all_is_found(project)
    with pytest.raises(SendoffError, match="of a step"):
        await project.call(
            "delete_item", ref={"kind": "test", "path": "caller", "step": "Caller"}, confirm=True
        )


async def test_a_file_is_described_and_a_lost_step_leads_to_its_file(flows: Flows, project: Project) -> None:
    report = await flows.run(paths=["orders"])

    info = await project.call("item_info", name="Create")
    lost = await project.call("resolve_ref", ref={"kind": "test", "path": "caller", "step": "gone"})

    assert (info["steps"], info["variables"], info["latestRun"]["runId"]) == (2, ["baseUrl"], report.run_id)
    assert lost["next"] == {"kind": "test", "path": "tests/caller.yaml"}


async def test_the_tree_has_empty_folders_statuses_and_marks(flows: Flows, project: Project) -> None:
    await flows.run(paths=["orders"])
    await project.run(add_to_tests, kind="folder", name="Empty one")
    await project.run(add_to_tests, kind="suite", name="Own", folder="tests/orders")

    empty, orders, *files = (await project.run(get_test_tree)).twigs

    assert (empty.name, [it.kind for it in files]) == ("empty-one", ["suite", "flow"])
    assert [(it.name, it.status, it.tool) for it in orders.children] == [
        ("Create", "passed", "create_order"),
        ("Own", "", ""),
    ]
    assert [step.status for step in orders.children[0].children] == ["passed", "passed"]
    await assert_all_is_found(project)


async def test_a_broken_file_is_a_problem_and_can_still_be_renamed(project: Project) -> None:
    project.write({"tests/bad.yaml": "url: /\nmethd: GET"})

    (finding,) = (await project.call("what_needs_attention"))["items"]
    diagnosis = await project.run(diagnose_workspace)
    await project.call("rename_item", ref=finding["ref"], name="Worse")

    assert "methd" in finding["message"]
    assert finding["message"] in [it.message for it in diagnosis.observations]
    assert project.read("tests/worse.yaml") == "url: /\nmethd: GET"
