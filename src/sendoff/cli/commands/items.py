"""`sendoff item`."""

import click

from sendoff.cli import options


@click.group()
def item() -> None:
    """Create, rename, copy, move and delete collections, folders, requests and test files.

    ITEM is a name, a path such as "Shop / Orders / Create order", an id, a file, a link, or
    text with its kind, such as "folder:Orders".
    """


@item.command()
@click.argument("collection")
@click.argument("folder", required=False)
@options.common
def create(collection: str, folder: str | None, workspace: str | None, as_json: bool) -> None:
    """Make a collection, or a FOLDER such as "Orders / Refunds" in one that exists."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.collections import create_collection, create_folder

    terminal = Terminal.on(workspace)
    if folder is None:
        made = terminal.run_given(create_collection, {"name": collection})
        finish(made, lambda _: say(f'Made the collection "{made.name}".'), as_json=as_json)

    found = terminal.run_given(create_folder, {"collection": collection, "folder": folder})
    finish(found, lambda _: say(f'The folder "{found.path}" is ready.'), as_json=as_json)


@item.command()
@click.argument("name", metavar="ITEM")
@click.argument("new_name")
@options.common
def rename(name: str, new_name: str, workspace: str | None, as_json: bool) -> None:
    """Rename an item and its file."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.organising import rename_item

    renamed = Terminal.on(workspace).run_given(rename_item, {"ref": name, "name": new_name})
    text = f'It is now "{renamed.items[0].path}", in {renamed.items[0].file}.'
    finish(renamed, lambda _: say(text), as_json=as_json, warnings=renamed.notes or ())


@item.command()
@click.argument("name", metavar="ITEM")
@options.common
def duplicate(name: str, workspace: str | None, as_json: bool) -> None:
    """Copy an item, with all that is in it."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.organising import duplicate_item

    made = Terminal.on(workspace).run_given(duplicate_item, {"ref": name})
    finish(made, lambda _: say(f'Made "{made.items[0].path}", in {made.items[0].file}.'), as_json=as_json)


@item.command()
@click.argument("name", metavar="ITEM")
@click.option("--collection", default="", metavar="NAME", help="By default the one that it is in.")
@click.option("--folder", default="", metavar="PATH", help="It is made if need be. By default the top.")
@click.option("--before", default="", metavar="NAME", help="The item that it goes above. By default last.")
@options.common
def move(name: str, collection: str, folder: str, before: str, workspace: str | None, as_json: bool) -> None:
    """Put an item in another place, or in another order."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.flow_organising import move_test_file
    from sendoff.operations.areas.items import resolve_ref
    from sendoff.operations.areas.organising import MoveRequest, move_request

    if not (collection or folder or before):
        raise click.UsageError("Say where it goes, with --collection, --folder or --before.")
    terminal = Terminal.on(workspace)
    ref = terminal.run_given(resolve_ref, {"ref": name}).ref
    if ref.kind == "test" and (collection or before):
        raise click.UsageError("A test file moves with --folder alone.")
    if ref.kind == "test":
        placed = terminal.run_given(move_test_file, {"file": ref.path, "to": folder})
        finish(placed, lambda _: say(f"Moved it to {placed.items[0].file}."), as_json=as_json)
    if not ref.collection_id:
        raise click.UsageError(f'"{name}" is not a collection, a folder, a request or a test file.')

    arguments = MoveRequest(
        collection=ref.collection_id,
        request=ref.request_id or ref.folder_id or "",
        to_collection=collection,
        to_folder=folder,
        before=before,
    )
    moved = terminal.run(move_request, arguments)
    finish(moved, lambda _: say(f'Moved "{moved.items[0].path}".'), as_json=as_json)


@item.command()
@click.argument("name", metavar="ITEM")
@options.yes
@options.common
def delete(name: str, confirm: bool, workspace: str | None, as_json: bool) -> None:
    """Move an item or an environment to the trash. It asks only about a production environment."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.trash import trash_item

    gone = Terminal.on(workspace).run_given(trash_item, {"ref": name, "confirm": confirm})
    text = f'Deleted the {gone.kind} "{gone.name}". To undo that: sendoff trash restore {gone.trash_id}'
    finish(gone, lambda _: say(text), as_json=as_json)


@item.command()
@click.argument("kind", default="")
@options.common
def kinds(kind: str, workspace: str | None, as_json: bool) -> None:
    """List the kinds of item, or say how each thing is done to one KIND."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.kinds import list_kinds
    from sendoff.operations.kind_table import ItemKind
    from sendoff.operations.paging import Page

    def actions_of(each: ItemKind) -> str:
        return ", ".join(action for action, how in each.capabilities.items() if not how.not_applicable)

    def show_all(page: Page[ItemKind]) -> None:
        rows = (((each.kind, "bold"), each.stored_in, actions_of(each)) for each in page.items)
        show_table(("Kind", "Stored in", "You can"), rows)

    def show_one(page: Page[ItemKind]) -> None:
        (found,) = page.items
        say(("Stored in ", "dim"), found.stored_in)
        if found.ref:
            say(("Its ref has ", "dim"), ", ".join(found.ref))
        rows = (
            (
                action,
                how.tool or "",
                (how.not_applicable, "dim")
                if how.not_applicable
                else how.command or f"sendoff call {how.tool}",
            )
            for action, how in found.capabilities.items()
        )
        show_table(("To", "Tool", "Command"), rows)

    page = Terminal.on_none().run_given(list_kinds, {"kind": kind})
    finish(page, show_one if kind.strip() else show_all, as_json=as_json)
