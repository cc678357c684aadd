import codecs
import json

import pytest

from sendoff.model.errors import BrokenFileError, NotFoundError
from sendoff.model.mcp.expansion import expand
from sendoff.model.mcp.servers import McpServer, split_command
from sendoff.model.settings import Limits
from sendoff.workspace.mcp_files import McpFiles


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def servers(**commands):
    return {"mcpServers": {name: {"command": command} for name, command in commands.items()}}


def files_at(folder, **how):
    folder.mkdir(parents=True, exist_ok=True)
    return McpFiles(folder, Limits(), **how)


def test_files_are_read_upward_as_far_as_the_git_root_and_the_nearest_wins(tmp_path):
    (tmp_path / "repo/.git").mkdir(parents=True)
    write(tmp_path / "mcp.json", servers(outside="x"))
    write(tmp_path / "repo/.mcp.json", servers(shared="far", claude="x"))
    write(tmp_path / "repo/.testpilot/mcp.json", servers(pilot="x"))
    write(tmp_path / "repo/api/mcp.json", servers(shared="near"))
    files = files_at(tmp_path / "repo/api")

    assert {it.name: files.label(it.file) for it in files.servers()} == {
        "shared": "mcp.json",
        "claude": "../.mcp.json",
        "pilot": "../.testpilot/mcp.json",
    }
    assert files.find("SHARED").server.command == "near"
    assert files.find("pilot").file.folder == tmp_path / "repo"
    with pytest.raises(NotFoundError):
        files.find("outside")


def test_a_new_file_goes_in_the_workspace_or_else_at_the_git_root_or_else_here(tmp_path):
    (tmp_path / "repo/.git").mkdir(parents=True)
    write(tmp_path / "repo/api/.mcp.json", servers())

    def place(folder, **how):
        return files_at(tmp_path / folder, **how).for_new_servers().path.relative_to(tmp_path).as_posix()

    assert place("repo/api") == "repo/api/mcp.json"
    assert place("repo/api", is_workspace=False) == "repo/mcp.json"
    assert place("plain/deep", is_workspace=False) == "plain/deep/mcp.json"
    write(tmp_path / "repo/mcp.json", servers())
    assert place("repo/api") == "repo/mcp.json"


def test_an_edit_keeps_other_keys_the_layout_and_the_line_endings(tmp_path):
    lines = [
        "{",
        '\t"$schema": "x", "limit": 1.10,',
        '\t"mcpServers": {',
        '\t\t"a": {"command": "old", "autoApprove": []},',
        '\t\t"b": {"url": "https://b.test"}',
        "\t}",
        "}",
        "",
    ]
    original = codecs.BOM_UTF8 + "\r\n".join(lines).encode()
    write(tmp_path / "mcp.json", original)
    files = files_at(tmp_path)
    file = files.find("a").file

    files.save(file, "a", McpServer(command="new"), "a")
    assert file.path.read_bytes() == original.replace(b"old", b"new")

    files.save(file, "c", McpServer(url="https://c.test"), "a")
    files.remove(files.find("b"))
    assert json.loads(file.path.read_bytes())["mcpServers"] == {
        "c": {"autoApprove": [], "url": "https://c.test"}
    }
    assert b'"limit": 1.10' in file.path.read_bytes()


@pytest.mark.parametrize(
    ("content", "transports"),
    [
        (b" \n", []),
        ({"mcpServers": None}, []),
        ({"servers": {"a": {"type": "STDIO", "command": "x", "args": [1], "env": None}}}, ["stdio"]),
        ({"mcpServers": {"a": {"serverUrl": "https://a.test", "type": "streamable-http"}}}, ["http"]),
        ({"mcpServers": {"a": {"url": "https://a.test", "transport": "sse"}}}, ["sse"]),
    ],
)
def test_other_clients_spellings_are_read(tmp_path, content, transports):
    write(tmp_path / "mcp.json", content)

    found, problems = files_at(tmp_path).survey()

    assert ([it.server.transport for it in found], problems) == (transports, [])


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({}, "either a command or a url"),
        ({"command": "x", "Env": {"A": "1"}}, 'has to be written "env"'),
        ({"command": "x", "args": "-y pkg"}, '"args" should be a list'),
        ({"command": "x", "type": "sse"}, "needs a url"),
        ({"url": "https://a.test/${input:key}"}, "${input:"),
        (None, "should be a mapping"),
    ],
)
def test_a_bad_entry_names_its_cause_and_leaves_the_others_usable(tmp_path, entry, cause):
    write(tmp_path / "mcp.json", {"mcpServers": {"bad": entry, "good": {"command": "x"}}})

    bad, good = files_at(tmp_path).servers()

    assert cause in bad.content.message
    assert bad.content.message.startswith("mcp.json:1")
    assert good.is_usable


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"mcpServers": {},}', "no comma after the last item"),
        ({"MCPServers": {"a": {"command": "x"}}}, 'not under "mcpServers"'),
        ({"mcpServers": [{"command": "x"}]}, 'not under "mcpServers"'),
    ],
)
def test_a_broken_file_is_reported_and_is_not_written_over(tmp_path, content, cause):
    write(tmp_path / "mcp.json", content)
    files, before = files_at(tmp_path), (tmp_path / "mcp.json").read_bytes()

    assert cause in files.survey()[1][0].message
    with pytest.raises(BrokenFileError):
        files.save(files.for_new_servers(), "a", McpServer(command="x"))
    assert (tmp_path / "mcp.json").read_bytes() == before


def test_each_form_of_a_variable_expands_once():
    text = "$A/${A}x/${env:A}/${B:-http://b:1}/${EMPTY:-d}/${A:-d}/$$A/$1/$"

    assert expand(text, {"A": "$B", "EMPTY": ""}) == "$B/$Bx/$B/http://b:1/d/$B/$A/$1/$"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("npx -y @modelcontextprotocol/server-everything@1.2.0 stdio", "server-everything"),
        ("node weather/dist/index.js", "weather"),
        ("docker run -i -e TOKEN ghcr.io/acme/notes:latest", "notes"),
        (r"'C:\My Tools\shop.exe' --flag", "shop"),
    ],
)
def test_a_command_line_splits_joins_and_suggests_a_name(line, name):
    command, *args = split_command(line)
    server = McpServer(command=command, args=args)

    assert (server.target, server.likely_name) == (line, name)
