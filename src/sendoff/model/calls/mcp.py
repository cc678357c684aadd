"""A call to an MCP server."""

from typing import ClassVar, Literal, Self

from pydantic import model_validator

from sendoff.model.base import Data, Text
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.documents import DataEffect


class McpKeys(CallKeys):
    """With no tool, resource or prompt, it asks what the server offers."""

    kind: ClassVar[str] = "mcp"
    noun = "an MCP call"
    marks: ClassVar[tuple[str, ...]] = ("server",)
    unused = ("method", "url", "path_params", "params", "body", "json_body")
    json_texts = ("arguments",)

    server: Text = ""
    """Its name in mcp.json, or its URL."""

    transport: Literal["http", "sse"] | None = None
    tool: Text = ""
    resource: Text = ""
    prompt: Text = ""
    arguments: Data = None

    @model_validator(mode="after")
    def _asks_for_one_thing(self) -> Self:
        if sum(map(bool, (self.tool, self.resource, self.prompt))) > 1:
            raise ValueError("an MCP call takes one of tool, resource and prompt")
        return self


class McpCall(McpKeys, Call):
    type: Literal["mcp"] = "mcp"

    @property
    def label(self) -> str:
        return "MCP"

    @property
    def address(self) -> str:
        return f"{self.server} {self.tool or self.resource or self.prompt}".rstrip()

    @property
    def effect(self) -> DataEffect:
        return "unknown" if self.tool else "reads"
