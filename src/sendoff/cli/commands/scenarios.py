"""The `sendoff sandbox` commands that make one fail: faults, webhooks, scenarios and modes."""

from typing import Any

import click

from sendoff.cli import options
from sendoff.cli.commands.sandboxes import which

_route = options.combined(
    click.option("--method", metavar="METHOD", help="By default any."),
    click.option("--path", metavar="PATH", help="Such as /orders/{id} or /orders*. By default any."),
)
_endpoint = click.option("--endpoint", metavar="ENDPOINT", help='Bind to this one, such as "POST /orders".')
_spec = click.option("--spec", metavar="SPEC", help="A document, in place of a running sandbox.")


@click.group()
def fault() -> None:
    """Arm and clear single faults."""


@fault.command()
@click.argument("kind")
@which
@_route
@click.option("--event", metavar="NAME", help="For a webhook fault. By default every event.")
@click.option("--count", type=int, metavar="N", help="How often it strikes. By default until cleared.")
@click.option("--probability", type=float, metavar="P", help="Above 0, up to 1.")
@click.option("--duration", metavar="TIME", help="How long it lasts from its first strike, such as 5s.")
@click.option("--delay", metavar="TIME", help="Of latency, a slow body or a webhook. By default 2s.")
@click.option("--status", type=int, metavar="N", help="Of an error. By default 500.")
@click.option("--retry-after", metavar="TIME", help="A rate limit has 1s by default.")
@click.option("--body", metavar="TEXT", help="An error's own. By default as the document declares.")
@click.option("--applied", is_flag=True, help="Carry the request out, and fail only its answer.")
@options.common
def arm(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Arm a fault. KIND is error, rate_limit, latency, hang, slow_body, connection_reset, malformed_body,
    wrong_length, duplicate_webhook, drop_webhook, delay_webhook or reorder_webhook.
    """
    from sendoff.cli.sandboxes import report, show_status
    from sendoff.operations.areas.sandbox_faults import arm_fault

    report(arm_fault, given | {"kind": given["kind"].replace("-", "_")}, show_status, workspace, as_json)


@fault.command("clear")
@which
@_route
@options.common
def disarm(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Clear the faults of a route, or all of them."""
    from sendoff.cli.sandboxes import report, show_status
    from sendoff.operations.areas.sandbox_faults import clear_faults

    report(clear_faults, given, show_status, workspace, as_json)


@click.command()
@click.argument("event")
@which
@click.option("--data", metavar="JSON", help="Fields to lay over the payload that is made up.")
@options.common
def emit(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Send a declared webhook, signed."""
    from sendoff.cli.sandboxes import report, show_emitted
    from sendoff.operations.areas.sandbox_faults import emit_webhook

    report(emit_webhook, given, show_emitted, workspace, as_json)


@click.group()
def scenario() -> None:
    """List scenarios, and check them on a throwaway copy."""


@scenario.command("list")
@options.combined(which, _spec, _endpoint, options.common)
def list_scenarios(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show which scenarios bind to the document, and why the others do not."""
    from sendoff.cli.sandboxes import report, show_scenarios
    from sendoff.operations.areas.scenarios import scenario_list

    report(scenario_list, given, show_scenarios, workspace, as_json)


@scenario.command()
@click.argument("scenarios", metavar="[NAME|FILE]...", nargs=-1)
@options.combined(which, _spec, _endpoint, options.common)
def check(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Play scenarios with Sendoff's own client. By default all that bind."""
    from sendoff.cli.sandboxes import report, show_runs
    from sendoff.operations.areas.scenarios import scenario_check

    report(scenario_check, given, show_runs, workspace, as_json)


@click.group()
def mode() -> None:
    """Set a scenario, run your own tests, and verify what they sent."""


@mode.command("set")
@click.argument("scenario", metavar="NAME|FILE")
@options.combined(which, _endpoint, options.common)
def enter(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Arm a scenario's faults. What comes from now on is what is verified."""
    from sendoff.cli.sandboxes import report, show_status
    from sendoff.operations.areas.scenarios import set_mode

    report(set_mode, given, show_status, workspace, as_json)


@mode.command()
@options.combined(which, options.common)
def verify(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Judge what came since the mode was set."""
    from sendoff.cli.sandboxes import report, show_verification
    from sendoff.operations.areas.scenarios import mode_verify

    report(mode_verify, given, show_verification, workspace, as_json)


@mode.command("clear")
@options.combined(which, options.common)
def leave(workspace: str | None, as_json: bool, **given: Any) -> None:
    """End the mode, and clear its faults."""
    from sendoff.cli.sandboxes import report, show_status
    from sendoff.operations.areas.scenarios import clear_mode

    report(clear_mode, given, show_status, workspace, as_json)


COMMANDS = (fault, emit, scenario, mode)
