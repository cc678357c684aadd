"""The servers of mcp.json. Anyone may list them; only a person changes them, or trusts one."""

import json
from pathlib import Path

from sendoff.engine.mcp_servers import saving
from sendoff.engine.mcp_servers.clearance import Clearance, fingerprint
from sendoff.engine.mcp_servers.literals import masked
from sendoff.model.base import Model
from sendoff.model.errors import Problem
from sendoff.model.exact_json import Json
from sendoff.model.mcp.reviews import ServerForReview
from sendoff.model.mcp.servers import McpServer, Transport
from sendoff.model.refs import Ref
from sendoff.model.validation import refusing_invalid
from sendoff.operations.arguments import Arguments, Name, Paged
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.workspace.mcp_files import KnownServer


class McpServerSummary(Model):
    name: str
    ref: Ref
    file: str
    transport: Transport | None = None
    target: str | None = None
    """Its command or URL, with its variables as they are written."""

    awaits_trust: bool = False
    variables: list[str] = []
    missing_variables: list[str] = []
    problem: Problem | None = None


class McpServerList(Page[McpServerSummary]):
    problems: list[Problem] = []
    """Of files that could not be read."""


def _summary_of(context: Context, known: KnownServer) -> McpServerSummary:
    session = context.session
    summary = McpServerSummary(name=known.name, ref=known.ref, file=session.mcp_files.label(known.file))
    if isinstance(server := known.content, Problem):
        return summary.replace(problem=server)

    clearance = Clearance(session, known)
    return summary.replace(
        transport=server.transport,
        target=masked(server, session.redactor).target,
        awaits_trust=clearance.awaits_trust,
        variables=server.variables,
        missing_variables=[] if clearance.awaits_trust else clearance.missing(),
    )


@operation(
    Effect.READS,
    usage=Usage(
        title="List MCP servers",
        when="you want to know which MCP servers this project has, before you call or test one.",
        when_not="for what a server offers; use mcp_server_tools.",
        keywords="mcp.json configured registered stdio remote trusted model context protocol",
    ),
    example={},
)
async def list_mcp_servers(context: Context, arguments: Paged) -> McpServerList:
    """Lists the MCP servers of mcp.json, each with its command or URL. It starts none. One that awaitsTrust
    is refused until the user runs `sendoff mcp trust NAME`.
    """
    servers, problems = context.session.mcp_files.survey()
    return McpServerList(items=[_summary_of(context, known) for known in servers], problems=problems)


class NamesServer(Arguments):
    server: Name


class OpenedMcpServer(McpServerSummary):
    entry: McpServer | None = None


@operation(Effect.READS | PERSON_UNMASKED, example={"server": "shop"})
async def open_mcp_server(context: Context, arguments: NamesServer) -> OpenedMcpServer:
    """Gives a server's entry as it is written, for a person to edit."""
    known = context.session.mcp_files.find(arguments.server)
    entry = known.content if isinstance(known.content, McpServer) else None
    return OpenedMcpServer(**dict(_summary_of(context, known)), entry=entry)


class SaveMcpServer(Arguments):
    entry: dict[str, Json]
    """As mcp.json has it."""

    name: str = ""
    """By default, after its host or its program."""

    replaces: str = ""
    typed_in: Path | None = None
    """The folder in which a command was typed, where its relative paths start."""


class SavedMcpServer(McpServerSummary):
    placeholders: list[str]
    """The variables that stand where credentials were typed."""

    notes: list[str]


@operation(
    Effect.WRITES | Effect.PERSON_ONLY,
    example={"name": "docs", "entry": {"url": "https://mcp.example.com/mcp"}},
)
async def save_mcp_server(context: Context, arguments: SaveMcpServer) -> SavedMcpServer:
    """Adds a server to mcp.json, or changes one, and trusts it as it was typed."""
    with refusing_invalid(McpServer, whole="The server"):
        server = McpServer.model_validate(arguments.entry)

    former = context.session.mcp_files.find(arguments.replaces) if arguments.replaces else None
    saved = saving.save_server(context.session, arguments.name, server, former, arguments.typed_in)
    summary = _summary_of(context, saved.known)
    return SavedMcpServer(**dict(summary), placeholders=saved.placeholders, notes=saved.notes)


@operation(Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY, example={"server": "shop"})
async def remove_mcp_server(context: Context, arguments: NamesServer) -> McpServerSummary:
    """Takes a server out of its file, and forgets its trust and the credentials that were kept for it."""
    known = context.session.mcp_files.find(arguments.server)
    summary = _summary_of(context, known)
    saving.remove_server(context.session, known)
    return summary


class ReviewMcpServers(Arguments):
    server: str = ""
    """By default, each that needs trust or has it."""


class ServersForReview(Model):
    servers: list[ServerForReview]


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def review_mcp_servers(context: Context, arguments: ReviewMcpServers) -> ServersForReview:
    """Gives the servers that start a command or read variables, exactly as they are written."""
    files = context.session.mcp_files
    chosen = [files.find(arguments.server)] if arguments.server else _usable(context)
    return ServersForReview(
        servers=[
            ServerForReview(
                name=known.name,
                file=files.label(known.file),
                fingerprint=fingerprint(known),
                source=json.dumps(known.server.as_written(), indent=2),
                stakes=_stakes(known.server),
                is_trusted=Clearance(context.session, known).is_trusted,
            )
            for known in chosen
            if known.server.goes_by_trust
        ]
    )


def _usable(context: Context) -> list[KnownServer]:
    return [known for known in context.session.mcp_files.servers() if known.is_usable]


def _stakes(server: McpServer) -> str:
    variables = f"{', '.join(server.variables)} from your environment"
    if not server.command:
        return f"It will be sent {variables}."
    given = f", and be given {variables}" if server.variables else ""
    return f"Its command will run with your rights, also for an agent{given}."


class TrustMcpServers(Arguments):
    fingerprints: list[str]
    """Of the very entries that the person read, so that one which changed meanwhile gains nothing."""

    revoke: bool = False


class ServersTrusted(Model):
    servers: int


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"fingerprints": []})
async def trust_mcp_servers(context: Context, arguments: TrustMcpServers) -> ServersTrusted:
    """Lets servers start and read their variables, or stops that."""
    chosen = [known for known in _usable(context) if fingerprint(known) in arguments.fingerprints]
    for known in chosen:
        Clearance(context.session, known).set_trusted(not arguments.revoke)
    return ServersTrusted(servers=len(chosen))
