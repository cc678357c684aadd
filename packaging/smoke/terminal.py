"""What every installation has to do without a window."""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path

from installed import Installed
from mcp import Client, StdioServerParameters

_SCRIPTED = """\
url: {api}/health
headers: {{X-Mail: "{{{{$randomEmail}}}}"}}
testScript: |
  pm.test("it answers", () => pm.response.to.have.status(200));
  pm.test("libraries load", () => pm.expect(require("lodash").sum([1, 2])).to.equal(3));
"""
_REQUEST = "id: a\nname: {}\nurl: {}\n"


def it_has_help_and_a_version(sendoff: Installed) -> None:
    assert "run-collection" in sendoff("--help")
    assert sendoff("--version").startswith("Sendoff ")


def a_scripted_collection_runs_in_a_new_workspace(sendoff: Installed) -> None:
    root = _workspace(sendoff, "scripted", _SCRIPTED.format(api=sendoff.api))
    reports = ["--reporters=html", f"--reporter-html-export={root / 'report.html'}"]

    totals = sendoff.data("run-collection", "shop", "-w", root, "--trust-scripts", *reports)["totals"]

    assert (totals["checks"], totals["checksFailed"], totals["scriptErrors"]) == (2, 0, 0), totals
    assert "libraries load" in (root / "report.html").read_text(encoding="utf-8")


def a_flow_runs_and_a_document_is_linted(sendoff: Installed) -> None:
    assert sendoff.data("test", "order-round-trip.yaml")["verdict"] == "CLEAN"
    assert sendoff.data("api", "lint", "specs/shop.yaml")["verdict"] in ("CLEAN", "FINDINGS")


def a_client_uses_the_mcp_server(sendoff: Installed) -> None:
    arguments = ["--mcp-server", "-w", str(sendoff.demo)]
    server = StdioServerParameters(command=str(sendoff.program), args=arguments, env=sendoff.variables)

    async def use() -> None:
        async with Client(server) as client:
            assert "run_collection" in [tool.name for tool in (await client.list_tools()).tools]
            result = await client.call_tool("run_collection", {"collection": "Shop"})
            assert result.structured_content["verdict"] == "CLEAN", result

    asyncio.run(use())


def the_settings_for_clients_connect(sendoff: Installed) -> None:
    assert sendoff.envelope("agents", "test", "cursor")["errors"] == []


def a_servers_command_gets_none_of_the_bundles_variables(sendoff: Installed) -> None:
    """The server is Sendoff again, behind a program that notes what it was given."""
    seen, root = sendoff.folder / "variables.json", _workspace(sendoff, "servers", "url: x")
    noting = (
        "import json, os, pathlib, subprocess, sys;"
        "pathlib.Path(sys.argv[1]).write_text(json.dumps(dict(os.environ)));"
        "subprocess.run(sys.argv[2:])"
    )
    arguments = ["-c", noting, str(seen), str(sendoff.program), "mcp-server", "-w", str(root)]
    variables = {name: sendoff.variables[name] for name in ("SENDOFF_HOME", "PYTHON_KEYRING_BACKEND")}
    entry = {"command": sys.executable, "args": arguments, "env": variables}
    (root / "mcp.json").write_text(json.dumps({"mcpServers": {"own": entry}}))

    assert "send_request" in sendoff("mcp", "tools", "own", "-w", root, "--trust-scripts")
    assert [name for name in json.loads(seen.read_text()) if name.startswith(("LD_", "_PYI", "QT_"))] == []


def git_gets_the_users_own_library_path(sendoff: Installed) -> str | None:
    if sys.platform != "linux":
        return "skipped, since only Linux has that path"
    root = _workspace(sendoff, "libraries", "url: x")
    seen, git = sendoff.folder / "library-path", sendoff.folder / "git"
    git.write_text(f'#!/bin/sh\necho "$LD_LIBRARY_PATH" > "{seen}"\nexec /usr/bin/git "$@"\n')
    git.chmod(0o755)

    sendoff("git", "init", "-w", root, PATH=f"{git.parent}:/usr/bin", LD_LIBRARY_PATH="/the/users/own")

    assert seen.read_text() == "/the/users/own\n"
    return None


def plain_git_merges_by_field(sendoff: Installed) -> None:
    root = _workspace(sendoff, "merging", _REQUEST.format("Old", "http://old.example"))
    git = ("git", "-C", root, "-c", "user.name=Smoke", "-c", "user.email=smoke@example.com")

    def commit(name: str, url: str) -> None:
        _request_in(root).write_text(_REQUEST.format(name, url))
        sendoff.run(*git, "add", ".")
        sendoff.run(*git, "commit", "--message", name)

    sendoff.run(*git, "init", "--initial-branch=main")
    sendoff("git", "install-driver", "-w", root)
    commit("Old", "http://old.example")
    sendoff.run(*git, "switch", "--create", "other")
    commit("New", "http://old.example")
    sendoff.run(*git, "switch", "main")
    commit("Old", "http://new.example")
    sendoff.run(*git, "merge", "--no-edit", "other")  # by line, neighbouring changes would clash

    assert _request_in(root).read_text() == _REQUEST.format("New", "http://new.example")


def the_bundles_filter_answers(sendoff: Installed) -> str | None:
    """Only the window starts this one, so it is asked directly."""
    if not sendoff.worker:
        return "skipped, since this is no bundle"
    question = '{"path": "items[1].id", "charset": "utf-8"}\n{"items": [{"id": 1}, {"id": 2.50}]}'

    assert sendoff.run(sendoff.worker, "sendoff.engine.filter_worker", stdin=question).endswith("\n2.50")
    return None


def the_proxy_starts_or_says_what_it_needs(sendoff: Installed) -> str | None:
    capture = (sendoff.program, "capture", "-w", sendoff.demo, "--", sendoff.program, "--version")
    path = os.pathsep.join((str(sendoff.program.parent), os.environ["PATH"]))
    if mitmdump := shutil.which("mitmdump", path=path):
        path = os.pathsep.join((sendoff.variables["PATH"], str(Path(mitmdump).parent)))
        assert "Sendoff " in sendoff.run(*capture, PATH=path)
        return None

    assert "needs mitmproxy" in sendoff.attempt(*capture).stderr
    return "ok, with no mitmdump here"


def _workspace(sendoff: Installed, name: str, request: str) -> Path:
    root = sendoff.folder / name
    sendoff("init", root)
    _request_in(root).parent.mkdir(parents=True)
    _request_in(root).write_text(request)
    return root


def _request_in(root: Path) -> Path:
    return root / "collections/shop/request.yaml"


CHECKS = [
    it_has_help_and_a_version,
    a_scripted_collection_runs_in_a_new_workspace,
    a_flow_runs_and_a_document_is_linted,
    a_client_uses_the_mcp_server,
    the_settings_for_clients_connect,
    a_servers_command_gets_none_of_the_bundles_variables,
    git_gets_the_users_own_library_path,
    plain_git_merges_by_field,
    the_bundles_filter_answers,
    the_proxy_starts_or_says_what_it_needs,
]
