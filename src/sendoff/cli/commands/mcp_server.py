"""`sendoff mcp-server`, which is also `sendoff --mcp-server`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options
from sendoff.cli.options import F

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy


def flags(command: F) -> F:
    return options.combined(
        click.option("--read-only", is_flag=True, help="Offer no tool that sends or changes anything."),
        click.option(
            "--profile",
            type=click.Choice(["full", "minimal"]),
            help="minimal lists fewer tools; the rest stay callable.",
        ),
        click.option("--allow-production", is_flag=True, help="Let agents use production environments."),
        options.network_flags,
        click.option(
            "--http", "over_http", is_flag=True, help="Serve over HTTP on loopback, behind a token."
        ),
        click.option(
            "--port", type=click.IntRange(0, 65535), metavar="N", help="For --http. 0 takes a free one."
        ),
    )(command)


@click.command("mcp-server")
@options.workspace
@flags
@options.as_network_policy
def mcp_server(
    *,
    workspace: str | None,
    read_only: bool,
    profile: str | None,
    allow_production: bool,
    network: "NetworkPolicy",
    over_http: bool,
    port: int | None,
) -> None:
    """Serve the workspace to an agent over stdio, or to several over HTTP."""
    from sendoff.model.caller import Caller

    agent = Caller(
        "agent",
        "agent",
        read_only=read_only,
        production_unlocked=allow_production,
        network=network,
    )
    if over_http:
        from sendoff.mcp_server import headless

        headless.serve(workspace, agent, port=port, minimal=profile == "minimal", announce=_announce)
    elif port is not None:
        raise click.UsageError("--port goes with --http.")
    else:
        from sendoff.mcp_server import stdio

        stdio.serve(workspace, agent, minimal=profile == "minimal")


def _announce(url: str) -> None:
    click.echo(url)
    click.echo("Serving until Ctrl+C. `sendoff agents token` prints the bearer token.", err=True)
