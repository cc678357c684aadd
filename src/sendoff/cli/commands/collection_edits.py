"""`sendoff replace` and `sendoff tidy`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.operations.areas.collection_edits import Replaced, Tidied


@click.command()
@click.argument("collection")
@click.argument("find")
@click.argument("replace")
@click.option("--folder", default="", metavar="PATH", help="Only this folder.")
@click.option(
    "--regex", is_flag=True, help=r"FIND is a regular expression, and \1 in REPLACE its first group."
)
@click.option("-i", "--ignore-case", is_flag=True, help="Do not tell upper case from lower.")
@click.option("--whole-word", is_flag=True, help="Pass over matches inside a longer word.")
@click.option(
    "--in",
    "parts",
    metavar="PART",
    multiple=True,
    help="Only name, url, params, headers, body, auth, scripts, checks, variables, docs or settings.",
)
@options.previewed
@options.common
def replace(
    ignore_case: bool, dry_run: bool, confirm: bool, workspace: str | None, as_json: bool, **given: Any
) -> None:
    """Find and replace in a collection. It shows every match first, and then changes all or none."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish, show_preview
    from sendoff.operations.areas.collection_edits import replace_in_collection

    terminal, given["match_case"] = Terminal.on(workspace), not ignore_case
    preview = terminal.run_given(replace_in_collection, given)
    is_all = dry_run or not preview.matches
    show_preview(preview, _show_matches, is_all=is_all, as_json=as_json, warnings=preview.warnings)

    shown = [match.id for match in preview.matches]
    done = terminal.run_given(
        replace_in_collection, given | {"apply": True, "only": shown, "confirm": confirm}
    )
    finish(done, lambda _: say(f"Replaced {done.extent}."), as_json=as_json)


def _show_matches(found: "Replaced") -> None:
    from sendoff.cli.display import say
    from sendoff.cli.places import quoted, show_places

    show_places(found.matches, lambda match: quoted(match, match.replacement))
    say(f"Found {found.extent}." if found.matches else "Nothing matches.")


@click.command()
@click.argument("collection")
@click.option("--duplicates", is_flag=True, help="Remove the duplicates that have nothing of their own.")
@click.option("--empty-folders", is_flag=True, help="Remove the folders that hold nothing.")
@click.option("--unused-variables", is_flag=True, help="Remove the variables that nothing can read.")
@click.option(
    "--remove", "ids", metavar="ID", multiple=True, help="Remove this one, whatever is lost with it."
)
@options.yes
@options.common
def tidy(
    collection: str,
    duplicates: bool,
    empty_folders: bool,
    unused_variables: bool,
    ids: tuple[str, ...],
    confirm: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Find duplicate requests, typed hosts, empty folders and unused variables. Removals go to the trash."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish, show_preview
    from sendoff.model.wording import counted
    from sendoff.operations.areas.collection_edits import collection_tidy

    terminal = Terminal.on(workspace)
    found = terminal.run_given(collection_tidy, {"collection": collection})
    kinds = {"duplicate": duplicates, "empty_folder": empty_folders, "unused_variable": unused_variables}
    going = [*ids, *(it.id for it in found.findings if kinds.get(it.kind) and it.removal == "safe")]
    show_preview(found, lambda _: _show_clutter(found, going), is_all=not going, as_json=as_json)

    done = terminal.run_given(
        collection_tidy, {"collection": collection, "remove": going, "confirm": confirm}
    )
    text = f"Moved {counted(len(done.removed), 'item')} to the trash. `sendoff trash list` shows them."
    finish(done, lambda _: say(text), as_json=as_json, judged=False)


def _show_clutter(found: "Tidied", going: list[str]) -> None:
    from sendoff.cli.display import say
    from sendoff.cli.places import show_judged
    from sendoff.model.wording import counted
    from sendoff.operations.areas.collection_edits import HEADINGS

    for kind, heading in HEADINGS.items():
        if group := [each for each in found.findings if each.kind == kind]:
            say((heading, "bold"))
        for each in group:
            mark = ("  remove ", "red") if each.id in going else "  keep   " if going else "  "
            say(mark, each.name, ("" if each.removal == "impossible" else f"  {each.id}", "dim"))
            say("    ", (each.detail, "dim"))
    show_judged(found, f"{counted(len(found.findings), 'finding')}.")
