"""`sendoff settings`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.areas.settings import Settings

_shared = click.option("--shared", is_flag=True, help="For the workspace, and not for you alone.")


@click.group()
def settings() -> None:
    """See and change the timeout, proxy, certificates, theme and limits.

    Your own settings apply in every workspace, unless the workspace has the same one.
    """


@settings.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the settings that differ from the defaults."""
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.settings import list_settings
    from sendoff.operations.arguments import Arguments

    finish(_terminal(workspace).run(list_settings, Arguments()), _show, as_json=as_json)


@settings.command("set")
@click.argument("key")
@click.argument("value")
@_shared
@options.common
def set_(key: str, value: str, shared: bool, workspace: str | None, as_json: bool) -> None:
    """Set one, such as `timeout 10s`, `theme dark` or `limits.redirects 50`. Write a list as JSON."""
    _change(key, value, shared, workspace, as_json)


@settings.command()
@click.argument("key")
@_shared
@options.common
def unset(key: str, shared: bool, workspace: str | None, as_json: bool) -> None:
    """Go back to the default for one."""
    _change(key, None, shared, workspace, as_json)


def _change(key: str, value: str | None, shared: bool, workspace: str | None, as_json: bool) -> None:
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.settings import change_setting

    terminal = _terminal(workspace, needs_workspace=shared)
    changed = terminal.run_given(change_setting, {"key": key, "value": value, "is_shared": shared})
    finish(changed, _show, as_json=as_json)


def _terminal(workspace: str | None, *, needs_workspace: bool = False) -> "Terminal":
    """A person's own settings also apply to a Postman file that is run with no workspace."""
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.opening import find_workspace

    return Terminal.on(workspace) if needs_workspace or find_workspace(workspace) else Terminal.on_none()


def _show(shown: "Settings") -> None:
    from sendoff.cli.display import say, show_table
    from sendoff.model.exact_json import text_of

    own = shown.own.as_written() | shown.model_dump(include={"theme"}, exclude_defaults=True)
    own |= {f"limits.{key}": value for key, value in shown.limits.as_written().items()}
    rows = [
        (key, text_of(value), owner)
        for owner, values in (("you", own), ("the workspace", shown.shared.as_written()))
        for key, value in values.items()
    ]
    if rows:
        show_table(("Setting", "Value", "Set by"), rows)
    else:
        say("Every setting has its default.")
