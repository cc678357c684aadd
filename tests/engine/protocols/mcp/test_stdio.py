import asyncio
import json
import signal
import subprocess
import sys
from contextlib import aclosing

import pytest

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.model.calls.mcp import McpCall
from sendoff.model.errors import LimitError, NetworkError, UsageError
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from tests.support.mcp_servers import is_running, peer_command, trust_servers
from tests.support.process import COMMAND
from tests.support.project import PERSON


async def call(project, tool, **more):
    return await project.call("mcp_call_tool", server="peer", tool=tool, **more)


async def sends(project, *calls):
    async with aclosing(Pipeline(project.dispatcher.session, PERSON, SendOptions())) as pipeline:
        return [(await pipeline.send(Step(McpCall(server="peer", **keys)))).exchange for keys in calls]


def pid_in(exchange):
    return json.loads(exchange.body)["structuredContent"]["pid"]


async def until_gone(pids):
    async with asyncio.timeout(20):
        while any(map(is_running, pids)):
            await asyncio.sleep(0.02)


async def test_each_kind_of_answer_has_its_status_and_its_own_body(project):
    await trust_servers(project, peer=peer_command())
    large = {"id": 2**70, "none": None}

    answers = await sends(
        project, {"tool": "echo", "arguments": large}, *({"tool": it} for it in ("fail", "crash", "x"))
    )

    assert [answer.status for answer in answers] == [200, 422, 500, 400]
    assert json.loads(answers[0].body)["structuredContent"] == large
    assert json.loads(answers[2].body) == {"error": {"code": -32603, "message": "Boom", "data": {"at": 1}}}
    assert [(it.direction, it.topic) for it in answers[1].messages] == [
        ("sent", "tools/call"),
        ("received", "tools/call"),
    ]


@pytest.mark.parametrize(("switches", "version"), [((), "2025-11-25"), (("stateless",), "2026-07-28")])
async def test_every_page_is_listed_in_whichever_era_the_server_speaks(project, switches, version):
    await trust_servers(project, peer=peer_command(*switches))

    offers = await project.call("mcp_server_tools", server="peer")

    assert offers["protocolVersion"] == version
    assert [len(offers[key]) for key in ("tools", "resources", "resourceTemplates", "prompts")] == [
        8,
        1,
        0,
        1,
    ]


async def test_pages_that_never_end_meet_a_limit(project, home):
    (home / "settings.yaml").write_text("limits: {mcpPages: 5}")
    await trust_servers(project, peer=peer_command("loops"))

    with pytest.raises(LimitError, match="mcpPages"):
        await project.call("mcp_server_tools", server="peer")


async def test_a_run_keeps_one_process_until_it_dies_or_falls_silent(project):
    await trust_servers(project, peer=peer_command())
    who, hang = {"tool": "whoami"}, {"tool": "hang", "settings": HttpSettings(timeout=50)}

    first, again, died, second, silent, third = await sends(
        project, who, who, {"tool": "die"}, who, hang, who
    )

    assert pid_in(first) == pid_in(again)
    assert len({pid_in(first), pid_in(second), pid_in(third)}) == 3
    assert (died.error.code, silent.error.code) == ("connection_lost", "timeout")
    assert "Out of memory" in died.error.message
    assert sys.platform == "win32" or "exited with code 3" in died.error.message
    assert "working" in " ".join(message.data for message in died.messages)
    assert not any(is_running(pid_in(it)) for it in (first, second, third))


async def test_a_server_that_fails_to_start_is_quoted_without_its_secret(project, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "key-of-the-shop")
    await trust_servers(project, peer=peer_command("fails", env={"API_KEY": "$SHOP_KEY"}))

    with pytest.raises(NetworkError, match=r"Cannot log in with \*\*\*"):
        await call(project, "echo")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"command": "no-such-program"}, "no-such-program is not on the PATH"),
        ({"command": "./mcp.json"}, "is not a program"),
        (peer_command(cwd="gone"), "there is no folder"),
        (peer_command(protocolVersion="2020-01-01"), "does not speak MCP 2020-01-01"),
    ],
)
async def test_an_entry_that_cannot_work_says_why(project, entry, cause):
    await trust_servers(project, peer=entry)

    with pytest.raises(UsageError, match=cause):
        await call(project, "echo")


async def test_output_that_is_not_json_rpc_is_a_warning(project):
    await trust_servers(project, peer=peer_command("noisy"))

    answer = await call(project, "echo", trace=True)

    assert answer["status"] == 200
    assert "not JSON-RPC" in answer["warnings"][0]
    assert any("Welcome!" in message["data"] for message in answer["trace"])


@pytest.mark.skipif(sys.platform == "win32", reason="there is no warden")
async def test_a_message_past_the_limit_names_it_and_the_next_call_starts_anew(project, home):
    (home / "settings.yaml").write_text("limits: {messageBytes: 2000}")
    await trust_servers(project, peer=peer_command())

    large, small = await sends(project, *({"tool": "echo", "arguments": {"a": "x" * it}} for it in (3000, 3)))

    assert "messageBytes" in large.error.message
    assert small.status == 200


async def test_the_child_gets_its_own_variables_and_folder_and_none_of_ours(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_TOKEN", "ours-alone")
    monkeypatch.setenv("CLOUD_KEY", "ours-as-well")
    project.write({"server/keep": ""})
    await trust_servers(
        project, peer=peer_command(env={"MODE": "${MODE:-fast}", "PRICE": "$$5"}, cwd="server")
    )

    seen = (await call(project, "whoami"))["result"]["structuredContent"]

    assert (seen["env"]["MODE"], seen["env"]["PRICE"]) == ("fast", "$5")
    assert not seen["env"].keys() & {"SENDOFF_SECRET_TOKEN", "CLOUD_KEY", "SENDOFF_HOME"}
    assert seen["cwd"] == str((project.root / "server").resolve())


async def test_what_the_server_started_ends_with_it(project):
    await trust_servers(project, peer=peer_command())

    pids = (await call(project, "spawn"))["result"]["structuredContent"]["pids"]

    assert len(pids) == 3
    assert not any(map(is_running, pids))


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGKILL")
async def test_nothing_is_left_when_sendoff_is_killed_in_the_middle_of_a_call(project, api):
    await trust_servers(project, peer=peer_command())
    steps = [
        {"server": "peer", "tool": "spawn", "extract": {"pids": "$.structuredContent.pids"}},
        {"method": "POST", "url": api.url, "body": "{{pids}}"},
        {"server": "peer", "tool": "hang", "arguments": {"deafFor": 60}},
    ]
    project.write({"tests/long.yaml": {"tests": steps}})

    with subprocess.Popen([*COMMAND, "test", "-w", project.root], stdout=subprocess.DEVNULL) as running:
        while not api.received and running.poll() is None:
            await asyncio.sleep(0.02)
        pids = json.loads(api.received[0].body)
        assert all(map(is_running, pids))
        running.send_signal(signal.SIGKILL)

    await until_gone(pids)
