"""`sendoff mcp-server`, which is also `sendoff --mcp-server`."""

import click

from sendoff.cli import options
from sendoff.cli.options import F


def flags(command: F) -> F:
    return options.combined(
        click.option("--read-only", is_flag=True, help="Offer no tool that sends or changes anything."),
        click.option(
            "--profile",
            type=click.Choice(["full", "minimal"]),
            help="minimal lists fewer tools; the rest stay callable.",
        ),
        click.option("--allow-production", is_flag=True, help="Let agents use production environments."),
        options.network,
    )(command)


@click.command("mcp-server")
@options.workspace
@flags
def mcp_server(
    *,
    workspace: str | None,
    read_only: bool,
    profile: str | None,
    allow_production: bool,
    block_private_networks: bool,
    allowed_hosts: tuple[str, ...],
) -> None:
    """Serve the workspace to an agent over stdio."""
    from sendoff.mcp_server.server import serve
    from sendoff.model.caller import Caller, NetworkPolicy

    agent = Caller(
        "agent",
        "agent",
        read_only=read_only,
        production_unlocked=allow_production,
        network=NetworkPolicy(block_private_networks, allowed_hosts),
    )
    serve(workspace, agent, minimal=profile == "minimal")
