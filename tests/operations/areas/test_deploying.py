"""Writing a file's `expose` and `webhook` blocks, and telling where it is deployed."""

import pytest
from click.testing import CliRunner

from sendoff.cli.main import sendoff
from sendoff.model.errors import ConsentRequiredError, UsageError
from tests.support.project import AGENT

PING = "# Kept\r\nname: Ping the shop\r\ntests:\r\n  - url: shop.example/{{page}}  # too\r\n"


@pytest.fixture(autouse=True)
def files(project):
    project.write({"tests/ping.yaml": PING.encode(), "tests/other.yaml": {"url": "https://shop.example"}})


async def test_exposing_and_stopping_leave_the_rest_of_the_file_alone(project):
    exposed = await project.call("flow_expose", AGENT, file="ping", inputs=[{"name": "page", "default": 1}])
    described = await project.call("flow_expose", AGENT, file="ping", description="Pings.")
    assert exposed["mcp"]["tool"] == "ping_the_shop"
    assert described["mcp"]["inputs"] == [
        {"name": "page", "description": "", "default": "1", "required": False}
    ]

    with pytest.raises(ConsentRequiredError):
        await project.call("flow_expose", AGENT, file="ping", remove=True)
    await project.call("flow_expose", AGENT, file="ping", remove=True, confirm=True)
    assert project.read("tests/ping.yaml") == PING


@pytest.mark.parametrize(
    ("tool", "given", "complaint"),
    [
        ("flow_expose", {"tool": "run_tests"}, "built-in"),
        ("flow_expose", {"tool": "taken"}, "tests/other.yaml"),
        ("flow_expose", {"inputs": [{"name": "password", "default": "hunter2"}]}, "credential"),
        ("flow_webhook_set", {"path": "hooks/other/"}, "tests/other.yaml"),
        ("flow_webhook_set", {"path": "/a?b"}, "cannot be the path"),
    ],
)
async def test_what_could_not_be_served_is_not_written(project, tool, given, complaint):
    await project.call("flow_expose", file="other", tool="taken")
    await project.call("flow_webhook_set", file="other")

    with pytest.raises(UsageError, match=complaint):
        await project.call(tool, file="ping", **given)
    assert project.read("tests/ping.yaml") == PING


async def test_a_webhooks_secret_stays_out_of_the_file_and_is_not_dropped_unasked(project):
    result = await project.call("flow_webhook_set", AGENT, file="ping", secret="typed-in-plain")

    assert result["webhook"] == {"path": "/hooks/ping", "needsSecret": True, "variable": "webhookSecret"}
    assert [note["name"] for note in result["placeholders"]] == ["webhookSecret"]
    assert "typed-in-plain" not in project.read("tests/ping.yaml")
    for loss in ({"secret": ""}, {"remove": True}):
        with pytest.raises(ConsentRequiredError):
            await project.call("flow_webhook_set", AGENT, file="ping", **loss)


async def test_the_status_has_each_place_also_by_way_of_a_suite(project):
    by_hand = "jobs: { t: { steps: [{ run: 'make && uv run sendoff test -e Staging --bail ping.yaml' }] } }"
    project.write(
        {
            "tests/all.suite.yaml": {"tests": ["ping.yaml"]},
            "monitors/up.yaml": {"name": "Up", "every": 5, "testFile": "all.suite.yaml"},
            ".github/workflows/own.yml": by_hand,
            ".gitlab-ci.yml": b"t:\r\n  script: [!reference [.a, b], sendoff test all.suite.yaml]\r\n",
        }
    )
    project.write({"tests/other.yaml": {"url": "x", "webhook": {"secret": "written-by-hand"}}})
    await project.call("flow_expose", file="ping", tool="ping")

    ping, other = [await project.call("flow_deploy_status", AGENT, file=it) for it in ("ping", "other")]

    assert (ping["mcp"]["tool"], ping["schedule"][0]["monitor"]) == ("ping", "Up")
    assert ping["schedule"][0]["every"] == "5 minutes"
    assert ping["ciFiles"] == [".github/workflows/own.yml", ".gitlab-ci.yml"]
    assert (other["ci"], other["schedule"]) == (False, [])
    assert other["webhook"] == {"path": "/hooks/other", "needsSecret": True}


def test_the_commands_expose_list_and_tell(project):
    def printed(*arguments):
        return (
            CliRunner().invoke(sendoff, [*arguments, "-w", str(project.root)], catch_exceptions=False).output
        )

    printed("flow", "expose", "ping", "--tool", "ping", "--input", "page", "--input", "size=5")
    printed("flow", "webhook", "ping", "--secret", "hookKey")

    assert "ping(page, size=5)" in printed("flows")
    assert "POST /hooks/ping, with its secret in hookKey" in printed("flow", "status", "ping")
