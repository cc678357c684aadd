"""`sendoff secret`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.operations.areas.secrets import SecretList

_owner = click.option(
    "-e", "--environment", metavar="NAME", help='By default the active one; "" means the whole workspace.'
)


@click.group()
def secret() -> None:
    """Keep secrets in the keyring, and say where they may go."""


@secret.command("set")
@click.argument("name")
@_owner
@options.common
def set_(name: str, environment: str | None, workspace: str | None, as_json: bool) -> None:
    """Save a secret, typed at a prompt or piped in.

    It is bound to the origins that its environment, and the requests that use it, name now.
    """
    from sendoff.cli.terminal import Terminal, finish, read_secret
    from sendoff.operations.areas.secrets import SetSecret, set_secret

    terminal = Terminal.on(workspace)
    arguments = SetSecret(name=name, environment=environment, value=read_secret(name))
    finish(terminal.run(set_secret, arguments), _show, as_json=as_json)


@secret.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List secrets and their origins, but never their values."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.secrets import list_secrets
    from sendoff.operations.arguments import Arguments

    finish(Terminal.on(workspace).run(list_secrets, Arguments()), _show, as_json=as_json)


@secret.command()
@click.argument("name")
@click.argument("origins", nargs=-1, required=True)
@_owner
@options.common
def allow(
    name: str, origins: tuple[str, ...], environment: str | None, workspace: str | None, as_json: bool
) -> None:
    """Let a secret go to more origins.

    An origin is like https://api.example.com or localhost:*.
    """
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.secrets import AllowSecret, allow_secret

    arguments = AllowSecret(name=name, environment=environment, origins=list(origins))
    finish(Terminal.on(workspace).run(allow_secret, arguments), _show, as_json=as_json)


@secret.command()
@click.argument("name")
@click.argument("origins", nargs=-1, required=True)
@_owner
@options.common
def disallow(
    name: str, origins: tuple[str, ...], environment: str | None, workspace: str | None, as_json: bool
) -> None:
    """Take origins off a secret's list."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.secrets import AllowSecret, disallow_secret

    arguments = AllowSecret(name=name, environment=environment, origins=list(origins))
    finish(Terminal.on(workspace).run(disallow_secret, arguments), _show, as_json=as_json)


@secret.command()
@click.argument("name")
@_owner
@options.common
def remove(name: str, environment: str | None, workspace: str | None, as_json: bool) -> None:
    """Delete a secret's value, name and origins."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.secrets import NamesSecret, remove_secret

    remaining = Terminal.on(workspace).run(remove_secret, NamesSecret(name=name, environment=environment))
    finish(remaining, lambda _: say(f"Removed {name}."), as_json=as_json)


def _show(listed: "SecretList") -> None:
    from sendoff.cli.display import say, show_table

    if not listed.secrets:
        say("There are no secrets yet. Save one with `sendoff secret set NAME`.")
        return
    rows = (
        (
            status.name,
            status.environment or ("(workspace)", "dim"),
            "a current value" if status.is_overridden else status.source or ("no value", "yellow"),
            ("not bound yet", "dim") if status.origins is None else ", ".join(status.origins) or "nowhere",
        )
        for status in listed.secrets
    )
    show_table(("Secret", "Environment", "From", "May go to"), rows)
