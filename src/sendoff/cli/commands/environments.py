"""`sendoff env`."""

import click

from sendoff.cli import options


@click.group("env")
def environment() -> None:
    """List, choose and fill in environments."""


@environment.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the environments, and the names of their variables."""
    from sendoff.cli.display import say, show_table
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.environments import EnvironmentSummary, list_environments
    from sendoff.operations.arguments import Paged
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

    finish(Terminal.on(workspace).run(list_environments, Paged(limit=500)), show, as_json=as_json)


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
