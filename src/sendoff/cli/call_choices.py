"""The options that the commands of every protocol share, and the arguments that they come to."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.cli.terminal import Terminal
    from sendoff.model.caller import NetworkPolicy
    from sendoff.operations.arguments import Arguments

A = TypeVar("A", bound="Arguments")

calling = options.combined(
    click.option("-H", "--header", "headers", type=options.Pair(":"), multiple=True, help="Add a header."),
    click.option("-u", "--user", type=options.Pair(":"), help="Basic auth, or a broker's login."),
    options.environment,
    click.option("--var", "variables", type=options.Pair("="), multiple=True, help="A value for this call."),
    click.option("--as", "sender", metavar="SENDER", default="", help="An identity of its auth provider."),
    click.option("--timeout", type=click.IntRange(0), metavar="MS", help="By default 30000; 0 means none."),
    click.option("--trust-scripts", is_flag=True, help="Trust its scripts and MCP server, for this call."),
    options.insecure,
    options.allow_production,
    options.network,
    options.common,
)


@dataclass(frozen=True)
class Choices:
    """What `calling` collects."""

    headers: tuple[tuple[str, str], ...]
    user: tuple[str, str] | None
    environment: str | None
    variables: tuple[tuple[str, str], ...]
    sender: str
    timeout: int | None
    trust_scripts: bool
    insecure: bool
    allow_production: bool
    network: "NetworkPolicy"
    workspace: str | None
    as_json: bool

    @classmethod
    def taken_from(cls, flags: dict[str, Any]) -> Self:
        """The command's own stay in `flags`."""
        return cls(**{field.name: flags.pop(field.name) for field in fields(cls)})

    @property
    def has_workspace(self) -> bool:
        from sendoff.operations.opening import is_inside_workspace

        return bool(self.workspace or self.environment or is_inside_workspace())

    def terminal(self, *, needs_workspace: bool) -> "Terminal":
        from sendoff.cli.terminal import Terminal

        needs_one = needs_workspace or bool(self.environment)
        return Terminal.on_any(self.workspace, self.network, needs_one=needs_one)

    def given(self, **own: object) -> dict[str, object]:
        return {
            "headers": [{"name": name, "value": value.strip()} for name, value in self.headers],
            "auth": self.user and {"type": "basic", "username": self.user[0], "password": self.user[1]},
            "environment": self.environment,
            "variables": dict(self.variables),
            "sender": self.sender,
            "timeout_ms": self.timeout,
            "trust_scripts": self.trust_scripts,
            "insecure": self.insecure,
            "allow_production": self.allow_production,
            **own,
        }


def arguments_from(model: type[A], given: dict[str, object]) -> A:
    from sendoff.model.errors import UsageError
    from sendoff.operations.arguments import parse_arguments

    try:
        return parse_arguments(model, given)
    except UsageError as error:  # whose hint lists a tool's arguments
        raise click.UsageError(error.problem.message) from None


def address_or_saved(target: str, key: str = "url") -> dict[str, str]:
    """The argument that names an address, or else a saved call by its name, its path or its id."""
    from sendoff.model.targets import is_address

    return {key if is_address(target) else "request": target}


def text_in(word: str | None) -> str | None:
    """The word itself, the text of @FILE, or with - that of stdin."""
    from sendoff.cli.terminal import piped_text
    from sendoff.model.settings import Limits
    from sendoff.workspace import disk
    from sendoff.workspace.files import decoded

    if word == "-":
        return piped_text()
    if word and word.startswith("@"):
        return decoded(disk.read_bytes(Path(word[1:]), Limits()), word[1:])
    return word
