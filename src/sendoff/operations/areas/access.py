"""How agents may reach the user's workspaces, and what they did there. It is for a person alone."""

from sendoff.model.access import HIGHEST_PORT, LOWEST_PORT, AgentChoices, server_url
from sendoff.model.activity import AgentCall
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.operations.arguments import AnyText, Arguments, Paged
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.operations.paging import Page
from sendoff.workspace.server_token import replace_server_token, server_token


class ServerAddress(Model):
    url: str
    token: str


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def open_agent_choices(context: Context, arguments: Arguments) -> AgentChoices:
    """Gives what the person has chosen about agents."""
    return context.session.home.settings.agents


class ChangeAgentChoices(Arguments):
    serves: bool | None = None
    port: int | None = None
    read_only: bool | None = None
    allow_production: bool | None = None
    lets_safe_methods_through: bool | None = None
    asks_for_every_server: bool | None = None


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"read_only": True})
async def change_agent_choices(context: Context, arguments: ChangeAgentChoices) -> AgentChoices:
    """Changes the given choices and keeps the rest. A server in an open app follows at once."""
    if arguments.port is not None and not LOWEST_PORT <= arguments.port <= HIGHEST_PORT:
        hint = f"Choose one from {LOWEST_PORT} to {HIGHEST_PORT}."
        raise UsageError("invalid_arguments", f"The server cannot use port {arguments.port}.", hint)

    home, changes = context.session.home, arguments.model_dump(exclude_none=True)
    if changes:
        home.edit_settings(lambda settings: settings.replace(agents=settings.agents.replace(**changes)))
    return home.settings.agents


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def get_server_address(context: Context, arguments: Arguments) -> ServerAddress:
    """Gives the URL and the bearer token of the HTTP server, whether or not it is running."""
    home = context.session.home
    return ServerAddress(url=server_url(home.settings.agents.port), token=server_token(home))


@operation(Effect.WRITES | PERSON_UNMASKED, example={})
async def regenerate_server_token(context: Context, arguments: Arguments) -> ServerAddress:
    """Replaces the bearer token. Every client is shut out until it is given the new one."""
    replace_server_token(context.session.home)
    return await get_server_address.function(context, arguments)


class ListAgentCalls(Paged):
    query: AnyText = ""


@operation(Effect.READS | Effect.PERSON_ONLY, example={"query": "send_request"})
async def list_agent_calls(context: Context, arguments: ListAgentCalls) -> Page[AgentCall]:
    """Lists the calls of every agent, over stdio or HTTP, newest first."""
    limit = arguments.limit
    calls, total = context.workspace.audit.agent_calls(arguments.query, limit + 1, arguments.position)
    next_cursor = str(calls[limit - 1].position) if len(calls) > limit else None
    return Page[AgentCall](items=calls[:limit], total=total, next_cursor=next_cursor)
