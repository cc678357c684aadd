"""`sendoff example`."""

from typing import TYPE_CHECKING

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.documents import Example
    from sendoff.operations.areas.examples import SavedExamples
    from sendoff.operations.areas.named_examples import ExampleNames

_request = options.combined(
    click.argument("request"),
    click.option("--collection", default="", metavar="NAME", help="The collection of that request."),
)


@click.group()
def example() -> None:
    """Keep responses with a saved request, and read them."""


@example.command("list")
@_request
@options.common
def list_(request: str, collection: str, workspace: str | None, as_json: bool) -> None:
    """List a request's examples."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.examples import NamesRequest, list_examples

    saved = Terminal.on(workspace).run(list_examples, NamesRequest(request=request, collection=collection))
    finish(saved, _show_all, as_json=as_json)


@example.command()
@_request
@click.argument("name")
@options.common
def show(request: str, collection: str, name: str, workspace: str | None, as_json: bool) -> None:
    """Print an example's status, headers and body."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import GetExample, get_example

    arguments = GetExample(request=request, collection=collection, example=name)
    finish(Terminal.on(workspace).run(get_example, arguments), _show_one, as_json=as_json)


@example.command()
@_request
@click.argument("history_id")
@options.common
def keep(workspace: str | None, as_json: bool, request: str, collection: str, history_id: str) -> None:
    """Keep a response from history, with its secrets masked. HISTORY_ID can be `last`."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.examples import KeepExample, keep_example

    arguments = KeepExample(request=request, collection=collection, history_id=history_id)
    finish(Terminal.on(workspace).run(keep_example, arguments), _show_all, as_json=as_json)


@example.command()
@_request
@click.argument("name")
@click.argument("new_name")
@options.common
def rename(
    request: str, collection: str, name: str, new_name: str, workspace: str | None, as_json: bool
) -> None:
    """Give an example another name."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import RenameExample, rename_example

    arguments = RenameExample(request=request, collection=collection, example=name, name=new_name)
    finish(Terminal.on(workspace).run(rename_example, arguments), _show_names, as_json=as_json)


@example.command()
@_request
@click.argument("name")
@options.common
def delete(request: str, collection: str, name: str, workspace: str | None, as_json: bool) -> None:
    """Delete an example for good."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.named_examples import DeleteExample, delete_example

    arguments = DeleteExample(request=request, collection=collection, example=name, confirm=True)
    finish(Terminal.on(workspace).run(delete_example, arguments), _show_names, as_json=as_json)


def _show_names(left: "ExampleNames") -> None:
    from sendoff.cli.display import say

    say(f"Its examples: {', '.join(left.examples)}." if left.examples else "It has no examples left.")


def _show_all(saved: "SavedExamples") -> None:
    from sendoff.cli.display import say, show_table

    if saved.examples:
        show_table(("Example", "Status"), ((one.name, str(one.status or "")) for one in saved.examples))
    else:
        say("It has no examples. Send it, then run `sendoff example keep REQUEST last`.")


def _show_one(found: "Example") -> None:
    from sendoff.cli.display import say

    headers = (f"{header.name}: {header.value}" for header in found.headers)
    for line in (f"{found.status or ''} {found.status_text}".strip(), *headers, "", *found.body.splitlines()):
        say(line)
