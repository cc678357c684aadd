"""`sendoff allow`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.operations.areas.secrets import Permit

_revoke = click.option("--revoke", is_flag=True, help="Take the permission back.")


@click.group()
def allow() -> None:
    """Let a workspace read something outside itself."""


@allow.command("env")
@click.argument("names", nargs=-1)
@_revoke
@options.common
def variables(names: tuple[str, ...], revoke: bool, workspace: str | None, as_json: bool) -> None:
    """Allow environment variables, as {{$env.NAME}}. Their values count as secrets."""
    from sendoff.operations.areas.secrets import Permit

    _permit(Permit(variables=list(names), revoke=revoke), workspace, as_json)


@allow.command("path")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@_revoke
@options.common
def paths(paths: tuple[Path, ...], revoke: bool, workspace: str | None, as_json: bool) -> None:
    """Allow files or folders, as bodies, data or certificates. Agents can then use them too."""
    from sendoff.operations.areas.secrets import Permit

    _permit(Permit(paths=list(paths), revoke=revoke), workspace, as_json)


def _permit(arguments: "Permit", workspace: str | None, as_json: bool) -> None:
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.secrets import Permissions, permit

    def show(allowed: Permissions) -> None:
        say(("Variables  ", "dim"), ", ".join(allowed.variables) or "none")
        say(("Paths      ", "dim"), ", ".join(allowed.paths) or "none")

    finish(Terminal.on(workspace).run(permit, arguments), show, as_json=as_json)
