"""`sendoff capture`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from sendoff.cli import options
from sendoff.cli.commands.capture_rules import rules

_PROGRAM = "sendoff.capture.program"


class _Group(click.Group):
    """What follows `--` is a program, though it may be named like a subcommand."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args and not self.commands.keys() & args[: args.index("--")]:
            args, ctx.meta[_PROGRAM] = args[: args.index("--")], args[args.index("--") + 1 :]
        return super().parse_args(ctx, args)


@click.group(cls=_Group, invoke_without_command=True, subcommand_metavar="[-- PROGRAM... | COMMAND]")
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="By default 8899, or for a program a free one."
)
@click.option("--https", is_flag=True, help="Decrypt HTTPS. See `sendoff capture ca`.")
@click.option(
    "--ca-file",
    "ca_files",
    metavar="FILE",
    multiple=True,
    help="Also trust servers that this CA vouches for.",
)
@options.network
@options.common
@click.pass_context
def capture(context: click.Context, /, **flags: Any) -> None:
    """Watch other programs' traffic through a proxy: until Ctrl+C, or for as long as a PROGRAM runs."""
    if context.invoked_subcommand is None:
        from sendoff.cli.capturing import run_proxy

        run_proxy(context.meta.get(_PROGRAM, []), **flags)
    else:
        options.refuse_before_subcommand(context)


capture.add_command(rules)

_recent = options.combined(
    click.option("--since", metavar="TIME", help="An ISO time, or how long ago: 90s, 10m, 2h."),
    click.option("--host", metavar="TEXT", help="Only hosts that contain this."),
)
_filters: Callable[[Callable[..., None]], Callable[..., None]] = options.combined(
    click.argument("search", required=False),
    click.option("--deep", is_flag=True, help="Also search headers and bodies."),
    click.option("--method", metavar="NAME", help="Only this method."),
    click.option("--status", metavar="CODE", help="Such as 404, 5xx or failed."),
    click.option("--program", metavar="NAME", help="Only what this program sent."),
    _recent,
)
_selection: Callable[[Callable[..., None]], Callable[..., None]] = options.combined(
    click.argument("ids", nargs=-1, metavar="[ID]..."), _recent
)
_har = click.option("--har", metavar="FILE", help="Use this HAR file, and not the captured traffic.")


def _located(file: str | None, workspace: str | None) -> str | None:
    from sendoff.cli.terminal import locate_file

    return file and str(locate_file(file, workspace).absolute())


@capture.command()
@options.common
def status(workspace: str | None, as_json: bool) -> None:
    """Say whether a proxy is running, and what a program needs to use it."""
    from sendoff.cli.captures import show_state
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture import debugger_capture

    finish(Terminal.on(workspace).run_given(debugger_capture, {}), show_state, as_json=as_json)


@capture.command()
@options.common
def stop(workspace: str | None, as_json: bool) -> None:
    """Stop the proxy, whichever process runs it."""
    from sendoff.cli.captures import show_state
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture import debugger_capture

    finish(
        Terminal.on(workspace).run_given(debugger_capture, {"action": "stop"}), show_state, as_json=as_json
    )


@capture.command("list")
@_filters
@click.option("--limit", type=click.IntRange(1, 500), default=50, metavar="N", help="The newest N.")
@options.common
def list_exchanges(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List what was captured, or the part that has the words of SEARCH."""
    from sendoff.cli.captures import show_lines
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture_reading import debugger_exchanges

    finish(Terminal.on(workspace).run_given(debugger_exchanges, given), show_lines, as_json=as_json)


@capture.command()
@click.argument("exchange_id", metavar="[ID]", default="last")
@options.common
def show(exchange_id: str, workspace: str | None, as_json: bool) -> None:
    """Show one exchange. By default the newest."""
    from sendoff.cli.captures import show_captured
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture_reading import debugger_exchange

    finish(
        Terminal.on(workspace).run_given(debugger_exchange, {"id": exchange_id}),
        show_captured,
        as_json=as_json,
    )


@capture.command()
@_filters
@options.common
def stats(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Count what was captured, by status, host and program."""
    from sendoff.cli.captures import show_figures
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture_reading import debugger_stats

    finish(Terminal.on(workspace).run_given(debugger_stats, given), show_figures, as_json=as_json)


def _manage(verb: str, workspace: str | None, as_json: bool, **given: Any) -> None:
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.capture_reading import debugger_session

    done = Terminal.on(workspace).run_given(debugger_session, given)
    finish(
        done,
        lambda _: say(f"{verb} {counted(done.exchanges, 'exchange')}."),
        as_json=as_json,
        warnings=done.notes,
    )


@capture.command()
@click.argument("file", type=click.Path(path_type=Path))
@_selection
@options.yes
@options.common
def save(file: Path, **flags: Any) -> None:
    """Save what was captured as a HAR file, masked."""
    _manage("Saved", action="save", path=str(file.absolute()), **flags)


@capture.command("open")
@click.argument("file")
@click.option("--append", is_flag=True, help="Keep what was captured.")
@options.yes
@options.common
def open_har(file: str, **flags: Any) -> None:
    """Put a HAR file's exchanges in the place of what was captured."""
    _manage("Opened", action="open", path=_located(file, flags["workspace"]), **flags)


@capture.command()
@options.yes
@options.common
def clear(**flags: Any) -> None:
    """Discard what was captured."""
    _manage("Discarded", action="clear", **flags)


@capture.command("to-collection")
@_selection
@_har
@click.option("--name", metavar="NAME", help="Of the new collection.")
@click.option("--collection", metavar="NAME", help="Add to this one instead.")
@click.option(
    "--group", type=click.Choice(["host", "path", "none"]), help="What a folder is for. By default a host."
)
@options.common
def to_collection(workspace: str | None, as_json: bool, har: str | None, **given: Any) -> None:
    """Save exchanges as requests. Origins and secrets become variables."""
    from sendoff.cli.captures import show_made
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture_saving import debugger_save_to_collection

    made = Terminal.on(workspace).run_given(
        debugger_save_to_collection, given | {"har": _located(har, workspace)}
    )
    finish(made, show_made, as_json=as_json, warnings=made.notes)


@capture.command("to-flow")
@_selection
@_har
@click.option("--name", metavar="NAME", help="The flow's, and its file's in tests/recorded/.")
@click.option("--dry-run", is_flag=True, help="Only print it.")
@options.common
def to_flow(workspace: str | None, as_json: bool, har: str | None, **given: Any) -> None:
    """Record a flow. Values that passed between requests become extracts."""
    from sendoff.cli.captures import show_recorded
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture_saving import flow_from_exchanges

    made = Terminal.on(workspace).run_given(flow_from_exchanges, given | {"har": _located(har, workspace)})
    finish(made, show_recorded, as_json=as_json, warnings=made.notes)


@capture.command()
@click.option("--renew", is_flag=True, help="Replace it, so that any installed copy is worthless.")
@options.yes
@options.common
def ca(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show the certificate authority that --https uses, and how to install it."""
    from sendoff.cli.captures import show_authority
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.capture import capture_authority

    terminal = Terminal.on(workspace) if workspace else Terminal.on_none()
    finish(terminal.run_given(capture_authority, given), show_authority, as_json=as_json)
