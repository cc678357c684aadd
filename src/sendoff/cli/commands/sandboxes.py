"""`sendoff mock`, and the `sendoff sandbox` commands that start, inspect and stop one."""

from typing import TYPE_CHECKING, Any

import click

from sendoff.cli import options

if TYPE_CHECKING:
    from sendoff.model.caller import NetworkPolicy

which = click.option(
    "-s", "--sandbox", metavar="NAME|PORT", help="Which one. Leave out if only one is running."
)
_hosting = options.combined(
    click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default a free one."),
    click.option("--name", metavar="NAME", help="What other commands call it."),
    click.option(
        "--allow-origin",
        "allowed_origins",
        metavar="ORIGIN",
        multiple=True,
        help="A site whose pages may call it. Those on localhost always may.",
    ),
)


@click.command()
@click.argument("collection", metavar="COLLECTION|FILE")
@_hosting
@options.common
def mock(collection: str, workspace: str | None, as_json: bool, **given: Any) -> None:
    """Serve a collection's saved examples until Ctrl+C. `Prefer: code=404` or `example=NAME` picks one."""
    from pathlib import Path

    from sendoff.cli.sandboxes import serve_until_stopped, terminal_for_file, terminal_for_serving
    from sendoff.cli.terminal import is_file
    from sendoff.operations.areas.sandbox_hosting import mock_up

    if is_file(Path(collection)):
        terminal, collection = terminal_for_file(Path(collection))
    else:
        terminal = terminal_for_serving(workspace, needs_one=True)
    serve_until_stopped(terminal, mock_up, given | {"collection": collection}, as_json=as_json)


@click.group()
def sandbox() -> None:
    """Serve an OpenAPI document with state, and make it fail on demand."""


@sandbox.command()
@click.argument("spec", default="")
@_hosting
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same data. By default 0.")
@click.option("--records", type=int, metavar="N", help="How many each list begins with. By default 3.")
@click.option(
    "--credential",
    envvar="SENDOFF_SANDBOX_CREDENTIAL",
    show_envvar=True,
    help="Accept only this token, key or password. By default any will do.",
)
@click.option("--webhook-url", metavar="URL", help="Where declared webhooks go.")
@click.option("--webhook-secret", envvar="SENDOFF_WEBHOOK_SECRET", show_envvar=True, help="What signs them.")
@options.network
@options.common
def up(spec: str, workspace: str | None, as_json: bool, network: "NetworkPolicy", **given: Any) -> None:
    """Serve SPEC until Ctrl+C: a file, a URL, or an API of the workspace."""
    from pathlib import Path

    from sendoff.cli.sandboxes import serve_until_stopped, terminal_for_serving
    from sendoff.cli.terminal import is_file
    from sendoff.operations.areas.sandbox_hosting import sandbox_up

    stands_alone = is_file(Path(spec)) or "://" in spec or spec.lower().endswith((".yaml", ".yml", ".json"))
    terminal = terminal_for_serving(workspace, needs_one=not stands_alone, network=network)
    serve_until_stopped(terminal, sandbox_up, given | {"spec": spec}, as_json=as_json)


@sandbox.command()
@which
@options.common
def status(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List the running sandboxes and mocks, with their modes and faults."""
    from sendoff.cli.sandboxes import report, show_running
    from sendoff.operations.areas.sandbox_hosting import sandbox_status

    report(sandbox_status, given, show_running, workspace, as_json)


@sandbox.command()
@which
@click.option("--limit", type=int, metavar="N", help="By default 200.")
@options.common
def state(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show the stored records, the latest written first."""
    from sendoff.cli.sandboxes import report, show_state
    from sendoff.operations.areas.sandbox_hosting import sandbox_state

    report(sandbox_state, given, show_state, workspace, as_json)


@sandbox.command()
@which
@click.option("--method", metavar="METHOD", help="Only these.")
@click.option("--path", metavar="PATH", help="Such as /orders/{id} or /orders*.")
@click.option("--status", metavar="STATUS", help="Such as 429, 5xx, abandoned or broken.")
@click.option("--limit", type=int, metavar="N", help="By default the latest 50.")
@options.common
def requests(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show the journal: the requests that came, and the webhooks that went."""
    from sendoff.cli.sandboxes import show_requests, terminal_for
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.sandbox_faults import get_requests

    found = terminal_for(workspace).run_given(get_requests, given)
    finish(found, show_requests, as_json=as_json, warnings=[found.warning] if found.warning else [])


@sandbox.command()
@which
@options.common
def reset(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Go back to the seeded data, with no journal, faults or mode."""
    from sendoff.cli.sandboxes import report, show_status
    from sendoff.operations.areas.sandbox_hosting import sandbox_reset

    report(sandbox_reset, given, show_status, workspace, as_json)


@sandbox.command()
@which
@options.common
def down(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Stop a sandbox or a mock."""
    from sendoff.cli.sandboxes import report, show_stopped
    from sendoff.operations.areas.sandbox_hosting import sandbox_down

    report(sandbox_down, given, show_stopped, workspace, as_json)
