"""`sendoff grpc`."""

import re
from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options
from sendoff.cli.call_choices import Choices, address_or_saved, arguments_from, calling, text_in

if TYPE_CHECKING:
    from sendoff.operations.areas.grpc import Methods

_HOST_AND_PORT = re.compile(r"\S+:\d+")

_describing = options.combined(
    click.option("--proto", "protos", metavar="FILE", multiple=True, help="In place of reflection."),
    click.option("-I", "--import-path", "import_paths", metavar="DIR", multiple=True, help="For imports."),
    click.option("--tls/--plaintext", default=None, help="By default TLS for grpcs:// or port 443."),
    calling,
)


@click.group()
def grpc() -> None:
    """Explore a gRPC service, and call it. SAVED names a saved call.

    FILE and DIR are paths in the workspace, or outside one, in the current folder.
    """


@grpc.command("list")
@click.argument("target", metavar="[HOST:PORT|SAVED]", required=False)
@_describing
def list_methods(target: str | None, **flags: Any) -> None:
    """List the methods of a server, or of proto files."""
    _explore(target, "", flags)


@grpc.command()
@click.argument("words", metavar="[HOST:PORT|SAVED] METHOD", nargs=-1, required=True)
@_describing
def describe(words: tuple[str, ...], **flags: Any) -> None:
    """Print a method with its types, and an example of its request."""
    *targets, method = words
    if targets[1:]:
        raise click.UsageError("Give one target and one method.")
    _explore(targets[0] if targets else None, method, flags)


@grpc.command()
@click.argument("target", metavar="HOST:PORT|SAVED")
@click.argument("method", required=False)
@click.argument("message", metavar="[JSON|@FILE|-]", required=False)
@click.option("-i", "--include", is_flag=True, help="Also print the metadata and the trailers.")
@click.option("-n", "--count", type=click.IntRange(1), help="Leave a stream after this many messages.")
@click.option("--wait", metavar="TIME", help="Leave a stream after this long. Or Ctrl+C does.")
@_describing
def call(target: str, method: str | None, message: str | None, include: bool, **flags: Any) -> None:
    """Call a method. A client's stream is a JSON list. A status other than OK exits with 1.

    \b
      sendoff grpc call localhost:50051 shop.Orders/Get '{"id": 7}'
      sendoff grpc call "{{host}}" Orders/Watch --proto protos/shop.proto -n 10 -e Staging
    """
    from sendoff.cli.exchanges import show_exchange
    from sendoff.cli.terminal import finish
    from sendoff.cli.transcripts import Narrator, show_received
    from sendoff.operations.areas.grpc import GrpcFromTerminal, grpc_from_terminal

    choices, named = Choices.taken_from(flags), _named(target)
    if "target" in named and not method:
        raise click.UsageError("Name a method. `sendoff grpc list` shows them.")
    given = choices.given(**_own(choices, named, flags), method=method, message=text_in(message))

    narrator = Narrator(show_received, choices.as_json)
    terminal = choices.terminal(needs_workspace="request" in named)
    exchange = terminal.run(grpc_from_terminal, arguments_from(GrpcFromTerminal, given), narrator.hear)
    has_streamed = narrator.has_shown_result
    with_headers = include or (has_streamed and exchange.status != 200)  # the trailers say what went wrong
    finish(
        exchange,
        lambda _: show_exchange(exchange, with_headers=with_headers, with_body=not has_streamed),
        as_json=choices.as_json,
        warnings=exchange.warnings,
    )


def _named(target: str | None) -> dict[str, str]:
    if not target:
        return {}
    return {"target": target} if _HOST_AND_PORT.fullmatch(target) else address_or_saved(target, "target")


def _own(choices: Choices, named: dict[str, str], flags: dict[str, Any]) -> dict[str, Any]:
    """An option that was not given leaves what a saved call says."""
    paths = {key: list(flags[key]) or None for key in ("protos", "import_paths")}
    folder = "" if choices.has_workspace or "request" in named else "."
    return {**named, **flags, **paths, "chosen_folder": folder}


def _explore(target: str | None, described: str, flags: dict[str, Any]) -> None:
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.grpc import grpc_methods_from_terminal

    choices, named = Choices.taken_from(flags), _named(target)
    if not (named or flags["protos"]):
        raise click.UsageError("Name a server, or give --proto FILE.")
    terminal = choices.terminal(needs_workspace="request" in named)
    found = terminal.run_given(
        grpc_methods_from_terminal, choices.given(**_own(choices, named, flags), described=described)
    )
    finish(found, _show_definition if described else _show_list, as_json=choices.as_json)


def _show_list(found: "Methods") -> None:
    from sendoff.cli.display import remark, say

    for method in found.methods:
        say((f"{method.kind:<15}", "dim"), method.name, ("  read-only" * method.is_read, "dim"))
    if not found.methods:
        remark("There are no methods.")


def _show_definition(found: "Methods") -> None:
    from sendoff.cli.display import say

    say(found.methods[0].definition or "")
    say()
    say((f"// example: {found.methods[0].example}", "dim"))
