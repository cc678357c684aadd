"""The SDK's client, and bare JSON-RPC, against the real process."""

import asyncio
import json

import pytest

from tests.support.agents import ERAS, Wire, sdk_client
from tests.support.api import Reply
from tests.support.process import sendoff


def texts(result):
    return [json.loads(block.text) for block in result.content]


@pytest.mark.parametrize(("era", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_a_client_lists_pages_sends_and_runs(sample, era, version):
    async with sdk_client(sample.root, era=era) as client:
        assert client.protocol_version == version
        assert {"send_request", "run_collection"} < {tool.name for tool in (await client.list_tools()).tools}

        first = await client.call_tool("list_requests", {"collection": "Shop", "limit": 4})
        page, more = texts(first)
        assert page == first.structured_content["items"]
        assert (more["total"], more["nextCursor"]) == (6, first.structured_content["nextCursor"])
        second = await client.call_tool("list_requests", {"limit": 4, "cursor": more["nextCursor"]})
        assert [item["name"] for item in texts(second)[0]] == ["List orders", "Cancel order"]
        assert "nextCursor" not in second.structured_content

        sent = await client.call_tool("send_request", {"collection": "Shop", "request": "Log in"})
        assert texts(sent) == [sent.structured_content]
        assert sent.structured_content["status"] == 200
        assert json.loads(sent.structured_content["body"])["accessToken"] == "***"

        progress = []

        async def note(done, total, message):
            progress.append((done, total))

        run = await client.call_tool("run_collection", {"collection": "Shop"}, progress_callback=note)
        assert run.structured_content["verdict"] == "CLEAN"
        assert run.structured_content["totals"]["checks"] == 12
        assert progress[-1] == (6, 6)


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
def test_each_handshake_version_is_served_until_stdin_closes(sample, version):
    with Wire(sample.root) as wire:
        hello = wire.shake_hands(version)
        assert hello["protocolVersion"] == version
        assert 0 < len(hello["instructions"]) <= 2000
        assert json.loads(wire.call("send_request", request="Health")["content"][0]["text"])["status"] == 200

        assert wire.hang_up() == 0
        assert all(json.loads(line)["jsonrpc"] == "2.0" for line in wire.transcript.splitlines())


def test_an_error_is_structured_only_where_no_output_schema_forbids_it(sample):
    with Wire(sample.root) as wire:
        wire.shake_hands()
        without_schema = wire.call("get_request", collection="Shpo", request="Health")
        with_schema = wire.call("send_request", reqest="Health")
        unknown = wire.call("list_request")

    problem = {
        "code": "not_found",
        "message": 'There is no collection "Shpo".',
        "hint": 'Did you mean "Shop"?',
    }
    assert without_schema["isError"]
    assert without_schema["structuredContent"] == json.loads(without_schema["content"][0]["text"]) == problem
    assert with_schema["isError"]
    assert "structuredContent" not in with_schema
    assert "request" in json.loads(with_schema["content"][0]["text"])["hint"]
    assert unknown["structuredContent"]["hint"] == 'Did you mean "list_requests"?'


async def test_cancelling_a_call_stops_its_run(project, api):
    arrived = api.stall("/slow")
    project.write({f"collections/c/{name}.yaml": {"url": f"{api.url}/slow"} for name in "ab"})

    with Wire(project.root) as wire:
        wire.shake_hands()
        wire.begin("tools/call", name="run_collection", arguments={"collection": "c"})
        assert arrived.wait(30)
        wire.write(method="notifications/cancelled", params={"requestId": wire.last_id})
        async with asyncio.timeout(30):
            while (state := wire.call("get_run", run_id="last")["structuredContent"]["state"]) == "running":
                await asyncio.sleep(0.02)

    assert state == "cancelled"
    assert len(api.received) == 1


async def test_the_server_exits_in_the_middle_of_a_run_when_stdin_closes(project, api):
    arrived = api.stall("/slow")
    project.write({"collections/c/a.yaml": {"url": f"{api.url}/slow", "settings": {"timeout": 0}}})

    with Wire(project.root) as wire:
        wire.shake_hands()
        wire.begin("tools/call", name="run_collection", arguments={"collection": "c"})
        assert arrived.wait(30)
        assert wire.hang_up() == 0

    assert (await project.call("get_run", run_id="last"))["state"] == "cancelled"


def test_text_that_is_not_unicode_does_not_stop_the_server(project, api):
    api.on("/odd", Reply(b'{"name": "\\ud800 \xff"}'))
    request = {
        "url": f"{api.url}/odd",
        "extract": {"name": "$.name"},
        "assertions": [{"type": "equals", "path": "$.name", "expected": "Ada"}],
    }
    project.write({"collections/c/odd.yaml": request})

    with Wire(project.root) as wire:
        wire.shake_hands()
        assert wire.call("send_request", request="odd")["structuredContent"]["verdict"] == "FINDINGS"
        assert not wire.call("read_response", history_id="last", path="$.name")["isError"]


@pytest.mark.parametrize("era", ERAS)
async def test_history_names_the_client_as_an_agent(sample, era):
    async with sdk_client(sample.root, era=era) as client:
        await client.call_tool("send_request", {"request": "Health"})

    assert (await sample.call("history_list"))["items"][0]["caller"] == "agent mcp"


def test_without_a_workspace_it_says_so_on_stderr_and_exits():
    done = sendoff("--mcp-server", "-w", "nowhere")

    assert (done.code, done.out) == (2, "")
    assert "sendoff init nowhere" in done.err
