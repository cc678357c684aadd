"""`sendoff api`, and its commands for exploring. The others are in files of their own."""

from typing import Any

import click

from sendoff.cli import options

spec = click.argument("spec", required=False, metavar="[API]")


@click.group()
def api() -> None:
    """Explore, check and test an API by its OpenAPI document.

    API is a provider's name or a document's path. Leave it out if the workspace has only one.
    """


@api.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the providers and the other documents."""
    from sendoff.cli.apis import show_apis
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.apis import list_providers

    finish(Terminal.on(workspace).run_unpaged(list_providers, {}), show_apis, as_json=as_json)


@api.command()
@click.argument("spec", metavar="DOCUMENT")
@click.argument("collection")
@click.option("--base-url", metavar="URL", help="The collection's baseUrl.")
@options.common
def bind(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Bind a document to a collection, which is made if there is none."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.apis import bind_provider

    bound = Terminal.on(workspace).run_given(bind_provider, given)
    finish(bound, lambda _: say(f"{bound.name} is bound to {bound.spec}."), as_json=as_json)


@api.command()
@spec
@click.option("-q", "--query", metavar="WORDS", help="In its path, name, description or parameters.")
@click.option("--tag", metavar="TAG", help="Only those with this tag.")
@click.option("-X", "--method", help="Only those with this method.")
@options.common
def endpoints(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List or search its endpoints."""
    from sendoff.cli.apis import show_endpoints
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.apis import list_endpoints

    finish(Terminal.on(workspace).run_unpaged(list_endpoints, given), show_endpoints, as_json=as_json)


@api.command()
@spec
@click.option("--tag", metavar="TAG", help="Only the endpoints with this tag.")
@click.option("--endpoint", "operation_id", metavar="NAME", help='An operationId, or such as "GET /orders".')
@options.common
def outline(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Describe its endpoints: parameters, bodies and responses."""
    from sendoff.cli.apis import show_outline
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.apis import openapi_outline

    finish(Terminal.on(workspace).run_unpaged(openapi_outline, given), show_outline, as_json=as_json)


_traffic = options.combined(
    spec,
    click.option("-e", "--environment", metavar="NAME", help="Only what was sent under it."),
    click.option("--run", "run_ids", metavar="RUN", multiple=True, help="Only what this run sent, or last."),
)


@api.command("conformance")
@_traffic
@click.option("--endpoint", metavar="NAME", help="Only this one.")
@click.option("--responses", type=int, metavar="N", help="The newest of each endpoint and status: 20.")
@options.common
def conformance_(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Compare the responses in history with the document."""
    from sendoff.cli.apis import show_conformance
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.conformance import conformance

    finish(Terminal.on(workspace).run_given(conformance, given), show_conformance, as_json=as_json)


@api.command()
@_traffic
@click.option("--history", is_flag=True, help="Count all of history, and not just its latest run.")
@click.option(
    "--min", "min_percent", type=float, metavar="PERCENT", help="Fail if fewer endpoints were called."
)
@options.common
def coverage(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show which endpoints and statuses were exercised."""
    from sendoff.cli.apis import show_coverage
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.conformance import api_coverage

    finish(Terminal.on(workspace).run_given(api_coverage, given), show_coverage, as_json=as_json)
