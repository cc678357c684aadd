"""`sendoff open`."""

import sys
from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from pathlib import Path

    from sendoff.model.refs import Ref


@click.command("open")
@click.argument("item", metavar="REF", required=False)
@click.option("--link", "prints_link", is_flag=True, help="Only print the item's sendoff://open link.")
@click.option("--register", is_flag=True, help="Have this desktop open sendoff:// links in Sendoff (Linux).")
@options.common
def open_(item: str | None, prints_link: bool, register: bool, workspace: str | None, as_json: bool) -> None:
    """Bring the app to an item, and start it if need be.

    REF is a name, a path such as "Shop / Health", an id, a ref as JSON, or a sendoff://open link.
    Without one, it only opens the app.
    """
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.gui.desktop_entry import register_links
    from sendoff.gui.launch import open_window
    from sendoff.model import links
    from sendoff.model.errors import UsageError
    from sendoff.operations.areas.items import resolve_ref
    from sendoff.operations.opening import find_workspace
    from sendoff.operations.start import workspace_with_id

    if register:
        say(f"Links now open in Sendoff, through {register_links()}")
        return
    if item is None:
        if prints_link or as_json:
            raise click.UsageError("Name the item to open.")
        show_in_app(find_workspace(workspace))  # a desktop's menu runs the command for links, with no link
        return

    try:
        if links.is_link(item) and workspace is None and (workspace_id := links.read_link(item).workspace_id):
            workspace = str(workspace_with_id(workspace_id, preferred=find_workspace(None)))
    except UsageError:
        if prints_link or as_json or not _has_only_a_desktop():
            raise
        open_window(None, link=item)  # which says what is wrong with it
        return
    terminal = Terminal.on(workspace)
    found = terminal.run_given(resolve_ref, {"ref": item})

    if prints_link or as_json:
        if not found.exists:
            raise UsageError(
                "not_found", found.reason or "", "It may have been deleted, or be on another branch."
            )
        finish(found, lambda _: say(found.link or ""), as_json=as_json)
    # Of an item that is gone, the window says so: a link that was clicked has no terminal.
    show_in_app(terminal.dispatcher.session.workspace.root, found.ref)


def _has_only_a_desktop() -> bool:
    """As when a link was clicked: nobody would see what is printed."""
    from sendoff.gui.requirements import has_display

    stream = sys.__stderr__  # a bundle puts NUL in the place of none, which Windows calls a terminal
    return has_display() and not (stream and stream.isatty())


def show_in_app(root: "Path | None", ref: "Ref | None" = None) -> None:
    from sendoff.gui.launch import open_window

    if not open_window(root, ref):
        click.echo("Shown in the window that is open.", err=True)
