"""`sendoff mcp mock`."""

from typing import Any

import click

from sendoff.cli import options
from sendoff.cli.commands.mcp_testing import reaching


@click.group()
def mock() -> None:
    """Stand in for an MCP server, from a file in mocks/."""


@mock.command("list")
@options.common
def list_mocks(workspace: str | None, as_json: bool) -> None:
    """List the mocks, and any mistake in one."""
    from sendoff.cli.mcp_testing import show_mocks
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.mcp_mocks import mock_tools

    finish(Terminal.on(workspace).run_given(mock_tools, {}), show_mocks, as_json=as_json)


@mock.command()
@click.argument("name")
@options.common
def show(name: str, workspace: str | None, as_json: bool) -> None:
    """Show a mock's tools, and how each answers."""
    from sendoff.cli.mcp_testing import show_mock
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.errors import UsageError
    from sendoff.operations.areas.mcp_mocks import mock_tools

    found = Terminal.on(workspace).run_given(mock_tools, {"mock": name}).mocks[0]
    if problem := found.problem:
        raise UsageError.of(problem)
    finish(found, show_mock, as_json=as_json)


@mock.command()
@click.argument("name", metavar="NAME|FILE")
@click.option("--http", is_flag=True, help="Serve streamable HTTP on loopback, and not stdio.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="For HTTP. By default a free one.")
@options.common
def serve(name: str, http: bool, port: int | None, workspace: str | None, as_json: bool) -> None:
    """Serve a mock until stdin closes, or over HTTP until Ctrl+C. It follows edits to its file."""
    import signal
    from pathlib import Path

    from sendoff.cli.display import remark, say
    from sendoff.cli.envelope import print_envelope
    from sendoff.cli.terminal import Terminal, is_file
    from sendoff.model.errors import ExitCode
    from sendoff.operations import mock_hosting
    from sendoff.operations.listening import stop_signal

    path = Path(name).absolute() if is_file(Path(name)) else None
    terminal = Terminal.on_none() if path else Terminal.on(workspace)
    session = terminal.dispatcher.session
    location = name if path else mock_hosting.location_of(session, name)

    async def over_http() -> None:
        stop, url = stop_signal(), mock_hosting.start(session, location, port or 0, path)
        if as_json:
            print_envelope("mcp mock serve", ExitCode.PASSED, {"url": url})
        else:
            say(url)
            remark(f"Serving {location} until Ctrl+C.")
        await stop.wait()

    if http or port is not None:
        terminal.wait_for(over_http())
    else:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # the thread that reads stdin cannot be interrupted
        terminal.wait_for(mock_hosting.over_stdio(session, location, path))


@mock.command()
@reaching
@click.option("--mock-name", "called", metavar="NAME", help="By default the server's, with -mock.")
@click.option("--overwrite", is_flag=True, help="Replace the mock of that name.")
@options.yes
@options.common
def record(called: str | None, as_json: bool, **flags: Any) -> None:
    """Write a mock from a real server. Only tools that are read-only or in the dictionary are called."""
    from sendoff.cli.mcp_testing import open_for, show_recorded
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.mcp_mocks import record_as_person

    terminal, given = open_for(flags, needs_workspace=True)
    recorded = terminal.run_given(record_as_person, given | {"name": called})
    finish(recorded, show_recorded, as_json=as_json, warnings=recorded.notes)


COMMANDS = (mock,)
