"""Sendoff's own MCP server as the target of an auto test, kept from everything but its scratch folder."""

import shutil
import subprocess
from pathlib import Path

from sendoff.demo import workspace as demo_workspace
from tests.support.process import COMMAND
from tests.support.sample import prepare_shop

NAME = "sendoff"
BREAKAGES = ("crash", "hang", "server_error", "malformed_result", "output_departs", "unusable_schema")

_WITHOUT_A_NETWORK = ("unshare", "--user", "--map-root-user", "--net")


def can_cut_off_the_network() -> bool:
    """Whether a process can be given a network namespace, in which loopback is the only interface."""
    if not shutil.which("unshare"):
        return False
    seen = subprocess.run([*_WITHOUT_A_NETWORK, "cat", "/proc/net/route"], capture_output=True, check=False)
    return seen.returncode == 0 and len(seen.stdout.splitlines()) <= 1


def prepare(folder: Path, *, is_cut_off: bool, base_url: str = "http://127.0.0.1:9") -> dict[str, object]:
    """Lays out the demo's workspace and a home in `folder`, and gives an mcp.json that serves it."""
    prepare_shop(folder / "workspace", base_url)
    (folder / "user").mkdir()
    variables = {
        **demo_workspace.SECRET_VARIABLES,
        **dict.fromkeys(("HOME", "CLAUDE_CONFIG_DIR"), str(folder / "user")),
        "GIT_CEILING_DIRECTORIES": str(folder),
        "SENDOFF_HOME": str(folder / "home"),
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }
    command, *arguments = (*(_WITHOUT_A_NETWORK if is_cut_off else ()), *COMMAND, "mcp-server")
    entry = {"command": command, "args": arguments, "cwd": str(folder / "workspace"), "env": variables}
    return {"mcpServers": {NAME: entry}}
