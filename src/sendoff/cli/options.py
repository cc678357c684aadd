"""The options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import click

F = TypeVar("F", bound=Callable[..., Any])

WORKSPACE_HELP = "A workspace's folder or name. By default the nearest one above, then the last one opened."


class Pair(click.ParamType):  # type: ignore[type-arg]
    """A name and a value in one argument, such as `region=eu` or `Accept: text/csv`."""

    def __init__(self, separator: str) -> None:
        self.name = f"NAME{separator}VALUE"
        self._separator = separator

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[str, str]:
        name, separator, rest = value.partition(self._separator)
        if not separator or not name.strip():
            self.fail(f"write it as {self.name}.", param, ctx)  # not quoted, since it may be a credential
        return name.strip(), rest


def _or_as_given_to_sendoff(context: click.Context, _: click.Parameter, value: str | None) -> str | None:
    """`sendoff -w DIR history` means the same as `sendoff history -w DIR`."""
    inherited: str | None = context.find_root().params.get("workspace")
    return inherited if value is None else value


workspace = click.option(
    "-w", "--workspace", metavar="DIR", callback=_or_as_given_to_sendoff, help=WORKSPACE_HELP
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON envelope, also on failure.")
environment = click.option(
    "-e", "--environment", metavar="NAME", help='By default the active one; "" means none.'
)
allow_production = click.option(
    "--allow-production", is_flag=True, help="Let requests change data in production."
)
yes = click.option("--yes", "confirm", is_flag=True, help="Do not ask first. With no terminal, it is needed.")
insecure = click.option("-k", "--insecure", is_flag=True, help="Do not check servers' certificates.")


def refuse_before_subcommand(context: click.Context) -> None:
    """For a group that is also a command. Its flags would otherwise be accepted, and do nothing."""
    if click.core.ParameterSource.COMMANDLINE in map(context.get_parameter_source, context.params):
        raise click.UsageError(f"No flag goes between {context.info_name} and {context.invoked_subcommand}.")


def combined(*options: Callable[[F], F]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def previewed(command: F) -> F:
    """For a command that shows what it would change, and then asks."""
    return combined(click.option("--dry-run", is_flag=True, help="Only show what would change."), yes)(
        command
    )


def network(command: F) -> F:
    return network_flags(as_network_policy(command))


def network_flags(command: F) -> F:
    return combined(
        click.option(
            "--block-private-networks", is_flag=True, help="Refuse loopback, private and metadata addresses."
        ),
        click.option(
            "--allow-host",
            "allowed_hosts",
            metavar="HOST",
            multiple=True,
            help="An exception to that: name, *.name or name:port.",
        ),
    )(command)


def as_network_policy(command: F) -> F:
    """The command gets both of `network_flags` as one argument, `network`."""

    @wraps(command)
    def with_policy(
        *arguments: object, block_private_networks: bool, allowed_hosts: tuple[str, ...], **given: object
    ) -> object:
        from sendoff.model.caller import NetworkPolicy

        return command(*arguments, network=NetworkPolicy(block_private_networks, allowed_hosts), **given)

    return cast(F, with_policy)


def common(command: F) -> F:
    return combined(workspace, as_json)(command)
