"""`sendoff trust`."""

import sys

import click

from sendoff.cli import options


@click.command()
@click.argument("collection", default="", metavar="[COLLECTION | TEST FILE]")
@click.option("--list", "only_list", is_flag=True, help="Only list the scripts, and which are trusted.")
@click.option("--yes", is_flag=True, help="Trust them all without showing each.")
@click.option("--revoke", is_flag=True, help="Take the trust back.")
@options.common
def trust(
    collection: str, only_list: bool, yes: bool, revoke: bool, workspace: str | None, as_json: bool
) -> None:
    """Read scripts and let them use secrets, and read MCP servers' commands and let them start.

    Trust is in a script's text, and ends when that changes. An untrusted script still runs, but reads a
    secret as its {{name}}. An untrusted command does not run.
    """
    from sendoff.cli.display import remark, say, show_table
    from sendoff.cli.mcp_servers import settle_trust
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations import opening
    from sendoff.operations.areas.trust import (
        ListScripts,
        Script,
        Scripts,
        TrustScripts,
        list_scripts,
        trust_scripts,
    )

    def show(listed: Scripts) -> None:
        marks = {True: ("trusted", "green"), False: ("not trusted", "yellow")}
        scripts = [(place, marks[s.is_trusted]) for s in listed.scripts for place in s.places]
        servers = [(f"{it.name} (MCP server)", marks[it.is_trusted]) for it in listed.servers]
        show_table(("Script", ""), scripts + servers)

    def is_approved(script: Script) -> bool:
        remark(("\n" + "\n".join(script.places), "bold"))
        for number, line in enumerate(script.source.splitlines(), start=1):
            remark((f"{number:4} ", "dim"), line)
        return click.confirm("Let this script read your secrets?", err=True)

    is_for_servers = not collection and opening.has_mcp_servers_here()
    terminal = Terminal.on_mcp_servers(workspace) if is_for_servers else Terminal.on(workspace)
    listed = terminal.run(list_scripts, ListScripts(collection=collection))
    if only_list:
        finish(listed, show, as_json=as_json)

    pending = [script for script in listed.scripts if script.is_trusted == revoke]
    if pending and not (yes or revoke or sys.stdin.isatty()):
        raise click.UsageError("There is no terminal to ask at. Pass --yes, or --trust-scripts for one run.")
    chosen = [script.fingerprint for script in pending if yes or revoke or is_approved(script)]
    changed = terminal.run(trust_scripts, TrustScripts(fingerprints=chosen, revoke=revoke))
    servers = settle_trust(terminal, listed.servers, yes=yes, revoke=revoke).servers
    also = f" and {counted(servers, 'MCP server')}" if servers else ""
    deed = "No longer trusting" if revoke else "Now trusting"
    said = f"{deed} {counted(changed.scripts, 'script')}{also}."
    finish(changed.replace(servers=servers or None), lambda _: say(said), as_json=as_json)
