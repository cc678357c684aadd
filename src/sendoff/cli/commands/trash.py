"""`sendoff trash`."""

import click

from sendoff.cli import options


@click.group()
def trash() -> None:
    """List and restore what was deleted."""


@trash.command("list")
@click.option("--limit", type=click.IntRange(1, 500), default=50, metavar="N", help="By default 50.")
@options.common
def list_(limit: int, workspace: str | None, as_json: bool) -> None:
    """List what can be restored, newest first."""
    from sendoff.cli.cells import local_time
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.trash import TrashEntry, list_trash
    from sendoff.operations.arguments import Paged
    from sendoff.operations.paging import Page

    def cells(entry: TrashEntry) -> tuple[str, ...]:
        return entry.trash_id, local_time(entry.deleted_at), entry.kind, entry.name, entry.was_in or ""

    def show(page: Page[TrashEntry]) -> None:
        if page.items:
            show_table(("Id", "Deleted", "Kind", "Name", "Was in"), map(cells, page.items))
        else:
            say("The trash is empty.")

    finish(Terminal.on(workspace).run(list_trash, Paged(limit=limit)), show, as_json=as_json)


@trash.command()
@click.argument("trash_id", metavar="[ID]", default="last")
@options.common
def restore(trash_id: str, workspace: str | None, as_json: bool) -> None:
    """Put an item back where it was. By default it is the last one deleted."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.trash import restore_item

    back = Terminal.on(workspace).run_given(restore_item, {"trash_id": trash_id})
    finish(back, lambda _: say(f'Restored the {back.kind} "{back.name}" to {back.file}.'), as_json=as_json)


@trash.command()
@options.yes
@options.common
def empty(confirm: bool, workspace: str | None, as_json: bool) -> None:
    """Delete all that is in the trash for good."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.trash import DiscardDeleted, discard_deleted

    gone = Terminal.on(workspace).run(discard_deleted, DiscardDeleted(confirm=confirm))
    finish(gone, lambda _: say(f"Deleted {counted(gone.items, 'item')} for good."), as_json=as_json)
