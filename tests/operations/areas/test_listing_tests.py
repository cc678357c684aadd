"""What an agent is told of the files under tests/."""

import pytest

from tests.support.project import AGENT, Project


@pytest.fixture(autouse=True)
def files(project: Project) -> None:
    project.write(
        {
            "tests/all.suite.yaml": "tests: [orders]",
            "tests/orders/place.yaml": """
                name: Place
                tests:
                - { id: create, method: POST, url: "{{baseUrl}}/orders", tags: [smoke] }
                - { id: pause, ms: 5 }
                """,
            "tests/torn.yaml": "tests: [",
        }
    )


async def test_a_flow_comes_with_its_steps_a_suite_with_its_files_and_a_broken_one_with_why(project: Project):
    listed = {it["path"]: it for it in (await project.call("list_tests", AGENT))["items"]}

    flow, suite = listed["tests/orders/place.yaml"], listed["tests/all.suite.yaml"]
    assert (flow["name"], flow["kind"]) == ("Place", "flow")
    assert [(it["id"], it["type"], it["tags"]) for it in flow["tests"]] == [
        ("create", "http", ["smoke"]),
        ("pause", "delay", []),
    ]
    assert (suite["kind"], suite["includes"]) == ("suite", ["orders"])
    assert "tests/torn.yaml" in listed["tests/torn.yaml"]["problem"]["message"]


async def test_the_list_is_paged_and_can_be_narrowed_to_a_folder(project: Project):
    first = await project.call("list_tests", AGENT, limit=2)
    rest = await project.call("list_tests", AGENT, limit=2, cursor=first["nextCursor"])
    narrowed = await project.call("list_tests", AGENT, path="orders")

    assert (len(first["items"]), first["total"], rest.get("nextCursor")) == (2, 3, None)
    assert len({it["path"] for it in first["items"] + rest["items"]}) == 3
    assert [it["path"] for it in narrowed["items"]] == ["tests/orders/place.yaml"]
