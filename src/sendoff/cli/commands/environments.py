"""`sendoff env`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.cli.display import Styled

_STATE_STYLES = {"empty": "yellow", "disabled": "yellow", "missing": "red", "unreadable": "red"}


@click.group("env")
def environment() -> None:
    """List, choose, fill in, arrange and compare environments."""


@environment.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the environments, and the names of their variables."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environments import EnvironmentSummary, list_environments
    from sendoff.operations.paging import Page

    def show(page: Page[EnvironmentSummary]) -> None:
        if not page.items:
            say("There are no environments yet. Make one with `sendoff env set --create -e NAME KEY=VALUE`.")
            return
        rows = (
            (
                "*" if item.active else "",
                (f"{item.name} (production)", "red") if item.production else item.name,
                (item.problem.message, "red") if item.problem else ", ".join(item.variables),
                ", ".join(item.secrets),
            )
            for item in page.items
        )
        show_table(("", "Environment", "Variables", "Secrets"), rows)

    finish(Terminal.on(workspace).run_unpaged(list_environments, {}), show, as_json=as_json)


@environment.command()
@click.argument("name")
@options.common
def use(name: str, workspace: str | None, as_json: bool) -> None:
    """Make an environment the default for the app, the terminal and agents. "" means none."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environments import SetEnvironment, set_environment

    chosen = Terminal.on(workspace).run(set_environment, SetEnvironment(environment=name))
    finish(
        chosen, lambda _: say(f"{chosen.active_environment or 'No environment'} is active."), as_json=as_json
    )


@environment.command("set")
@click.argument("variables", type=options.Pair("="), nargs=-1, metavar="NAME=VALUE...")
@options.environment
@click.option("--create", is_flag=True, help="Make the environment if there is none of that name.")
@options.common
def set_(
    variables: tuple[tuple[str, str], ...],
    environment: str | None,
    create: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Write plain variables to an environment's file."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environments import SetEnvironmentVariable, set_environment_variable

    arguments = SetEnvironmentVariable(environment=environment, variables=dict(variables), create=create)
    changed = Terminal.on(workspace).run(set_environment_variable, arguments)
    saved = changed.environments[0]
    text = f"{saved.name} has: {', '.join(saved.variables) or 'no variables'}."
    finish(changed, lambda _: say(text), as_json=as_json, warnings=changed.warnings)


@environment.command()
@click.argument("name")
@click.argument("new_name")
@options.common
def rename(name: str, new_name: str, workspace: str | None, as_json: bool) -> None:
    """Rename an environment. Its secrets, current values and cookies stay with it."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environment_editing import RenameEnvironment, rename_environment
    from sendoff.operations.arguments import parse_arguments

    arguments = parse_arguments(RenameEnvironment, {"environment": name, "name": new_name})
    renamed = Terminal.on(workspace).run(rename_environment, arguments)
    text = f'It is now "{renamed.environments[0].name}".'
    finish(renamed, lambda _: say(text), as_json=as_json, warnings=renamed.warnings)


@environment.command()
@click.argument("name")
@click.argument("new_name", default="")
@options.common
def duplicate(name: str, new_name: str, workspace: str | None, as_json: bool) -> None:
    """Copy an environment, with the names of its secrets but not their values."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environment_editing import DuplicateEnvironment, duplicate_environment
    from sendoff.operations.arguments import parse_arguments

    arguments = parse_arguments(DuplicateEnvironment, {"environment": name, "name": new_name})
    copy = Terminal.on(workspace).run(duplicate_environment, arguments)
    finish(copy, lambda _: say(f'Made "{copy.name}".'), as_json=as_json)


@environment.command()
@click.argument("names", nargs=-1, required=True)
@options.common
def reorder(names: tuple[str, ...], workspace: str | None, as_json: bool) -> None:
    """List these environments first, in this order."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environment_editing import ReorderEnvironments, reorder_environments
    from sendoff.operations.arguments import parse_arguments

    arguments = parse_arguments(ReorderEnvironments, {"environments": list(names)})
    order = Terminal.on(workspace).run(reorder_environments, arguments)
    finish(order, lambda _: say(f"The order is: {', '.join(order.environments)}."), as_json=as_json)


@environment.command()
@click.argument("name")
@click.argument("state", type=click.Choice(["on", "off"]))
@click.option("--yes", is_flag=True, help="Do not ask before turning it off.")
@options.common
def production(name: str, state: str, yes: bool, workspace: str | None, as_json: bool) -> None:
    """Mark an environment as production, or take the mark off."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environment_editing import SetProduction, set_production
    from sendoff.operations.arguments import parse_arguments

    terminal = Terminal.on(workspace)
    if not (state == "on" or yes or terminal.caller.ask):
        raise click.UsageError("There is no terminal to ask at. Pass --yes.")
    given = {"environment": name, "production": state == "on", "confirm": yes}
    marked = terminal.run(set_production, parse_arguments(SetProduction, given))
    text = f"{marked.name} is {'' if marked.production else 'not '}production."
    finish(marked, lambda _: say(text), as_json=as_json)


@environment.command()
@click.option("--gaps", is_flag=True, help="Leave out the variables that have a value everywhere.")
@options.common
def matrix(gaps: bool, workspace: str | None, as_json: bool) -> None:
    """Show whether each variable is set, empty, disabled or missing in each environment."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environment_comparing import environment_matrix

    page = Terminal.on(workspace).run_unpaged(environment_matrix, {"only_gaps": gaps})

    def show(_: object) -> None:
        if not page.items:
            say("There are no gaps." if gaps else "No environment has a variable yet.")
            return
        rows = (
            (
                line.name,
                *(_shown(state, title in line.secret_in) for title, state in line.states.items()),
                line.fallback or "",
            )
            for line in page.items
        )
        show_table(("Variable", *page.items[0].states, "Otherwise from"), rows)

    finish(page, show, as_json=as_json)


@environment.command()
@click.argument("left")
@click.argument("right")
@options.common
def compare(left: str, right: str, workspace: str | None, as_json: bool) -> None:
    """Show which variables differ between two environments."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environment_comparing import CompareEnvironments, compare_environments
    from sendoff.operations.arguments import parse_arguments

    arguments = parse_arguments(CompareEnvironments, {"left": left, "right": right})
    compared = Terminal.on(workspace).run(compare_environments, arguments)

    def show(_: object) -> None:
        rows = [
            (it.name, *(_shown(side.state, side.is_secret) for side in (it.left, it.right)), it.difference)
            for it in compared.differences
        ]
        if rows:
            show_table(("Variable", compared.left, compared.right, "Difference"), rows)
        say(f"{len(rows)} different, {compared.alike} alike.")

    finish(compared, show, as_json=as_json)


def _shown(state: str, is_secret: bool) -> "Styled":
    return f"{state} (secret)" if is_secret else state, _STATE_STYLES.get(state, "none")
