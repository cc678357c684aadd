"""`sendoff variable`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.operations.areas.variable_analysis import Touch
    from sendoff.operations.areas.variable_edits import MovedVariables, RenamedVariable

_MOST_NAMED = 4


@click.group()
def variable() -> None:
    """See where variables are defined, set and read; rename and move them."""


@variable.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List every variable that the workspace defines, sets or reads."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.variable_analysis import AllVariables, list_variables

    def show(found: AllVariables) -> None:
        if found.variables:
            rows = ((it.name, str(it.reads), (it.remark, "yellow")) for it in found.variables)
            show_table(("Variable", "Reads", ""), rows)
        else:
            say("There are no variables yet.")

    found = Terminal.on(workspace).run_given(list_variables, {})
    finish(found, show, as_json=as_json, warnings=found.warnings)


@variable.command()
@click.argument("name")
@options.common
def usages(name: str, workspace: str | None, as_json: bool) -> None:
    """List the places that define, set or read a variable."""
    from sendoff.cli.places import quoted, show_places
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.variable_analysis import variable_usages

    found = Terminal.on(workspace).run_unpaged(variable_usages, {"name": name})
    finish(
        found,
        lambda _: show_places(found.items, lambda usage: [f"{usage.verb:<10}", *quoted(usage)]),
        as_json=as_json,
        warnings=found.warnings or (),
    )


@variable.command()
@click.argument("collection", default="")
@options.common
def unused(collection: str, workspace: str | None, as_json: bool) -> None:
    """List the variables that nothing reads: of the environments and the workspace, or of a COLLECTION."""
    from sendoff.cli.places import show_judged, show_places
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.variable_analysis import UnusedVariable, UnusedVariables, unused_variables

    def describe(found: UnusedVariable) -> list[str | tuple[str, str]]:
        doubt = f", unless {found.doubt} reads it" if found.doubt else ""
        return [found.name, (f"  {found.field}{doubt}", "dim")]

    def show(found: UnusedVariables) -> None:
        show_places(found.items, describe)
        show_judged(found, f"{counted(len(found.items), 'unused variable')}.")

    found = Terminal.on(workspace).run_unpaged(unused_variables, {"collection": collection})
    finish(found, show, as_json=as_json)


@variable.command()
@click.argument("collection")
@options.environment
@options.common
def flow(collection: str, environment: str | None, workspace: str | None, as_json: bool) -> None:
    """Show which requests set each variable and which use it, in running order. Nothing is sent."""
    from sendoff.cli.display import say
    from sendoff.cli.places import show_judged
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.variable_analysis import VariableFlows, variable_flow

    def show(found: VariableFlows) -> None:
        for each in found.items:
            say((each.name, "bold"), (f"  {each.note}" if each.note else "", "red"))
            facts = {
                "defined in": ", ".join(each.defined_in),
                "set by": _in_brief(each.set_by),
                "used by": _in_brief(each.used_by),
            }
            for caption, fact in facts.items():
                if fact:
                    say((f"  {caption:<12}", "dim"), fact)
        under = f'the environment "{found.environment}"' if found.environment else "no environment"
        sizes = f"{counted(len(found.items), 'variable')} in {counted(found.requests, 'request')}"
        show_judged(found, f"{sizes}, with {under}.")

    given = {"collection": collection, "environment": environment}
    finish(Terminal.on(workspace).run_unpaged(variable_flow, given), show, as_json=as_json)


def _in_brief(touches: list["Touch"]) -> str:
    named = ", ".join(f"{touch.step}. {touch.request}" for touch in touches[:_MOST_NAMED])
    return f"{named} and {len(touches) - _MOST_NAMED:,} more" if len(touches) > _MOST_NAMED else named


@variable.command()
@click.argument("name")
@click.argument("new_name")
@options.previewed
@options.common
def rename(
    name: str, new_name: str, dry_run: bool, confirm: bool, workspace: str | None, as_json: bool
) -> None:
    """Rename a variable in every file and script. A secret's value and origins move with it."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish, show_preview
    from sendoff.model.wording import counted
    from sendoff.operations.areas.variable_edits import rename_variable

    terminal, given = Terminal.on(workspace), {"name": name, "new_name": new_name}
    preview = terminal.run_given(rename_variable, given | {"dry_run": True})
    show_preview(preview, _show_rename, is_all=dry_run, as_json=as_json, warnings=preview.warnings)

    done = terminal.run_given(rename_variable, given | {"confirm": confirm, "preview_id": preview.preview_id})
    text = f'Renamed "{done.name}" to "{done.new_name}" in {counted(done.files, "file")}.'
    finish(done, lambda _: say(text), as_json=as_json, warnings=done.warnings if as_json else ())


def _show_rename(renamed: "RenamedVariable") -> None:
    from sendoff.cli.display import say
    from sendoff.cli.places import quoted, show_places

    show_places(renamed.places, lambda usage: [f"{usage.verb:<10}", *quoted(usage)])
    say(renamed.summary)


@variable.command()
@click.argument("collection")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--to", "environments", metavar="ENVIRONMENT", multiple=True, help="By default every one.")
@options.previewed
@options.common
def move(
    collection: str,
    names: tuple[str, ...],
    environments: tuple[str, ...],
    dry_run: bool,
    confirm: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Move a collection's variables, by default all, into the environments."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish, show_preview
    from sendoff.model.wording import counted
    from sendoff.operations.areas.variable_edits import move_variables_to_environments as operation

    terminal = Terminal.on(workspace)
    given = {"collection": collection, "variables": names, "environments": environments}
    preview = terminal.run_given(operation, given | {"dry_run": True})
    count = sum(each.changes_something for each in preview.variables)
    show_preview(
        preview, _show_moves, is_all=dry_run or not count, as_json=as_json, warnings=preview.warnings
    )

    done = terminal.run_given(operation, given | {"confirm": confirm, "preview_id": preview.preview_id})
    finish(done, lambda _: say(f"Moved {counted(count, 'variable')}."), as_json=as_json)


def _show_moves(moved: "MovedVariables") -> None:
    from sendoff.cli.display import say, show_table

    if moved.variables:
        rows = ((it.name, (it.summary, "yellow" if it.obstacle else "")) for it in moved.variables)
        show_table(("Variable", "What happens"), rows)
    else:
        say(f'"{moved.collection}" has no variables.')
