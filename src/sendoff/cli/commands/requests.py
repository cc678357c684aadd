"""`sendoff request`."""

from typing import Any

import click

from sendoff.cli import options

_parts = options.combined(
    click.option("-X", "--method", metavar="METHOD", help="For a new one GET, or POST when it has a body."),
    click.option("-H", "--header", "headers", type=options.Pair(":"), multiple=True, help="Set a header."),
    click.option("-d", "--body", metavar="TEXT", help="This text, sent as it is."),
    click.option("--auth", metavar="YAML", help="Such as '{type: bearer, token: \"{{token}}\"}'."),
    click.option(
        "--extract", type=options.Pair("="), multiple=True, help="Keep a value, such as 'orderId=$.id'."
    ),
    click.option("--description", metavar="TEXT", help="Its documentation, in Markdown."),
)


@click.group()
def request() -> None:
    """List, read, save and change requests, and give them checks.

    REQUEST is a name, an id, or a path such as "Shop / Orders / Create order".
    """


@request.command("list")
@click.argument("collection", default="")
@click.option("--query", default="", metavar="WORDS", help="Only those with these in their name or URL.")
@options.common
def list_(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List saved requests in running order."""
    from sendoff.cli.saved_requests import show_requests
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.requests import list_requests

    finish(Terminal.on(workspace).run_unpaged(list_requests, given), show_requests, as_json=as_json)


@request.command()
@click.argument("name", metavar="REQUEST")
@options.common
def show(name: str, workspace: str | None, as_json: bool) -> None:
    """Print a request with the auth that it inherits, and without its credentials."""
    from sendoff.cli.saved_requests import run_on_request, show_request
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.requests import get_request

    finish(run_on_request(get_request, workspace, name, {}), show_request, as_json=as_json)


@request.command()
@click.argument("collection")
@click.argument("url", required=False)
@click.option("--snippet", metavar="TEXT", help="A cURL, fetch, PowerShell or HTTPie one, in place of URL.")
@click.option("--name", metavar="NAME", help="By default, its method and path.")
@click.option("--folder", metavar="PATH", help="It is made if need be. By default the top.")
@click.option("--create", is_flag=True, help="Make the collection if there is none.")
@_parts
@options.common
def save(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Add a request to a collection. A credential in it becomes a {{variable}}."""
    from sendoff.cli.saved_requests import finish_saving, parts_in
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.areas.requests import save_request

    finish_saving(Terminal.on(workspace).run_given(save_request, parts_in(given)), as_json=as_json)


@request.command()
@click.argument("name", metavar="REQUEST")
@click.option("--url", metavar="URL", help="The address, with any query.")
@_parts
@options.yes
@options.common
def update(name: str, workspace: str | None, as_json: bool, **given: Any) -> None:
    """Change the given parts of a request, and keep the rest."""
    from sendoff.cli.saved_requests import finish_saving, parts_in, run_on_request
    from sendoff.operations.areas.requests import update_request

    parts = parts_in(given)
    if parts.keys() == {"confirm"}:
        raise click.UsageError("Say what changes, such as with --url, --header or --body.")
    finish_saving(run_on_request(update_request, workspace, name, parts), as_json=as_json)


@request.command()
@click.argument("name", metavar="REQUEST")
@click.argument("checks", metavar="CHECK...", nargs=-1, required=True)
@click.option("--replace", is_flag=True, help="Drop the checks that it has.")
@options.yes
@options.common
def check(
    name: str, checks: tuple[str, ...], replace: bool, confirm: bool, workspace: str | None, as_json: bool
) -> None:
    """Add checks to a request. Each is YAML, such as '{type: status, expected: 201}'."""
    from sendoff.cli.display import say
    from sendoff.cli.flow_edits import keys_in
    from sendoff.cli.saved_requests import run_on_request
    from sendoff.cli.terminal import finish
    from sendoff.model.wording import counted
    from sendoff.operations.areas.requests import set_request_checks

    given = {"checks": list(map(keys_in, checks)), "mode": "replace" if replace else "append"}
    done = run_on_request(set_request_checks, workspace, name, given | {"confirm": confirm})
    finish(done, lambda _: say(f'"{done.name}" has {counted(len(done.checks), "check")}.'), as_json=as_json)
