"""A mock as an MCP server, whichever transport carries it. It follows its file."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import mcp_types as types
from mcp.server import NotificationOptions, Server
from mcp.server.context import ServerRequestContext
from mcp.server.models import InitializationOptions
from mcp.server.session import ServerSession
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    PromptsListChanged,
    ResourcesListChanged,
    ToolsListChanged,
)
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from sendoff.mcp_testing.mocks.answering import Answers
from sendoff.mcp_testing.mocks.document import Mock
from sendoff.mcp_testing.mocks.files import MockFile
from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits

Context = ServerRequestContext[Any, Any]

_LOOK_EVERY_SECONDS = 0.25
_TELLING_SECONDS = 1
_MOST_SESSIONS = 256
_LISTED = {"name", "title", "description"}


class MockServer(Server):
    def __init__(self, read: Callable[[], MockFile], limits: Limits) -> None:
        """`read` gives the file as it is at that moment."""
        file = read()
        self._read = read
        self._answers = Answers(limits)
        self._bus = InMemorySubscriptionBus()
        self.streams = ListenHandler(self._bus)
        self._sessions: dict[str, ServerSession] = {}
        super().__init__(
            file.name,
            version=file.mock.version,
            description=file.mock.description or None,
            instructions=file.mock.instructions,
            lifespan=self._living,
            on_subscriptions_listen=self.streams,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(
            NotificationOptions(prompts_changed=True, resources_changed=True, tools_changed=True)
        )

    def _mock_for(self, context: Context) -> Mock:
        """After the handshake, a client is told of changes without asking. Later ones have to listen."""
        if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            key = context.request.headers.get("mcp-session-id", "") if context.request is not None else ""
            self._sessions[key] = context.session
            if len(self._sessions) > _MOST_SESSIONS:
                del self._sessions[next(iter(self._sessions))]

        reading = self._read().reading
        if isinstance(reading, Problem):
            raise MCPError(types.INTERNAL_ERROR, f"{reading.message} {reading.hint}")
        return reading

    async def _list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        tools = self._mock_for(context).tools
        listed = [_listed(it, "annotations", "input_schema", "output_schema") for it in tools]
        return types.ListToolsResult.model_validate({"tools": listed})

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await self._answers.to_call(self._mock_for(context), params.name, params.arguments or {})
        return types.CallToolResult.model_validate({key: it for key, it in result.items() if it is not None})

    async def _list_resources(self, context: Context, _: object) -> types.ListResourcesResult:
        listed = self._resources(context, as_templates=False)
        return types.ListResourcesResult.model_validate({"resources": listed})

    async def _list_templates(self, context: Context, _: object) -> types.ListResourceTemplatesResult:
        listed = self._resources(context, as_templates=True)
        return types.ListResourceTemplatesResult.model_validate({"resourceTemplates": listed})

    def _resources(self, context: Context, *, as_templates: bool) -> list[dict[str, Json]]:
        key = "uriTemplate" if as_templates else "uri"
        chosen = (it for it in self._mock_for(context).resources if it.is_template == as_templates)
        return [_listed(it, "mime_type") | {key: it.uri, "name": it.name or it.uri} for it in chosen]

    async def _read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        result = self._answers.to_reading(self._mock_for(context), params.uri)
        return types.ReadResourceResult.model_validate(result)

    async def _list_prompts(self, context: Context, _: object) -> types.ListPromptsResult:
        listed = [_listed(it, "arguments") for it in self._mock_for(context).prompts]
        return types.ListPromptsResult.model_validate({"prompts": listed})

    async def _get_prompt(
        self, context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        result = self._answers.to_prompt(self._mock_for(context), params.name, dict(params.arguments or {}))
        return types.GetPromptResult.model_validate(result)

    @asynccontextmanager
    async def _living(self, _: Server) -> AsyncIterator[dict[str, Any]]:
        following = asyncio.create_task(self._follow(self._read().content))
        try:
            yield {}
        finally:
            following.cancel()
            await self._answers.close()

    async def _follow(self, known: bytes) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
            file = self._read()
            if file.content != known and isinstance(file.reading, Mock):
                known = file.content
                for change in (ToolsListChanged(), ResourcesListChanged(), PromptsListChanged()):
                    await self._bus.publish(change)
                await asyncio.gather(*map(_tell_of_changes, self._sessions.values()))


async def _tell_of_changes(session: ServerSession) -> None:
    with suppress(TimeoutError):  # a client may have stopped reading
        async with asyncio.timeout(_TELLING_SECONDS):
            await session.send_tool_list_changed()
            await session.send_resource_list_changed()
            await session.send_prompt_list_changed()


def _listed(item: Model, *more: str) -> dict[str, Json]:
    return item.model_dump(include={*_LISTED, *more}, exclude_none=True)
