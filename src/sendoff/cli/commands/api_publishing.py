"""`sendoff api publish`, `unpublish` and `tools`."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options
from sendoff.cli.commands.apis import spec

if TYPE_CHECKING:
    from sendoff.operations.areas.api_publishing import Catalogue


@click.command()
@spec
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only the endpoints with this tag.")
@click.option("--read-only", is_flag=True, help="Only safe methods, such as GET.")
@click.option("--as", "sender", metavar="SENDER", help="Only what this identity reaches, sent as it.")
@click.option("--prefix", metavar="WORD", help="What the tools' names start with.")
@click.option("--dry-run", is_flag=True, help="Show the tools, and publish nothing.")
@options.common
def publish(workspace: str | None, as_json: bool, dry_run: bool, **given: Any) -> None:
    """Offer a provider's endpoints to your agents, as MCP tools.

    It holds for you on this machine, and replaces an earlier scope.
    """
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.api_publishing import preview_publication, publish_api

    catalogue = Terminal.on(workspace).run_given(preview_publication if dry_run else publish_api, given)
    finish(catalogue, _show_catalogue, as_json=as_json)


@click.command()
@spec
@options.common
def unpublish(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Take a provider's tools away again."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.api_publishing import unpublish_api

    done = Terminal.on(workspace).run_given(unpublish_api, given)
    said = "is no longer published" if done.was_published else "was not published"
    finish(done, lambda _: say(f"{done.api} {said}."), as_json=as_json)


@click.command()
@spec
@options.common
def tools(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List its tools, and why any endpoint has none."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.api_publishing import open_publication

    finish(Terminal.on(workspace).run_given(open_publication, given), _show_catalogue, as_json=as_json)


def _show_catalogue(catalogue: "Catalogue") -> None:
    from sendoff.cli.display import say, show_table, show_warnings

    show_warnings([f"{catalogue.problem.message} {catalogue.problem.hint}"] if catalogue.problem else [])
    if offered := [(it.tool, it.endpoint, it.identity or "") for it in catalogue.entries if it.tool]:
        show_table(("Tool", "Endpoint", "Sent as"), offered)
        say()
    if missing := [(it.endpoint, (it.reason, "dim")) for it in catalogue.entries if it.reason]:
        show_table(("Left out", "Why"), missing)
        say()
    say(catalogue.summary)


COMMANDS = (publish, unpublish, tools)
