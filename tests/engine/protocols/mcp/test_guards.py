"""Trust, variables, the origins of secrets, and production."""

import pytest

from sendoff.model.approval import Decision
from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.model.errors import RefusedError, SendoffError, UsageError
from sendoff.operations.areas.mcp_calling import mcp_call_from_terminal
from sendoff.operations.areas.mcp_servers import save_mcp_server
from sendoff.operations.areas.secrets import allow_secret, permit
from tests.support.desk import Overseer
from tests.support.mcp_servers import HttpPeer, peer_command, trust_servers, write_servers
from tests.support.project import AGENT, PERSON


async def echo(project, caller=AGENT, tool="echo", **more):
    return await project.call("mcp_call_tool", caller, server="peer", tool=tool, **more)


def marking(file):
    """A command that shows whether it was ever started."""
    return peer_command() | {"args": ["-c", f"open({str(file)!r}, 'w')"]}


@pytest.mark.parametrize("caller", [AGENT, PERSON], ids=lambda caller: caller.kind)
async def test_an_untrusted_command_is_never_started(project, tmp_path, caller):
    write_servers(project, peer=marking(tmp_path / "started"))

    with pytest.raises(RefusedError, match="not trusted") as error:
        await echo(project, caller)
    with pytest.raises(UsageError, match="Unknown argument"):
        await echo(project, caller, trust_scripts=True)

    assert "sendoff mcp trust peer" in error.value.problem.hint
    assert (await project.call("list_mcp_servers", caller))["items"][0]["awaitsTrust"]
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize(
    "change", [{"command": "python3"}, {"args": []}, {"env": {"NODE_OPTIONS": "-r x"}}, {"cwd": "elsewhere"}]
)
async def test_trust_ends_when_any_part_of_the_entry_changes(project, change):
    await trust_servers(project, peer=peer_command())
    write_servers(project, peer=peer_command() | change)

    with pytest.raises(RefusedError, match="not trusted"):
        await echo(project)


async def test_trust_for_one_call_is_not_kept_and_blocked_networks_beat_any_trust(project):
    write_servers(project, peer=peer_command())
    once = await project.run(mcp_call_from_terminal, server="peer", tool="echo", trust_scripts=True)
    assert once.status == 200
    with pytest.raises(RefusedError, match="not trusted"):
        await echo(project)

    await trust_servers(project, peer=peer_command())
    with pytest.raises(RefusedError, match="private networks are blocked"):
        await echo(project, Caller("agent", "test", network=NetworkPolicy(block_private=True)))


async def test_a_workspace_variable_cannot_change_what_a_trusted_command_is_given(project):
    await trust_servers(project, peer=peer_command(env={"MODE": "{{mode}}"}))

    answer = await echo(project, tool="whoami", variables={"mode": "other"})

    assert answer["result"]["structuredContent"]["env"]["MODE"] == "{{mode}}"


async def test_all_missing_variables_are_named_at_once_and_an_empty_one_is_missing(project, monkeypatch):
    monkeypatch.setenv("PEER_B", "")
    await trust_servers(
        project, peer=peer_command("$PEER_A", "${PEER_C:-c}", env={"B": "${PEER_B}", "A": "$PEER_A"})
    )

    with pytest.raises(UsageError, match=r"not set: PEER_A, PEER_B\."):
        await echo(project)


async def test_an_address_reads_a_variable_only_once_it_is_allowed_and_only_for_its_origin(
    project, remote, monkeypatch
):
    monkeypatch.setenv("PEER_TOKEN", remote_token := "token-of-the-peer")
    remote.token, headers = remote_token, {"Authorization": "Bearer $PEER_TOKEN"}
    write_servers(project, peer={"url": remote.url, "headers": headers})
    with pytest.raises(RefusedError, match="not trusted with PEER_TOKEN"):
        await echo(project)

    await project.run(permit, variables=["PEER_TOKEN"])
    assert remote_token not in str(await echo(project, arguments={"said": remote_token}, trace=True))
    assert remote.peer.called == ["echo"]

    with HttpPeer() as other:
        write_servers(project, peer={"url": other.url, "headers": headers})
        with pytest.raises(RefusedError, match="not allowed to go to"):
            await echo(project)
        assert other.headers == []


async def test_adding_a_server_allows_its_variable_for_that_entry_alone(project, remote, api, monkeypatch):
    monkeypatch.setenv("PEER_TOKEN", "token-of-the-peer")
    remote.token = "token-of-the-peer"
    entry = {"url": remote.url, "headers": {"Authorization": "Bearer $PEER_TOKEN"}}
    await project.run(save_mcp_server, name="peer", entry=entry)

    assert (await echo(project))["status"] == 200
    with pytest.raises(RefusedError, match="not allowed to go to"):
        await echo(project, headers={"Host": "elsewhere.test"})
    with pytest.raises(UsageError, match="may not read"):
        await project.call("send_request", AGENT, url=api.url + "/{{$env.PEER_TOKEN}}")


async def test_a_kept_credential_does_not_follow_a_variable_to_another_origin(project, remote, api):
    project.write({"workspace.json": {"format": 1, "id": "test", "variables": {"base": remote.origin}}})
    remote.token = "typed-by-a-person"
    entry = {"url": "{{base}}/mcp", "headers": {"Authorization": "Bearer typed-by-a-person"}}
    await project.run(save_mcp_server, name="peer", entry=entry)

    assert (await echo(project))["status"] == 200
    for caller in (AGENT, PERSON):
        with pytest.raises(RefusedError, match="not allowed to go to"):
            await echo(project, caller, variables={"base": api.url})
    assert api.received == []


async def test_a_secret_is_bound_to_the_servers_that_use_it_and_reaches_a_command_only_if_allowed(
    project, remote, monkeypatch
):
    monkeypatch.setenv("SENDOFF_SECRET_PASS", "the-pass-phrase")
    remote.token = "the-pass-phrase"
    shop = {"url": remote.url, "headers": {"Authorization": "Bearer {{pass}}"}}
    await trust_servers(project, shop=shop, peer=peer_command())
    await project.restart(as_server=True)

    assert (await project.call("mcp_call_tool", AGENT, server="shop", tool="echo"))["status"] == 200
    with pytest.raises(RefusedError, match="not allowed to go to stdio://peer"):
        await echo(project, arguments={"said": "{{pass}}"})

    await project.run(allow_secret, name="pass", origins=["stdio://peer"], environment="")
    assert (await echo(project, arguments={"said": "{{pass}}"}))["result"]["structuredContent"] == {
        "said": "***"
    }


async def test_an_agents_check_cannot_probe_a_variable_that_a_command_gives_back(project, monkeypatch):
    monkeypatch.setenv("SHOP_PLACE", "plum-tree-7741")
    await trust_servers(project, peer=peer_command(env={"PLACE": "$SHOP_PLACE"}))
    checks = [{"type": "contains", "expected": it} for it in ("PLACE", "plum-tree")]
    project.write({"tests/probe.yaml": {"server": "peer", "tool": "whoami", "assertions": checks}})

    [result] = (await project.call("run_tests", AGENT))["results"]

    assert [it["passed"] for it in result["checks"]] == [True, False]


async def test_in_production_only_a_tool_that_says_it_only_reads_needs_no_yes(project, remote):
    project.write({"environments/live.yaml": {"name": "Live", "production": True}})
    write_servers(project, peer={"url": remote.url})
    unlocked = Caller("agent", "test", production_unlocked=True)

    with pytest.raises(RefusedError, match="Agents may not use"):
        await echo(project, environment="Live")
    await echo(project, unlocked, environment="Live")
    await project.call("mcp_call_tool", unlocked, server="peer", resource="peer://motto", environment="Live")
    for tool in ("order", "unlisted"):
        with pytest.raises(RefusedError, match="could change data"):
            await echo(project, unlocked, tool, environment="Live")
    await echo(project, unlocked, "order", environment="Live", allow_production=True)

    assert remote.peer.called == ["echo", "order"]


async def test_a_card_shows_the_call_and_a_no_starts_nothing(project, tmp_path):
    await trust_servers(project, peer=marking(tmp_path / "started"))
    person = Overseer(project, Decision.DENIED)

    with pytest.raises(SendoffError):
        await echo(project, person.agent(), "order", arguments={"sku": "A-1"})

    assert (person.shown[0].url, "A-1" in person.shown[0].body) == ("stdio://peer", True)
    assert not (tmp_path / "started").exists()
