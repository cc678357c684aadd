"""The one way to point at an item, in the app, the CLI and MCP alike."""

from typing import Annotated, Literal

from pydantic import WithJsonSchema

from sendoff.model.base import Model

Kind = Literal[
    "workspace",
    "collection",
    "folder",
    "request",
    "environment",
    "history",
    "run",
    "dataset",
    "preset",
    "test",
    "monitor",
    "evaluation",
    "api",
    "mcp",
    "capture",
]


class Ref(Model):
    kind: Annotated[Kind, WithJsonSchema({"type": "string"}, mode="serialization")]
    """Listing the kinds in each result's schema would only fill an agent's context."""

    collection_id: str | None = None
    folder_id: str | None = None
    request_id: str | None = None
    environment_id: str | None = None
    history_id: str | None = None
    run_id: str | None = None
    path: str | None = None
    """The file of a dataset, a preset, a test, a monitor, an evaluation or an API, which have no id. Or a
    server's name, or a captured exchange's id.
    """

    step: str | None = None
    """One step of a test file."""

    endpoint: str | None = None
    """The method and path of one endpoint of an API."""
