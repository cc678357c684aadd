"""`sendoff example`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.operations.areas.named_examples import ExampleNames, ShownExample

_request = options.combined(
    click.argument("request"),
    click.option("--collection", default="", metavar="NAME", help="The collection of that request."),
)
_example = options.combined(_request, click.argument("example", metavar="NAME"))


@click.group()
def example() -> None:
    """Keep responses with a saved request, and read them."""


@example.command("list")
@_request
@options.common
def list_(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List a request's examples."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import name_examples

    finish(Terminal.on(workspace).run_given(name_examples, given), _show_names, as_json=as_json)


@example.command()
@_example
@options.common
def show(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Print an example's status, headers and body."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import get_example

    finish(Terminal.on(workspace).run_given(get_example, given), _show_one, as_json=as_json)


@example.command()
@_request
@click.argument("history_id", required=False)
@click.option("--name", metavar="NAME", help="By default its status.")
@options.common
def save(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Keep a response from history, with its secrets masked. By default it is the request's newest."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import save_example

    finish(Terminal.on(workspace).run_given(save_example, given), _show_names, as_json=as_json)


@example.command()
@_example
@click.argument("name", metavar="NEW_NAME")
@options.common
def rename(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Give an example another name."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import rename_example

    finish(Terminal.on(workspace).run_given(rename_example, given), _show_names, as_json=as_json)


@example.command()
@_example
@options.yes
@options.common
def delete(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Delete an example for good."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import delete_example

    finish(Terminal.on(workspace).run_given(delete_example, given), _show_names, as_json=as_json)


def _show_names(saved: "ExampleNames") -> None:
    from sendoff.cli.display import say

    for line in saved.examples or ["It has no examples. Send it, then run `sendoff example save REQUEST`."]:
        say(line)


def _show_one(found: "ShownExample") -> None:
    from sendoff.cli.display import say

    headers = (f"{header.name}: {header.value}" for header in found.headers)
    for line in (f"{found.status or ''} {found.status_text}".strip(), *headers, "", *found.body.splitlines()):
        say(line)
