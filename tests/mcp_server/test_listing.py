"""The server's flags, on the real process."""

import json

from sendoff.operations.registry import all_tools
from tests.support.agents import Wire


def listed(wire):
    wire.shake_hands()
    return {tool["name"]: tool for tool in wire.request("tools/list")["tools"]}


def code_of(result):
    assert result["isError"]
    return json.loads(result["content"][0]["text"])["code"]


def test_read_only_offers_and_runs_nothing_that_sends_or_writes(sample):
    with Wire(sample.root, "--read-only", "--profile", "minimal") as wire:
        tools = listed(wire)
        assert "list_requests" in tools
        assert "send_request" not in tools
        assert all(tool["annotations"]["readOnlyHint"] for tool in tools.values())

        assert code_of(wire.call("send_request", request="Health")) == "read_only"
        assert (
            code_of(wire.call("call_tool", name="create_collection", arguments={"name": "A"})) == "read_only"
        )
        found = wire.call("search_tools", query="send or delete a request")["structuredContent"]["items"]
        assert {match["name"] for match in found} <= {tool.name for tool in all_tools() if tool.is_read_only}


def test_the_minimal_profile_is_small_and_reaches_the_rest_through_call_tool(sample):
    with Wire(sample.root, "--profile", "minimal") as wire:
        tools = listed(wire)
        assert len(tools) <= 25
        assert len(json.dumps(list(tools.values()))) <= 30_000
        assert "create_folder" not in tools

        (match, *_) = wire.call("search_tools", query="make a folder")["structuredContent"]["items"]
        made = wire.call("call_tool", name=match["name"], arguments={"collection": "Shop", "folder": "A"})
        assert made["structuredContent"]["path"] == "A"

        deletion = {"collection": "Shop", "request": "A"}
        assert (
            code_of(wire.call("call_tool", name="delete_request", arguments=deletion))
            == "confirmation_required"
        )


def test_production_needs_the_flag_and_a_change_there_needs_the_argument_too(project, api):
    project.write({"environments/live.yaml": {"production": True, "variables": {"baseUrl": api.url}}})
    live = {"url": "{{baseUrl}}/orders", "environment": "live"}

    with Wire(project.root) as wire:
        wire.shake_hands()
        assert code_of(wire.call("send_request", **live, allow_production=True)) == "production_refused"
    with Wire(project.root, "--allow-production") as wire:
        wire.shake_hands()
        assert not wire.call("send_request", **live)["isError"]
        assert code_of(wire.call("send_request", **live, method="POST")) == "production_write_refused"
        assert not wire.call("send_request", **live, method="POST", allow_production=True)["isError"]

    assert [seen.method for seen in api.received] == ["GET", "POST"]


def test_private_networks_are_blocked_except_for_allowed_hosts(project, start_api):
    allowed, blocked = start_api(), start_api()
    host = allowed.url.removeprefix("http://")

    with Wire(project.root, "--block-private-networks", "--allow-host", host) as wire:
        wire.shake_hands()
        assert not wire.call("send_request", url=allowed.url)["isError"]
        assert code_of(wire.call("send_request", url=blocked.url)) == "private_network_blocked"

    assert not blocked.received
