"""A monitor follows what it names, and is seen by search, git and the analysis of variables."""

import pytest

from sendoff.operations.areas.environment_editing import rename_environment
from tests.support.git import keep_in_git
from tests.support.project import AGENT, Project

MONITOR = """\
name: Shop is up
every: 5m
collection: Shop
requests: [Probe]  # the cheap one
alert: { webhook: "{{alertUrl}}" }
"""
PATH = "monitors/up.yaml"


@pytest.fixture(autouse=True)
def files(project: Project) -> None:
    project.write(
        {
            "collections/shop/_collection.yaml": "name: Shop",
            "collections/shop/ping.yaml": "name: Ping\nurl: http://localhost/ping",
            "collections/shop/probe.yaml": "id: probe1\nname: Probe\nurl: http://localhost/ping",
            "environments/local.yaml": "name: Local\nvariables: { alertUrl: http://localhost/hook }",
            PATH: MONITOR,
        }
    )


async def test_it_follows_a_renamed_request(project: Project) -> None:
    await project.call("rename_item", AGENT, ref="request:probe1", name="Heartbeat")

    assert project.read(PATH) == MONITOR.replace("Probe", "probe1")


@pytest.mark.parametrize(
    ("files_now", "reason"),
    [
        ({}, 'The monitor "Shop is up" names it.'),
        ({PATH: "every: 5m\ntestFile: up", "tests/up.yaml": "name: Up\nrequest: Probe"}, '"Up" sends it.'),
    ],
)
async def test_tidying_spares_a_duplicate_that_is_run(project: Project, files_now: dict, reason: str) -> None:
    project.write(files_now)

    (finding,) = (await project.call("collection_tidy", AGENT, collection="Shop"))["findings"][:1]

    assert (finding["name"], finding["removal"]) == ("Probe", "impossible")
    assert reason in str(finding)


async def test_the_variable_of_its_webhook_is_in_use_and_follows_a_rename(project: Project) -> None:
    assert (await project.call("unused_variables"))["items"] == []

    await project.call("rename_variable", name="alertUrl", new_name="hookUrl", confirm=True)

    assert project.read(PATH) == MONITOR.replace("alertUrl", "hookUrl")


async def test_it_is_found_and_its_changes_are_told(project: Project) -> None:
    keep_in_git(project)
    project.write({PATH: MONITOR.replace("5m", "1h")})

    (hit,) = (await project.call("search_workspace", AGENT, query="is up", kinds=["monitor"]))["items"]
    (change,) = (await project.call("git_diff", AGENT))["changes"]

    assert hit["ref"] == change["ref"] == {"kind": "monitor", "path": PATH}
    assert [(it["before"], it["after"]) for it in change["fields"]] == [("5m", "1h")]


async def test_a_broken_one_is_among_the_workspaces_problems(project: Project) -> None:
    project.write({PATH: MONITOR.replace("every", "evry")})

    (problem,) = (await project.call("get_active_project", AGENT))["problems"]

    assert PATH in problem["message"]


async def test_a_suite_follows_its_renamed_environment(project: Project) -> None:
    project.write({"tests/all.suite.yaml": "environment: local  # not staging\ntests: [up]\n"})

    await project.run(rename_environment, environment="Local", name="Laptop")

    assert project.read("tests/all.suite.yaml") == "environment: Laptop  # not staging\ntests: [up]\n"
