"""Lay out the sample workspace, and point it at a running demo API."""

import shutil
from pathlib import Path

from sendoff.demo.shop import PASSWORD
from sendoff.model.entries import with_values
from sendoff.model.settings import Limits
from sendoff.workspace import disk
from sendoff.workspace.workspace import MANIFEST, Workspace

COLLECTION = "Shop"
ENVIRONMENT = "Local"
SECRET_VARIABLES = {"SENDOFF_SECRET_LOCAL_PASSWORD": PASSWORD}
"""The sample's one secret comes from the process's environment, so the demo needs no keyring."""

THINGS_TO_TRY = {
    "send Shop Health": "one request, with its checks",
    "run-collection Shop": "a collection that logs in and places an order",
    "run-collection Tour": "auth, scripts, GraphQL, WebSocket, SSE and MCP",
    "test": "a flow, and one for each row of a data file",
    "api coverage": "what that exercised of the OpenAPI document",
    'monitor run "Orders work"': "a monitor, once",
    'eval run "Help desk"': "an evaluation that needs no model",
    'load --preset "Busy moment"': "a load test, with the extra sendoff[load]",
    "mcp tools shop": "what an MCP server offers",
    "agents config claude-code": "how to connect an agent",
}
"""Commands, each with what it shows."""

_SAMPLE = Path(__file__).parent / "sample"


def prepare(root: Path, base_url: str, limits: Limits) -> None:
    """A sample that is already at `root` keeps what its user changed."""
    if not (root / MANIFEST).exists():
        with disk.writing(root):
            shutil.copytree(_SAMPLE, root, dirs_exist_ok=True, copy_function=shutil.copyfile)

    workspace = Workspace(root, limits)
    try:
        environment = workspace.environments.edit(
            ENVIRONMENT,
            lambda stored: stored.replace(variables=with_values(stored.variables, {"baseUrl": base_url})),
        )
        workspace.activate(environment)
    finally:
        workspace.close()
