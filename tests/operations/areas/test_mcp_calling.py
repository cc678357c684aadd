import pytest

from sendoff.formats.mcp_tools import collection_of
from sendoff.model.calls.mcp import McpCall
from sendoff.model.errors import NotFoundError
from sendoff.model.mcp.offers import McpOffers
from tests.support.mcp_servers import HttpPeer, write_servers
from tests.support.project import AGENT


@pytest.fixture
def remote(project):
    with HttpPeer() as server:
        write_servers(project, peer={"url": server.url})
        yield server


async def test_one_tool_can_be_asked_for_and_a_slip_gets_the_nearest(project, remote):
    offers = await project.call("mcp_server_tools", AGENT, server="peer", tool="order")

    assert [tool["inputSchema"]["required"] for tool in offers["tools"]] == [["sku"]]
    for wanted in ({"server": "peer", "tool": "ordr"}, {"server": "pear"}):
        with pytest.raises(NotFoundError) as error:
            await project.call("mcp_server_tools", AGENT, **wanted)
        assert "Did you mean" in error.value.problem.hint


async def test_an_import_calls_no_tool_and_gives_calls_that_run_and_can_be_taken_back(project, remote):
    report = await project.call("import_mcp_tools", AGENT, server="peer")

    assert (report["collections"], report["requests"], remote.peer.called) == (["peer"], 8, [])
    assert "arguments:\n  sku:" in project.read("collections/peer/may-change-data/order.yaml")
    run = await project.call("run_collection", AGENT, collection="peer", folder="Read-only")
    assert (run["verdict"], remote.peer.called) == ("CLEAN", ["echo"])

    saved = await project.call("mcp_call_tool", AGENT, request="order", arguments={"sku": "B-2"})
    assert (saved["result"]["structuredContent"], saved["verdict"]) == ({"sku": "B-2"}, "CLEAN")
    await project.call("undo_import", confirm=True)
    assert not (project.root / "collections/peer").exists()


def test_a_servers_braces_do_not_become_variables_and_what_is_malformed_is_left_out():
    schema = {"properties": {"say": {"default": "{{password}}"}}, "required": ["say"]}
    tools = [{"name": "{{token}}", "inputSchema": schema, "annotations": 3}, {"name": 7}, "x"]

    (branch,) = collection_of(McpOffers.read({"tools": tools}), McpCall(server="a"), "A").collections

    (step,) = branch.steps()
    assert step.request.arguments == {"say": "{{$openBraces}}password}}"}
    assert step.request.tool == "{{$openBraces}}token}}"


async def test_usage_counts_calls_and_failures_of_tools_alone(project, remote):
    for tool in ("echo", "echo", "fail"):
        await project.call("mcp_call_tool", server="peer", tool=tool, arguments={"long": "x" * 100_000})
    await project.call("mcp_call_tool", server="peer", prompt="greet", arguments={"who": "Ada"})
    await project.call("mcp_server_tools", server="peer")

    used = (await project.call("mcp_tool_usage", AGENT, server="Peer"))["items"]

    assert [(it["tool"], it["calls"], it["failures"]) for it in used] == [("echo", 2, 0), ("fail", 1, 1)]
    assert used[0]["medianMs"] <= used[0]["p95Ms"]


async def test_a_past_call_becomes_a_test_that_leaves_the_entrys_headers_to_the_entry(project, remote):
    remote.token = "token-of-the-peer"
    write_servers(project, peer={"url": remote.url, "headers": {"Authorization": "Bearer token-of-the-peer"}})
    answer = await project.call("mcp_call_tool", server="peer", tool="echo", arguments={"a": 1})

    await project.call("save_test", ref=f"history:{answer['historyId']}", path="echo.yaml")

    assert "Authorization" not in project.read("tests/echo.yaml")
    assert (await project.call("run_tests"))["verdict"] == "CLEAN"


async def test_a_pipeline_trusts_the_servers_of_its_tests_and_asks_for_their_variables(project):
    write_servers(project, peer={"command": "shop", "env": {"KEY": "$SHOP_KEY", "MODE": "${MODE:-fast}"}})
    project.write({"tests/shop.yaml": {"server": "peer", "tool": "echo"}})

    made = await project.call("ci_config", provider="github")

    assert "--trust-scripts" in str(made)
    assert [secret["name"] for secret in made["secrets"]] == ["SHOP_KEY"]


async def test_the_workspaces_reports_know_of_mcp_json(project):
    project.write(
        {"workspace.json": {"format": 1, "id": "test", "variables": {"host": "a.test", "spare": "x"}}}
    )
    typed = {"url": "https://{{host}}/mcp", "headers": {"Authorization": "Bearer typed-by-hand"}}
    write_servers(project, typed=typed, broken={})

    findings = (await project.call("what_needs_attention"))["items"]
    unused = (await project.call("unused_variables"))["items"]
    renamed = await project.call("rename_variable", name="host", new_name="server", dry_run=True)

    assert [(it["place"], it["kind"]) for it in findings] == [("broken", "file"), ("typed", "secret")]
    assert [it["name"] for it in unused] == ["spare"]
    assert 'MCP server "typed" still reads' in renamed["warnings"][0]
