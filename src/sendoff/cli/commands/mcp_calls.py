"""`sendoff mcp tools`, `call`, `read`, `prompt`, `usage` and `import`."""

from typing import Any

import click

from sendoff.cli import options
from sendoff.cli.mcp_choices import Reach, arguments_in, reaching

_trace = click.option(
    "--trace", is_flag=True, help="Also show the JSON-RPC messages and the server's stderr."
)
_arguments = click.argument("words", metavar="[NAME=TEXT | NAME:=JSON | JSON | @FILE | -]...", nargs=-1)


@click.command()
@reaching
@click.argument("tool", default="")
def tools(tool: str, **chosen: Any) -> None:
    """List a server's tools, resources and prompts, or show one tool's schemas."""
    from sendoff.cli.mcp_servers import show_offers, show_tool
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.mcp_calling import mcp_tools_from_terminal

    reach = Reach(**chosen)
    offers = reach.terminal().run_given(mcp_tools_from_terminal, reach.given(tool=tool))
    finish(
        offers,
        lambda _: show_tool(offers.tools[0]) if tool else show_offers(offers),
        as_json=reach.as_json,
        warnings=offers.warnings,
    )


@click.command()
@reaching
@click.argument("tool")
@_arguments
@_trace
def call(tool: str, words: tuple[str, ...], trace: bool, **chosen: Any) -> None:
    """Call a tool. What it says goes to stdout, and an error of its own exits with 1.

    \b
      sendoff mcp call shop quote sku=A-1 quantity:=2
      sendoff mcp call https://mcp.example.com/mcp search '{"query": "tea"}'
    """
    _ask(Reach(**chosen), tool=tool, arguments=arguments_in(words), trace=trace)


@click.command()
@reaching
@click.argument("uri")
@_trace
def read(uri: str, trace: bool, **chosen: Any) -> None:
    """Read a resource."""
    _ask(Reach(**chosen), resource=uri, trace=trace)


@click.command()
@reaching
@click.argument("name")
@_arguments
@_trace
def prompt(name: str, words: tuple[str, ...], trace: bool, **chosen: Any) -> None:
    """Get a prompt's messages."""
    _ask(Reach(**chosen), prompt=name, arguments=arguments_in(words), trace=trace)


def _ask(reach: Reach, **asked: object) -> None:
    from sendoff.cli.mcp_servers import show_answer
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.mcp_calling import mcp_call_from_terminal

    answer = reach.terminal().run_given(mcp_call_from_terminal, reach.given(**asked))
    finish(answer, show_answer, as_json=reach.as_json, warnings=answer.warnings)


@click.command()
@click.argument("server", default="")
@click.option("--days", type=int, help="How far to look back. By default 30.")
@options.common
def usage(server: str, days: int | None, workspace: str | None, as_json: bool) -> None:
    """Show each tool's calls, failures and times, from the workspace's history."""
    from sendoff.cli.cells import duration_cell
    from sendoff.cli.display import remark, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.mcp_usage import ToolUsage, mcp_tool_usage

    def row(it: ToolUsage) -> list[str]:
        times = map(duration_cell, (it.median_ms, it.p95_ms))
        return [it.server, it.tool, str(it.calls), str(it.failures), *times]

    def show(_: object) -> None:
        if used.items:
            show_table(("Server", "Tool", "Calls", "Failures", "Median", "p95"), map(row, used.items))
        else:
            remark("No tool was called in that time.")

    used = Terminal.on(workspace).run_unpaged(mcp_tool_usage, {"server": server, "days": days})
    finish(used, show, as_json=as_json)


@click.command("import")
@reaching
@click.option("-n", "--name", default="", help="The collection's. By default the server's.")
def import_(name: str, **chosen: Any) -> None:
    """Save a server's tools as a collection, with a call to each. None is called."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.mcp_calling import import_mcp_tools_as_person

    reach = Reach(**chosen)
    report = reach.terminal(needs_workspace=True).run_given(
        import_mcp_tools_as_person, reach.given(name=name)
    )
    said = f'Imported {counted(report.requests, "tool")} into "{report.collections[0]}".'
    finish(report, lambda _: say(said), as_json=reach.as_json, warnings=report.notes)


COMMANDS = (tools, call, read, prompt, usage, import_)
