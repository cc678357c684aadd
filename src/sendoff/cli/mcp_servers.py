"""MCP servers, what they offer and what they answer, for reading."""

import sys
from typing import TYPE_CHECKING

import click

from sendoff.cli.display import Styled, is_terminal, remark, say, show_problem, show_table
from sendoff.cli.exchanges import show_check
from sendoff.cli.terminal import Terminal
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.mcp.contents import pieces_of
from sendoff.model.mcp.offers import McpOffers, McpTool
from sendoff.model.mcp.reviews import ServerForReview
from sendoff.model.messages import Message
from sendoff.model.wording import duration_text, shortened
from sendoff.operations.areas.mcp_servers import (
    McpServerList,
    McpServerSummary,
    ServersTrusted,
    TrustMcpServers,
    trust_mcp_servers,
)

if TYPE_CHECKING:
    from sendoff.operations.areas.mcp_calling import McpAnswer

_ARROWS = {"sent": "→", "received": "←", "note": "·"}
_LONGEST_SUMMARY = 100


def show_servers(listed: McpServerList) -> None:
    for problem in listed.problems:
        show_problem(problem)
    if not listed.items:
        remark("There are no MCP servers here. Add one with `sendoff mcp add`.")
        return
    rows = ((it.name, it.transport or "", it.target or "", it.file, _standing(it)) for it in listed.items)
    show_table(("Server", "Transport", "Command or URL", "File", ""), rows)


def _standing(server: McpServerSummary) -> Styled:
    if server.problem:
        return server.problem.message, "red"
    if server.awaits_trust:
        return "not trusted", "yellow"
    return (f"needs {', '.join(server.missing_variables)}", "yellow") if server.missing_variables else ""


def settle_trust(
    terminal: Terminal, servers: list[ServerForReview], *, yes: bool, revoke: bool
) -> ServersTrusted:
    """Show each and ask, unless `yes` has answered for all."""

    def is_approved(server: ServerForReview) -> bool:
        remark((f'\nThe MCP server "{server.name}" in {server.file}', "bold"))
        remark(server.source)
        remark(server.stakes)
        return click.confirm("Trust it?", err=True)

    pending = [server for server in servers if server.is_trusted == revoke]
    if pending and not (yes or revoke or sys.stdin.isatty()):
        raise click.UsageError("There is no terminal to ask at. Pass --yes, or --trust-scripts for one run.")
    chosen = [server.fingerprint for server in pending if yes or revoke or is_approved(server)]
    return terminal.run(trust_mcp_servers, TrustMcpServers(fingerprints=chosen, revoke=revoke))


def show_offers(offers: McpOffers) -> None:
    title = " ".join(filter(None, (offers.server_name, offers.server_version)))
    say((title or "Unnamed server", "bold"), (f"  MCP {offers.protocol_version}", "dim"))
    tables: dict[tuple[str, ...], list[tuple[str | None, ...]]] = {
        ("Tool", "Arguments", "Effect"): [
            (it.name, _signature(it.input_schema), it.effect, it.description) for it in offers.tools
        ],
        ("Resource", "Type"): [
            (it.uri, it.mime_type or "", it.description or it.name)
            for it in (*offers.resources, *offers.resource_templates)
        ],
        ("Prompt", "Arguments"): [
            (it.name, _signature(it.input_schema), it.description) for it in offers.prompts
        ],
    }
    for headings, rows in tables.items():
        if rows:
            say()
            show_table((*headings, ""), ([*map(str, row[:-1]), (_summary(row[-1]), "dim")] for row in rows))


def show_tool(tool: McpTool) -> None:
    say((tool.name, "bold"), (f"  {tool.effect}", "dim"))
    if tool.description:
        say(tool.description)
    for title, schema in (("Input", tool.input_schema), ("Output", tool.output_schema)):
        if schema:
            say(("\n" + title, "dim"))
            say(exact_json.indent(exact_json.dumps(schema)))


def _signature(schema: dict[str, Json]) -> str:
    names, required = schema.get("properties"), schema.get("required")
    needed = required if isinstance(required, list) else []
    return ", ".join(
        name if name in needed else f"{name}?" for name in (names if isinstance(names, dict) else ())
    )


def _summary(description: str | None) -> str:
    return shortened((description or "").strip().partition("\n")[0], _LONGEST_SUMMARY)


def show_answer(answer: "McpAnswer") -> None:
    """Only what the server said goes to stdout, so that it can be piped on."""
    for message in answer.trace or ():
        _show_message(message)
    _show_any_error(answer)
    for piece in pieces_of(answer.result):
        if piece.caption:
            remark((piece.caption, "dim"))
        if piece.text and is_terminal():
            say(piece.text)
        elif piece.text:
            click.echo(piece.text.encode(errors="replace"))
    for check in answer.checks:
        show_check(check)
    remark((duration_text(answer.duration_ms), "dim"))


def _show_any_error(answer: "McpAnswer") -> None:
    if error := answer.server_error:
        code = f" ({error['code']})" if "code" in error else ""
        remark(("Error: ", "bold red"), f"{error.get('message')}{code}")
        if error.get("data"):
            remark(exact_json.text_of(error["data"]))
    elif answer.error:
        show_problem(answer.error)
    elif answer.status != 200:
        remark(("The tool reports an error.", "bold red"))


def _show_message(message: Message) -> None:
    remark((f"{_ARROWS[message.direction]} ", "cyan"), (message.data, "dim"))
