"""One workspace's tools as an MCP server, whichever transport carries it."""

import asyncio
from dataclasses import replace
from weakref import WeakSet

from mcp.server import Server
from mcp_types import (
    CallToolRequestParams,
    CallToolResult,
    InputRequiredResult,
    ListToolsResult,
    PaginatedRequestParams,
)

from sendoff import __version__
from sendoff.mcp_server import questions, replies
from sendoff.mcp_server.agent import Agent
from sendoff.mcp_server.announcing import Announcer, AnnouncingServer
from sendoff.mcp_server.call import Call, Patience
from sendoff.mcp_server.connections import Connections, agent_name
from sendoff.mcp_server.library import Library
from sendoff.mcp_server.listing import INSTRUCTIONS, offered
from sendoff.mcp_server.questions import Context
from sendoff.model.caller import Caller, Question
from sendoff.model.errors import SendoffError
from sendoff.model.review import Desk
from sendoff.operations.dispatcher import Dispatcher

_PATIENCE = Patience()


class Tools:
    def __init__(
        self,
        dispatcher: Dispatcher,
        agent: Caller,
        desk: Desk,
        patience: Patience = _PATIENCE,
        *,
        minimal: bool,
    ) -> None:
        self.connections = Connections(desk)
        self.announcer = Announcer(dispatcher)
        self._dispatcher = dispatcher
        self._agent = agent
        self._patience = patience
        self._minimal = minimal
        self._waiting = questions.WaitingCalls()
        self._calls = WeakSet[Call]()  # a run that was left to go on keeps its call alive, as its listener

    def server(self) -> Server:
        library = Library(
            lambda context: Agent(self._dispatcher, self._caller(context), self._is_minimal(context))
        )
        return AnnouncingServer(
            "sendoff",
            title="Sendoff",
            version=__version__,
            instructions=INSTRUCTIONS,
            lifespan=self.announcer.following,
            on_subscriptions_listen=self.announcer.listen,
            on_list_tools=self._list,
            on_call_tool=self._call,
            on_list_resources=library.list_resources,
            on_list_resource_templates=library.list_templates,
            on_read_resource=library.read_resource,
            on_list_prompts=library.list_prompts,
            on_get_prompt=library.get_prompt,
            on_completion=library.complete,
        )

    async def stop(self) -> None:
        """Nothing that an agent of this server began goes on, and no answer that it was given stands."""
        await asyncio.gather(*(call.abort() for call in self._calls))
        self.connections.end_all()
        self.announcer.end_streams()

    async def _list(self, context: Context, params: PaginatedRequestParams | None) -> ListToolsResult:
        if not self._is_minimal(context):
            await self._dispatcher.prepare_tools(to_show=True)
        tools = self.announcer.look().values()
        self._keep_informed(context)
        return ListToolsResult(
            tools=offered(tools, minimal=self._is_minimal(context), read_only=self._agent.read_only)
        )

    async def _call(
        self, context: Context, params: CallToolRequestParams
    ) -> CallToolResult | InputRequiredResult:
        self._keep_informed(context)
        try:
            call = self._waiting.resume(params) if params.request_state else self._begin(context, params)
            return await self._attend(call, context)
        except SendoffError as error:
            tool = self._dispatcher.tools.get(params.name)
            return replies.failure(error, has_output_schema=bool(tool and tool.output_schema))

    def _keep_informed(self, context: Context) -> None:
        """The short list and the read-only one have no tool of the workspace's own, so they never change."""
        if not (self._is_minimal(context) or self._agent.read_only):
            self.announcer.include(context)

    def _caller(self, context: Context) -> Caller:
        return replace(self._agent, name=agent_name(context))

    def _is_minimal(self, context: Context) -> bool:
        """Clients of one HTTP server differ, so each can ask for the short list in its URL."""
        request = context.request
        return self._minimal or (request is not None and request.query_params.get("profile") == "minimal")

    def _begin(self, context: Context, params: CallToolRequestParams) -> Call:
        call = Call(
            self._dispatcher,
            params.name,
            params.arguments or {},
            replace(self._caller(context), review=self.connections.review(context)),
            self._patience,
            can_ask=questions.can_ask(context),
        )
        self._calls.add(call)
        return call

    async def _attend(self, call: Call, context: Context) -> CallToolResult | InputRequiredResult:
        is_paused = False
        try:
            while True:
                outcome = await call.proceed(lambda progress: context.session.report_progress(*progress))
                if not isinstance(outcome, Question):
                    return replies.success(outcome)
                if is_paused := questions.answers_by_calling_again(context):
                    return self._waiting.pause(call, outcome)
                call.answer(await questions.ask_now(context, outcome))
        finally:
            if not is_paused:
                call.end()
