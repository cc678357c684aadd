import json
import shutil
import sys

import click
import pytest
from click.testing import CliRunner

from sendoff.cli.main import sendoff
from sendoff.cli.mcp_choices import arguments_in
from tests.support import mcp_peer
from tests.support.mcp_servers import peer_command


def run(*arguments, stdin=None):
    return CliRunner().invoke(sendoff, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def data_of(*arguments):
    return json.loads(run(*arguments, "--json").stdout)["data"]


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The current folder is inside it, and it has no workspace."""
    (tmp_path / "repo/.git").mkdir(parents=True)
    (tmp_path / "repo/tools").mkdir()
    monkeypatch.chdir(tmp_path / "repo/tools")
    return tmp_path / "repo"


def test_a_name_in_the_place_of_the_command_is_pointed_out(repository):
    assert "goes after --name" in run("mcp", "add", "my-shop", "--", "node", "server.js").stderr
    assert not run("mcp", "add", sys.executable, "shop.py").stderr


def test_a_server_is_added_called_and_removed_with_no_workspace(repository):
    shutil.copy(mcp_peer.__file__, "shop.py")

    run("mcp", "add", "--env", "API_KEY=hunter2-hunter2", sys.executable, "shop.py", "--name", "-x")

    assert json.loads((repository / "mcp.json").read_text())["mcpServers"] == {
        "shop": {
            "command": sys.executable,
            "args": ["shop.py", "--name", "-x"],
            "env": {"API_KEY": "${API_KEY}"},
            "cwd": "tools",
        }
    }
    assert "order   sku, quantity?" in run("mcp", "tools", "shop").stdout
    assert json.loads(run("mcp", "call", "shop", "echo", "a=1", "b:=1").stdout) == {"a": "1", "b": 1}
    assert run("mcp", "read", "shop", "peer://motto").stdout == "Keep going\n"
    assert "Ada" in run("mcp", "prompt", "shop", "greet", "who=Ada").stdout
    failed = run("mcp", "call", "shop", "crash", "--trace")
    assert (failed.exit_code, "Boom (-32603)" in failed.stderr, "tools/call" in failed.stderr) == (
        1,
        True,
        True,
    )

    run("mcp", "remove", "shop")
    assert data_of("mcp", "list")["items"] == []


def test_options_may_follow_a_url_and_an_unset_variable_is_pointed_out(repository):
    url = "${GH:-https://api.example.com/mcp}"

    added = run("mcp", "add", "-H", "A: b", url, "--header", "Authorization: Bearer $GH_TOKEN")

    assert "Set GH_TOKEN before connecting" in added.stderr
    assert json.loads((repository / "mcp.json").read_text())["mcpServers"] == {
        "example": {"url": url, "headers": {"A": "b", "Authorization": "Bearer $GH_TOKEN"}}
    }
    assert run("mcp", "add", "--env", "A=b", url).exit_code == 2


def test_trust_covers_servers_and_holds_in_a_workspace_below_their_file(repository, monkeypatch):
    (repository / ".mcp.json").write_text(json.dumps({"mcpServers": {"peer": peer_command()}}))
    assert "no terminal" in run("trust").stderr

    assert data_of("trust", "--yes")["servers"] == 1
    run("init", repository / "api")
    monkeypatch.chdir(repository / "api")

    assert data_of("mcp", "call", "peer", "echo")["status"] == 200
    assert data_of("mcp", "usage")["items"][0]["calls"] == 1
    assert data_of("mcp", "import", "peer")["requests"] == 8
    run("mcp", "trust", "peer", "--revoke")
    assert "not trusted" in run("mcp", "list").stdout


def test_arguments_come_as_pairs_as_json_or_from_a_file(tmp_path):
    (tmp_path / "more.json").write_bytes(b'\xef\xbb\xbf{"c": [1]}\r\n')

    assert arguments_in(("a=x=y", "b:=true", "@more.json", '{"d": "e=f"}')) == {
        "a": "x=y",
        "b": True,
        "c": [1],
        "d": "e=f",
    }
    with pytest.raises(click.UsageError):
        arguments_in(("bare",))
