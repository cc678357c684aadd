"""The options of the commands that reach an MCP server, and the arguments that they come to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options
from sendoff.cli.call_choices import Choices, calling, text_in

if TYPE_CHECKING:
    from sendoff.cli.terminal import Terminal

transport = click.option(
    "--transport",
    type=click.Choice(["http", "sse"]),
    help="For a URL. By default streamable HTTP is tried, then SSE.",
)

reaching: Callable[[Callable[..., Any]], Callable[..., Any]] = options.combined(
    click.argument("server", metavar="SERVER|URL"), transport, calling
)


@dataclass(frozen=True)
class Reach(Choices):
    """What `reaching` collects."""

    server: str
    transport: str | None

    def terminal(self, *, needs_workspace: bool = False) -> "Terminal":
        from sendoff.cli.terminal import Terminal

        opened = Terminal.on if needs_workspace or self.environment else Terminal.on_mcp_servers
        return opened(self.workspace, self.network)

    def given(self, **own: object) -> dict[str, object]:
        return super().given(server=self.server, transport=self.transport, **own)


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
    data = _json_in(text_in(word) or "", word[1:] if word.startswith("@") else "the arguments")
    if not isinstance(data, dict):
        raise click.UsageError("The arguments have to be a JSON object.")
    return data


def _json_in(source: str, name: str) -> object:
    from sendoff.model import exact_json

    try:
        return exact_json.loads(source)
    except ValueError as error:
        raise click.UsageError(f"There is no valid JSON in {name}: {error}.") from None
