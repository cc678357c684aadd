"""The options of the commands that reach an MCP server, and the arguments that they come to."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.cli.terminal import Terminal

transport = click.option(
    "--transport",
    type=click.Choice(["http", "sse"]),
    help="For a URL. By default streamable HTTP is tried, then SSE.",
)
headers = click.option(
    "-H", "--header", "headers", type=options.Pair(":"), multiple=True, help="A header, for a URL."
)

reaching: Callable[[Callable[..., Any]], Callable[..., Any]] = options.combined(
    click.argument("server", metavar="SERVER|URL"),
    headers,
    transport,
    options.environment,
    click.option("--var", "variables", type=options.Pair("="), multiple=True, help="A value for this call."),
    click.option("--timeout", type=click.IntRange(0), metavar="MS", help="By default 30000; 0 means none."),
    click.option("--trust-scripts", is_flag=True, help="Trust the server's entry, for this call."),
    options.insecure,
    options.allow_production,
    options.network,
    options.common,
)


@dataclass(frozen=True)
class Reach:
    """What `reaching` collects."""

    server: str
    headers: tuple[tuple[str, str], ...]
    transport: str | None
    environment: str | None
    variables: tuple[tuple[str, str], ...]
    timeout: int | None
    trust_scripts: bool
    insecure: bool
    allow_production: bool
    block_private_networks: bool
    allowed_hosts: tuple[str, ...]
    workspace: str | None
    as_json: bool

    def terminal(self, *, needs_workspace: bool = False) -> "Terminal":
        from sendoff.cli.terminal import Terminal
        from sendoff.model.caller import NetworkPolicy

        opened = Terminal.on if needs_workspace or self.environment else Terminal.on_mcp_servers
        return opened(self.workspace, NetworkPolicy(self.block_private_networks, self.allowed_hosts))

    def given(self, **more: object) -> dict[str, object]:
        return {
            "server": self.server,
            "headers": [{"name": name, "value": value.strip()} for name, value in self.headers],
            "transport": self.transport,
            "environment": self.environment,
            "variables": dict(self.variables),
            "timeout_ms": self.timeout,
            "trust_scripts": self.trust_scripts,
            "insecure": self.insecure,
            "allow_production": self.allow_production,
            **more,
        }


def arguments_in(words: tuple[str, ...]) -> dict[str, object]:
    """Each word is NAME=TEXT, NAME:=JSON, a JSON object, @FILE with one, or - for one on stdin."""
    arguments: dict[str, object] = {}
    for word in words:
        name, is_pair, value = word.partition("=")
        if word == "-" or word.startswith("@") or word.lstrip().startswith("{"):
            arguments |= _object_in(word)
        elif not is_pair or not name.strip(":"):
            raise click.UsageError("Write an argument as NAME=TEXT or NAME:=JSON, or all as a JSON object.")
        elif name.endswith(":"):
            arguments[name[:-1]] = _json_in(value, f"the value of {name[:-1]}")
        else:
            arguments[name] = value
    return arguments


def _object_in(word: str) -> dict[str, object]:
    from sendoff.model.settings import Limits
    from sendoff.workspace import disk

    if word.startswith("@"):
        data = _json_in(disk.read_bytes(Path(word[1:]), Limits()), word[1:])
    else:
        data = _json_in(sys.stdin.buffer.read() if word == "-" else word, "the arguments")
    if not isinstance(data, dict):
        raise click.UsageError("The arguments have to be a JSON object.")
    return data


def _json_in(source: str | bytes, name: str) -> object:
    from sendoff.model.settings import Limits
    from sendoff.workspace.files import read_json

    return read_json(source, name, Limits())
