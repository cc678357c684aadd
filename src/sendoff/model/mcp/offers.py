"""What a server offers, as far as that can be read. A part of the wrong type counts as left out."""

from typing import Self

from sendoff.model.base import Model
from sendoff.model.exact_json import Json


class McpTool(Model):
    name: str
    title: str | None = None
    description: str | None = None
    input_schema: dict[str, Json] = {}
    output_schema: dict[str, Json] | None = None
    annotations: dict[str, Json] | None = None

    @property
    def only_reads(self) -> bool:
        return (self.annotations or {}).get("readOnlyHint") is True

    @property
    def effect(self) -> str:
        """In the server's own estimate."""
        is_destructive = (self.annotations or {}).get("destructiveHint") is True
        return "read-only" if self.only_reads else "destructive" if is_destructive else "may write"


class McpResource(Model):
    uri: str
    """Of a template, with its `{variables}`."""

    name: str | None = None
    description: str | None = None
    mime_type: str | None = None


class McpPromptArgument(Model):
    name: str
    description: str | None = None
    required: bool = False


class McpPrompt(Model):
    name: str
    title: str | None = None
    description: str | None = None
    arguments: list[McpPromptArgument] = []

    @property
    def input_schema(self) -> dict[str, Json]:
        """Its arguments, described as a tool's would be."""
        return {
            "type": "object",
            "properties": {
                it.name: {"type": "string", "description": it.description} for it in self.arguments
            },
            "required": [it.name for it in self.arguments if it.required],
        }


class McpOffers(Model):
    server_name: str | None = None
    server_version: str | None = None
    protocol_version: str | None = None
    instructions: str | None = None
    capabilities: list[str] = []
    tools: list[McpTool] = []
    resources: list[McpResource] = []
    resource_templates: list[McpResource] = []
    prompts: list[McpPrompt] = []

    @classmethod
    def read(cls, body: dict[str, Json]) -> Self:
        """From the response to a call that names no tool, resource or prompt."""
        server = _object(body, "server") or {}
        return cls(
            server_name=_text(server, "title") or _text(server, "name"),
            server_version=_text(server, "version"),
            protocol_version=_text(body, "protocolVersion"),
            instructions=_text(body, "instructions"),
            capabilities=list(_object(body, "capabilities") or ()),
            tools=list(map(_tool, _those_with(body, "tools", "name"))),
            resources=_resources(body, "resources", "uri"),
            resource_templates=_resources(body, "resourceTemplates", "uriTemplate"),
            prompts=list(map(_prompt, _those_with(body, "prompts", "name"))),
        )


def _tool(listed: dict[str, Json]) -> McpTool:
    annotations = _object(listed, "annotations")
    return McpTool(
        name=listed["name"],
        title=_text(listed, "title") or _text(annotations or {}, "title"),
        description=_text(listed, "description"),
        input_schema=_object(listed, "inputSchema") or {},
        output_schema=_object(listed, "outputSchema"),
        annotations=annotations,
    )


def _resources(body: dict[str, Json], key: str, address: str) -> list[McpResource]:
    return [
        McpResource(
            uri=it[address],
            name=_text(it, "title") or _text(it, "name"),
            description=_text(it, "description"),
            mime_type=_text(it, "mimeType"),
        )
        for it in _those_with(body, key, address)
    ]


def _prompt(listed: dict[str, Json]) -> McpPrompt:
    arguments = [
        McpPromptArgument(
            name=it["name"], description=_text(it, "description"), required=it.get("required") is True
        )
        for it in _those_with(listed, "arguments", "name")
    ]
    return McpPrompt(
        name=listed["name"],
        title=_text(listed, "title"),
        description=_text(listed, "description"),
        arguments=arguments,
    )


def _those_with(data: dict[str, Json], key: str, identity: str) -> list[dict[str, Json]]:
    listed = data[key] if isinstance(data.get(key), list) else []
    return [it for it in listed if isinstance(it, dict) and _text(it, identity)]


def _text(data: dict[str, Json], key: str) -> str | None:
    return value if isinstance(value := data.get(key), str) else None


def _object(data: dict[str, Json], key: str) -> dict[str, Json] | None:
    return value if isinstance(value := data.get(key), dict) else None
