"""`sendoff import`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy
    from sendoff.operations.areas.importing import ImportReport, ImportUndone
    from sendoff.operations.areas.updating import UpdateReport


@click.command("import")
@click.argument("sources", metavar="FILE|FOLDER|URL|-...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Only show what it would add.")
@click.option("--undo", is_flag=True, help="Take back the last import, or the one whose id is given.")
@click.option("--update", "collection", metavar="COLLECTION", help="Merge a newer OpenAPI document into it.")
@options.yes
@options.network
@options.common
def import_(
    *,
    sources: tuple[str, ...],
    dry_run: bool,
    undo: bool,
    collection: str | None,
    confirm: bool,
    network: "NetworkPolicy",
    workspace: str | None,
    as_json: bool,
) -> None:
    """Import OpenAPI, or another API client's collection or environment.

    The content tells the format. Nothing is overwritten. Credentials become secrets, and go to the keyring
    instead of a file.
    """
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.importing import import_file, undo_import
    from sendoff.operations.areas.updating import update_from_file

    if undo and (dry_run or collection):
        raise click.UsageError("--undo goes with neither --dry-run nor --update.")
    if not (undo or sources):
        raise click.UsageError("Give a file, a folder or a URL, or - for stdin.")

    terminal = Terminal.on(workspace, network)
    if undo:
        finish(
            terminal.run_given(undo_import, {"import_id": next(iter(sources), None), "confirm": confirm}),
            _show_undone,
            as_json=as_json,
        )

    given = {**_given(sources, workspace), "dry_run": dry_run}
    if collection:
        update = given | {"collection": collection, "confirm": confirm}
        finish(terminal.run_given(update_from_file, update), _show_update, as_json=as_json)
    finish(terminal.run_given(import_file, given), _show, as_json=as_json)


def _given(sources: tuple[str, ...], workspace: str | None) -> dict[str, object]:
    from sendoff.cli.terminal import locate_file, piped_text

    if sources == ("-",):
        return {"text": piped_text()}
    first, *others = (
        it if "://" in it or it.startswith("{{") else str(locate_file(it, workspace)) for it in sources
    )
    return {"source": first, "others": others}


def _show(report: "ImportReport") -> None:
    from sendoff.cli.display import say
    from sendoff.model.wording import counted

    for row in report.outline or ():
        indent = "  " * row.depth
        say(indent, *([(f"{row.method} ", "dim"), row.name] if row.method else [(row.name, "bold")]))

    verb = "Imported" if report.import_id else "Would import"
    size = f" {counted(report.requests, 'request')}" if report.collections else ""
    say(f"{verb}{size} from {report.format}.")
    for kind, names in (
        ("Collection", report.collections),
        ("Environment", report.environments),
        ("Document", report.specs),
    ):
        for name in names:
            say((f"  {kind} ", "dim"), (name, "bold"))
    for placeholder in report.placeholders:
        say(("  Secret ", "dim"), f"{{{{{placeholder.name}}}}}", (f", for {placeholder.found_in}", "dim"))
    for note in report.notes:
        say(("Note: ", "yellow"), note)
    if report.import_id:
        say(("To take it back: sendoff import --undo", "dim"))


def _show_undone(undone: "ImportUndone") -> None:
    from sendoff.cli.display import say

    say("Undid the import.", f" In the trash: {', '.join(undone.deleted)}." if undone.deleted else "")
    for note in undone.notes:
        say(("Note: ", "yellow"), note)


def _show_update(report: "UpdateReport") -> None:
    from sendoff.cli.display import say

    changes = (("+", "green", report.added), ("~", "yellow", report.changed), ("-", "red", report.removed))
    for mark, colour, names in changes:
        for name in names:
            say((f"{mark} ", colour), name)
    totals = f"{len(report.added)} added, {len(report.changed)} changed, {len(report.removed)} to the trash"
    say("Updated " if report.is_applied else "Would update ", (report.collection, "bold"), f": {totals}.")
    for note in report.notes:
        say(("Note: ", "yellow"), note)
