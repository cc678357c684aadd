"""`sendoff mcp`: the group of commands for other people's MCP servers."""

import click


@click.group()
def mcp() -> None:
    """Keep, call and test MCP servers. To serve Sendoff's own tools, see mcp-server."""
