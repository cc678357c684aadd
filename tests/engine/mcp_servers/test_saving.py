import json

import pytest

from sendoff.model.errors import UsageError
from sendoff.operations.areas.mcp_servers import remove_mcp_server, save_mcp_server
from tests.support.mcp_servers import HttpPeer, write_servers
from tests.support.project import AGENT

SECRET = "hunter2-hunter2"
SHAPED = "ghp_" + "a1" * 18


def written(project):
    return json.loads(project.read("mcp.json"))["mcpServers"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"env": {"API_KEY": SECRET, "MODE": "x"}}, {"env": {"API_KEY": "${API_KEY}", "MODE": "x"}}),
        ({"env": {"STRIPE_KEY": "abc"}}, {"env": {"STRIPE_KEY": "${STRIPE_KEY}"}}),
        (
            {"env": {"DB": f"postgres://me:{SECRET}@db/x"}},
            {"env": {"DB": "postgres://me:${A_PASSWORD}@db/x"}},
        ),
        ({"env": {"TOKEN": f"${{MINE:-{SECRET}}}"}}, {"env": {"TOKEN": "${MINE}"}}),
        (
            {"args": ["--api-key", SECRET, "--port", "1"]},
            {"args": ["--api-key", "${A_API_KEY}", "--port", "1"]},
        ),
        ({"args": [f"--token={SECRET}"]}, {"args": ["--token=${A_TOKEN}"]}),
        ({"args": ["-e", f"PASSWORD={SECRET}"]}, {"args": ["-e", "PASSWORD=${A_PASSWORD}"]}),
        ({"args": [f"Authorization: Bearer {SECRET}"]}, {"args": ["Authorization: Bearer ${A_TOKEN}"]}),
        ({"args": [SHAPED]}, {"args": ["${A_TOKEN}"]}),
        ({"url": f"https://a.test/?key={SECRET}&v=1"}, {"url": "https://a.test/?key=${A_KEY}&v=1"}),
        (
            {"url": "https://a.test", "headers": {"X-Api-Key": SECRET, "Authorization": f"Bearer {SECRET}"}},
            {"headers": {"X-Api-Key": "${A_API_KEY}", "Authorization": "Bearer ${A_API_KEY}"}},
        ),
        ({"args": ["--no-auth", "dir", "--token", "$T"]}, {"args": ["--no-auth", "dir", "--token", "$T"]}),
    ],
)
async def test_a_typed_credential_is_never_written(project, typed, expected):
    entry = typed if "url" in typed else {"command": "x", **typed}

    saved = await project.run(save_mcp_server, name="a", entry=entry)

    assert written(project) == {"a": entry | expected}
    assert saved.missing_variables == ([] if saved.placeholders else ["T"])


async def test_a_kept_credential_works_after_a_restart_and_goes_with_its_server(project, tmp_path):
    with HttpPeer() as remote:
        remote.token = SECRET
        await project.run(
            save_mcp_server, entry={"url": remote.url, "headers": {"Authorization": f"Bearer {SECRET}"}}
        )
        await project.restart(as_server=True)

        assert (await project.call("mcp_call_tool", AGENT, server="local", tool="echo"))["status"] == 200

    await project.run(remove_mcp_server, server="local")
    assert written(project) == {}
    assert SECRET not in (tmp_path / "keyring.json").read_text()


async def test_without_a_keyring_the_variable_to_set_is_named(project, no_keyring):
    saved = await project.run(save_mcp_server, entry={"command": "x", "env": {"API_KEY": SECRET}})

    assert "set API_KEY before connecting" in saved.notes[0]
    assert SECRET not in project.read("mcp.json")


async def test_a_value_that_the_shell_expanded_gets_its_variable_back(project, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", SECRET)

    await project.run(
        save_mcp_server,
        name="a",
        entry={"url": "https://a.test", "headers": {"Authorization": f"Bearer {SECRET}"}},
    )

    assert written(project)["a"]["headers"] == {"Authorization": "Bearer ${MY_TOKEN}"}


async def test_two_servers_keep_their_own_names_and_credentials(project):
    for value in ("first-value", "second-value"):
        await project.run(save_mcp_server, entry={"command": "shop", "env": {"API_KEY": value}})

    assert {name: it["env"]["API_KEY"] for name, it in written(project).items()} == {
        "shop": "${API_KEY}",
        "shop-2": "${SHOP_2_API_KEY}",
    }
    with pytest.raises(UsageError, match="already an MCP server"):
        await project.run(save_mcp_server, name="Shop", entry={"command": "other"})


async def test_an_edit_keeps_trust_and_does_not_give_it(project):
    write_servers(project, cloned={"command": "x"})
    await project.run(save_mcp_server, name="mine", entry={"command": "x"})

    for name, awaits_trust in (("mine", False), ("cloned", True)):
        saved = await project.run(
            save_mcp_server, name=name, replaces=name, entry={"command": "x", "args": ["-v"]}
        )
        assert saved.awaits_trust is awaits_trust


async def test_a_credential_that_was_written_by_hand_is_not_listed(project):
    write_servers(project, a={"command": "x", "args": ["--token", SECRET], "env": {"KEY": SECRET}})

    (listed,) = (await project.call("list_mcp_servers", AGENT))["items"]

    assert listed["target"] == "x --token ***"
    assert SECRET not in str(listed)
