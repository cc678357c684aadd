"""A tool as a server lists it. Nothing about it is taken for granted."""

from functools import cached_property

from sendoff.mcp_testing.schemas import Schema
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence, text


class ListedTool:
    def __init__(self, written: Json) -> None:
        self.written = mapping(written)
        self.name = text(self.written.get("name"))
        self.description = text(self.written.get("description"))
        self.annotations = mapping(self.written.get("annotations"))

    @cached_property
    def input(self) -> Schema:
        return Schema(self.written.get("inputSchema"))

    @cached_property
    def output(self) -> Schema | None:
        declared = self.written.get("outputSchema")
        return None if declared is None else Schema(declared)

    @property
    def is_read_only(self) -> bool:
        return self.annotations.get("readOnlyHint") is True

    @property
    def is_destructive(self) -> bool:
        """Only if it says so. By MCP's default all without annotations would be, and go untested."""
        return self.annotations.get("destructiveHint") is True and not self.is_read_only


def tools_in(listing: Json) -> list[ListedTool]:
    return [ListedTool(it) for it in sequence(mapping(listing).get("tools"))]
