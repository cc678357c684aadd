"""`sendoff mcp add`, `list`, `remove` and `trust`."""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Any

import click

from sendoff.cli import mcp_choices, options

_ADDRESS = re.compile(r"\{\{|(?:\$\{\w+:-)?https?://", re.IGNORECASE)


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="COMMAND [ARGUMENT]... | URL", nargs=-1, required=True)
@click.option("-n", "--name", default="", help="By default, after its host or its program.")
@click.option("--env", "variables", type=options.Pair("="), multiple=True, help="A variable, for a command.")
@click.option("-H", "--header", "headers", type=options.Pair(":"), multiple=True, help="A header, for a URL.")
@mcp_choices.transport
@click.option("--cwd", metavar="DIR", default="", help="Where the command starts, from mcp.json's folder.")
@click.option("--protocol-version", metavar="DATE", default="", help="The revision of MCP to ask for.")
@click.option("--replace", is_flag=True, help="Change the server that has this name.")
@options.common
@click.pass_context
def add(context: click.Context, /, words: tuple[str, ...], **flags: object) -> None:
    """Add a server to mcp.json, and trust it.

    Options go before a command, since all that follows one is its own. Put $VARIABLES in single quotes, to be
    read when connecting. A credential that you type goes to the keyring, and never into the file.

    \b
      sendoff mcp add --env 'API_KEY=$SHOP_KEY' node server.js --verbose
      sendoff mcp add --header 'Authorization: Bearer $TOKEN' https://mcp.example.com/mcp
    """
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.mcp_servers import SaveMcpServer, save_mcp_server

    # A lone variable could be either, and a header or a transport then tells.
    is_remote = _ADDRESS.match(words[0]) or (
        words[0].startswith("$") and (flags["headers"] or flags["transport"])
    )
    chosen = _with_later_options(context) if is_remote else context.params
    if chosen["replace"] and not chosen["name"]:
        raise click.UsageError("--replace needs --name.")

    terminal = Terminal.on_mcp_servers(chosen["workspace"])
    entry = _remote(chosen) if is_remote else _local(chosen)
    name, replaces = chosen["name"], chosen["name"] if chosen["replace"] else ""
    arguments = SaveMcpServer(entry=entry, name=name, replaces=replaces, typed_in=Path.cwd())
    saved = terminal.run(save_mcp_server, arguments)

    unset = [name for name in saved.missing_variables if name not in saved.placeholders]
    warnings = [*saved.notes, *([f"Set {', '.join(unset)} before connecting."] if unset else [])]
    warnings += [] if is_remote else _doubts_about(str(entry["command"]))
    next_command = shlex.join(["sendoff", "mcp", "tools", saved.name])
    said = f'Saved "{saved.name}" in {saved.file}. See what it offers with: {next_command}'
    finish(saved, lambda _: say(said), as_json=chosen["as_json"], warnings=warnings)


def _doubts_about(program: str) -> list[str]:
    """Other clients take a name in this place, as in `add shop -- node server.js`."""
    if not re.fullmatch(r"[\w.-]+", program) or shutil.which(program):
        return []
    return [f"{program} is not on the PATH. If it was meant as the server's name, that goes after --name."]


def _with_later_options(context: click.Context) -> dict[str, Any]:
    """A URL takes no arguments, so the options may as well come after it."""
    url, *later = context.params["words"]
    again = add.make_context(context.info_name, [*later, url], context.parent)
    if len(again.params["words"]) > 1:
        raise click.UsageError("A URL takes no arguments.")
    given = {key: value for key, value in again.params.items() if value}
    repeatable = {key: (*context.params[key], *again.params[key]) for key in ("headers", "variables")}
    return context.params | given | repeatable


def _remote(chosen: dict[str, Any]) -> dict[str, object]:
    if chosen["variables"] or chosen["cwd"]:
        raise click.UsageError("--env and --cwd are for a command. A URL takes --header.")
    return {
        "type": chosen["transport"],
        "url": chosen["words"][0],
        "headers": {name: value.strip() for name, value in chosen["headers"]},
        "protocolVersion": chosen["protocol_version"],
    }


def _local(chosen: dict[str, Any]) -> dict[str, object]:
    from sendoff.model.mcp.servers import split_command

    if chosen["headers"] or chosen["transport"]:
        raise click.UsageError("--header and --transport are for a URL. A command takes --env.")
    words = chosen["words"]
    if len(words) == 1 and not os.path.lexists(words[0]):  # a whole command line, in quotes
        words = split_command(words[0]) or words
    return {
        "command": words[0],
        "args": list(words[1:]),
        "env": dict(chosen["variables"]),
        "cwd": chosen["cwd"],
        "protocolVersion": chosen["protocol_version"],
    }


@click.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the servers of mcp.json, here and in the folders above. None is started."""
    from sendoff.cli.mcp_servers import show_servers
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.mcp_servers import list_mcp_servers

    finish(
        Terminal.on_mcp_servers(workspace).run_unpaged(list_mcp_servers, {}), show_servers, as_json=as_json
    )


@click.command()
@click.argument("server")
@options.common
def remove(server: str, workspace: str | None, as_json: bool) -> None:
    """Take a server out of mcp.json."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.mcp_servers import remove_mcp_server

    removed = Terminal.on_mcp_servers(workspace).run_given(remove_mcp_server, {"server": server})
    finish(removed, lambda _: say(f'Removed "{removed.name}" from {removed.file}.'), as_json=as_json)


@click.command()
@click.argument("server", default="")
@click.option("--yes", is_flag=True, help="Trust without showing it.")
@click.option("--revoke", is_flag=True, help="Take the trust back.")
@options.common
def trust(server: str, yes: bool, revoke: bool, workspace: str | None, as_json: bool) -> None:
    """Read a server's entry, or each one's, and let it start and read its variables.

    Trust is in the entry as it is written, and ends when that changes.
    """
    from sendoff.cli.display import say
    from sendoff.cli.mcp_servers import settle_trust
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.mcp_servers import ReviewMcpServers, review_mcp_servers

    terminal = Terminal.on_mcp_servers(workspace)
    reviewed = terminal.run(review_mcp_servers, ReviewMcpServers(server=server))
    changed = settle_trust(terminal, reviewed.servers, yes=yes, revoke=revoke)
    deed = "No longer trusting" if revoke else "Now trusting"
    finish(changed, lambda _: say(f"{deed} {counted(changed.servers, 'MCP server')}."), as_json=as_json)


COMMANDS = (add, list_, remove, trust)
