"""`sendoff value`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.operations.areas.variables import CurrentValuesView


@click.group()
def value() -> None:
    """See, set and clear current values and cookies.

    Current values are what `extract` left behind, or your own overrides. They are kept on this machine, for
    each environment, and never in a tracked file.
    """


@value.command("list")
@options.environment
@options.common
def list_(environment: str | None, workspace: str | None, as_json: bool) -> None:
    """List current values, and the names of cookies."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.variables import InEnvironment, list_current_values

    view = Terminal.on(workspace).run(list_current_values, InEnvironment(environment=environment))
    finish(view, _show, as_json=as_json)


@value.command("set")
@click.argument("name")
@click.argument("text", metavar="VALUE")
@options.environment
@options.common
def set_(name: str, text: str, environment: str | None, workspace: str | None, as_json: bool) -> None:
    """Override a variable for yourself alone."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.variables import SetCurrentValue, set_current_value

    arguments = SetCurrentValue(name=name, value=text, environment=environment)
    finish(Terminal.on(workspace).run(set_current_value, arguments), _show, as_json=as_json)


@value.command()
@click.argument("names", nargs=-1)
@options.environment
@options.common
def clear(names: tuple[str, ...], environment: str | None, workspace: str | None, as_json: bool) -> None:
    """Forget the named values, or with no name all values and cookies."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.variables import ClearCurrentValues, clear_current_values

    arguments = ClearCurrentValues(names=list(names), environment=environment)
    finish(Terminal.on(workspace).run(clear_current_values, arguments), _show, as_json=as_json)


def _show(view: "CurrentValuesView") -> None:
    from sendoff.cli.display import say, show_table

    if view.values:
        show_table(
            ("Name", f"Value in {view.environment}" if view.environment else "Value"), view.values.items()
        )
    else:
        say(f"There are no current values in {view.environment or 'use without an environment'}.")
    if view.cookies:
        say(("Cookies  ", "dim"), ", ".join(view.cookies))
