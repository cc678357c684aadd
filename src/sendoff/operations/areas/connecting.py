"""Connecting an agent's client: the snippet for its settings, and a test of that snippet."""

from typing import Literal

from sendoff.engine.secret_management import list_secrets
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.wording import counted, duration_text
from sendoff.onboarding.clients import CLIENTS, Client, find_client
from sendoff.onboarding.launch import Address, Launch, launch_for
from sendoff.operations.areas.access import get_server_address
from sendoff.operations.arguments import Arguments
from sendoff.operations.catalogue import GATEWAY, load_catalogue
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation

__all__ = ["CLIENTS"]  # the window offers them


class Connection(Arguments):
    client: str
    http: bool = False
    """Whether it uses a server that is running, which has switches of its own, instead of starting one."""

    read_only: bool = False
    allow_production: bool = False
    profile: Literal["full", "minimal"] | None = None
    """By default, the one that suits the client."""


class ClientSettings(Model):
    client: str
    transport: Literal["stdio", "http"]
    language: str
    snippet: str
    file: str | None
    """None when the snippet is a command to run."""

    where: str
    afterwards: str
    warnings: list[str]
    is_server_off: bool
    """Whether the snippet is for the app's server, and that is not turned on."""


@operation(Effect.READS | PERSON_UNMASKED, example={"client": "codex"})
async def write_client_settings(context: Context, arguments: Connection) -> ClientSettings:
    """Gives the snippet that connects a client to this workspace, and says where it goes."""
    client, warnings = find_client(arguments.client), []
    if arguments.http:
        snippet = client.format.for_address(await _address(context, client, arguments))
    else:
        launch = _launch(context, client, arguments)
        handover = client.hand_over(launch)
        snippet = client.format.for_launch(launch, handover)
        if handover.withheld:
            warnings.append(
                f"{client.title} cannot pass on {', '.join(handover.withheld)} unless its file holds the "
                "value. Save a secret with `sendoff secret set`, and a proxy in your settings."
            )

    file = client.file and str(client.file())
    return ClientSettings(
        client=client.title,
        transport="http" if arguments.http else "stdio",
        language=client.format.language,
        snippet=snippet,
        file=file,
        where=f"Add this to {file}, beside any other servers." if file else "Run this in a terminal.",
        afterwards=client.afterwards,
        warnings=warnings,
        is_server_off=arguments.http and not context.session.home.settings.agents.serves,
    )


class ConnectionReport(Model):
    workspace: str
    duration_ms: float
    read_only: bool
    production_allowed: bool
    tools: list[str]
    resources: list[str]
    prompts: list[str]
    warnings: list[str]

    @property
    def summary(self) -> str:
        may = "only read" if self.read_only else "send and write"
        production = "is allowed" if self.production_allowed else "is refused"
        connected = f'Connected to "{self.workspace}" in {duration_text(self.duration_ms)}.'
        return f"{connected} The agent can {may}, and production {production}."

    @property
    def offers(self) -> dict[str, list[str]]:
        """The names, under headings that count them."""
        kinds = {"tool": self.tools, "resource": self.resources, "prompt": self.prompts}
        return {counted(len(names), kind): names for kind, names in kinds.items()}


@operation(Effect.SENDS | Effect.PERSON_ONLY, example={"client": "claude-code"})
async def try_connection(context: Context, arguments: Connection) -> ConnectionReport:
    """Connects as the client would with its snippet, and lists what the server offers."""
    from sendoff.onboarding import probe  # the SDK takes a second to import

    client = find_client(arguments.client)
    if arguments.http:
        offer = await probe.probe_address(await _address(context, client, arguments))
    else:
        launch = _launch(context, client, arguments)
        offer = await probe.probe_launch(launch, client.hand_over(launch).received)

    project = offer.project
    if arguments.http and project["path"] != str(context.workspace.root):
        warnings = [f"That server has another workspace open, {project['path']}."]
    else:
        warnings = _unreadable_secrets(context, project.get("secretsWithoutValue", []))
    return ConnectionReport(
        workspace=project["name"],
        duration_ms=round(offer.seconds * 1000),
        read_only=project["readOnly"],
        production_allowed=project["productionAllowed"],
        tools=offer.tools,
        resources=offer.resources,
        prompts=offer.prompts,
        warnings=warnings,
    )


class DescribeServer(Arguments):
    names_workspace: bool = True


class ServerDescription(Model):
    command: list[str]
    env: dict[str, str]
    profiles: dict[str, str]
    clients: list[str]


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def describe_server(context: Context, arguments: DescribeServer) -> ServerDescription:
    """Gives the command that serves over stdio, its profiles, and the clients that there are settings for."""
    launch = launch_for(context.workspace.root if arguments.names_workspace else None)
    tools = [tool for tool in load_catalogue(context.session.home.cache).values() if tool.name != GATEWAY]
    common = counted(sum(tool.is_minimal for tool in tools), "common tool")
    return ServerDescription(
        command=[launch.command, *launch.arguments],
        env=launch.settled,
        profiles={
            "full": f"Lists all {len(tools)} tools. It is the default.",
            "minimal": f"With --profile minimal, lists {common}, and {GATEWAY} for the rest.",
        },
        clients=[client.name for client in CLIENTS],
    )


def _unreadable_secrets(context: Context, lacking_there: list[str]) -> list[str]:
    """The commonest fault of a set-up: the server starts, but without the variables that find a secret."""
    return [
        f"The server cannot read the secret {secret.label}, since "
        + ("it does not reach the keyring." if secret.source == "keyring" else f"it lacks {secret.source}.")
        for secret in list_secrets(context.session)
        if secret.source and secret.label in lacking_there
    ]


def _is_minimal(client: Client, arguments: Connection) -> bool:
    return arguments.profile == "minimal" if arguments.profile else client.loads_every_tool


def _launch(context: Context, client: Client, arguments: Connection) -> Launch:
    return launch_for(
        context.workspace.root,
        context.session.grants.read().environment_variables,
        minimal=_is_minimal(client, arguments),
        read_only=arguments.read_only,
        allow_production=arguments.allow_production,
    )


async def _address(context: Context, client: Client, arguments: Connection) -> Address:
    if not client.speaks_http:
        message = f"{client.title} cannot connect to a server on this machine by its address."
        raise UsageError("no_http", message, "Let it start its own server, over stdio.")
    if arguments.read_only or arguments.allow_production:
        hint = "Set them in Settings > AI agents, or pass them to `sendoff mcp-server --http`."
        message = "Read-only and production are switches of the server, and a client cannot choose them."
        raise UsageError("invalid_arguments", message, hint)
    address = await get_server_address.function(context, Arguments())
    return Address(
        address.url + ("?profile=minimal" if _is_minimal(client, arguments) else ""), address.token
    )
