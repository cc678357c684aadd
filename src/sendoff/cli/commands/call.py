"""`sendoff call`."""

import sys
from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy


@click.command()
@click.argument("tool")
@click.argument("arguments", metavar="[JSON]", default="{}")
@options.network
@options.workspace
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
@click.pass_context
def call(
    context: click.Context, /, tool: str, arguments: str, workspace: str | None, network: "NetworkPolicy"
) -> None:
    """Call any MCP tool, and print its result as JSON.

    With - for JSON, the arguments are read from stdin.

    \b
      sendoff call search_tools '{"query": "add a check"}'
    """
    from sendoff.cli.envelope import print_envelope
    from sendoff.cli.terminal import Terminal
    from sendoff.model import exact_json

    try:
        given = exact_json.loads(sys.stdin.buffer.read() if arguments == "-" else arguments)
    except ValueError as error:
        raise click.UsageError(f"The arguments are not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise click.UsageError('The arguments must be a JSON object, such as {"limit": 10}.')

    terminal = Terminal.on(workspace, network)
    result = terminal.wait_for(terminal.dispatcher.call(tool, given, terminal.caller))
    said = result.data.get("warnings")  # a linter has a count there
    warnings = [*result.data.get("notices", ()), *(said if isinstance(said, list) else ())]
    print_envelope("call", result.exit_code, result.data, warnings=warnings)
    context.exit(result.exit_code)
