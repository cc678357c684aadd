"""The MCP Inspector, which is built on the TypeScript SDK, against the real process."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support import REPOSITORY, needs
from tests.support.process import COMMAND

INSPECTOR = shutil.which("mcp-inspector", path=REPOSITORY / "tests/peers/node_modules/.bin")


@pytest.fixture(params=["legacy", "modern"])
def inspect(request, sample, tmp_path):
    needs(
        INSPECTOR and shutil.which("node"),
        "the MCP Inspector: with Node.js 22, run `npm install` in tests/peers",
    )
    passed_on = {
        name: value for name, value in os.environ.items() if name.startswith(("SENDOFF", "PYTHON", "TEST_"))
    }
    server = {
        "command": COMMAND[0],
        "args": [*COMMAND[1:], "--mcp-server", "-w", str(sample.root)],
        "env": passed_on,
    }
    (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": {"sendoff": server}}))

    def run(*arguments):
        target = ["--config", "servers.json", "--server", "sendoff", "--protocol-era", request.param]
        return subprocess.run(
            [INSPECTOR, "--cli", *target, *arguments],
            env=os.environ | {"HOME": str(tmp_path), "MCP_INSPECTOR_SECRET_STORE": "memory"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )

    return run


def test_the_inspector_finds_no_fault_in_any_schema(inspect):
    done = inspect("--method", "tools/list", "--strict")

    remarks = [line for line in done.stderr.splitlines() if line and not line.startswith("[mcp-inspector]")]
    assert (done.returncode, remarks) == (0, [])
    assert "send_request" in [tool["name"] for tool in json.loads(done.stdout)["tools"]]


def test_the_inspector_pages_sends_runs_and_deletes(inspect, sample):
    def call(tool, **arguments):
        done = inspect(
            "--method", "tools/call", "--tool-name", tool, "--tool-args-json", json.dumps(arguments)
        )
        assert done.stdout, done.stderr
        return json.loads(done.stdout)["structuredContent"]

    cursor = call("list_requests", limit=5)["nextCursor"]
    assert [item["name"] for item in call("list_requests", cursor=cursor)["items"]] == ["Cancel order"]
    assert call("send_request", request="Health")["status"] == 200
    assert call("run_collection", collection="Shop")["verdict"] == "CLEAN"

    assert call("delete_request", collection="Shop", request="Health")["confirmationRequired"]
    assert call("delete_request", collection="Shop", request="Health", confirm=True)["name"] == "Health"
    assert not (sample.root / "collections/shop/health.yaml").exists()
