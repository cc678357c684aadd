"""`sendoff monitor`."""

from typing import Any

import click

from sendoff.cli import options


@click.group()
def monitor() -> None:
    """Run a collection or a flow on a schedule, and alert a webhook when it fails."""


@monitor.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the monitors, with how each one stands."""
    from sendoff.cli.monitors import show_monitors
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitors import list_monitors

    finish(Terminal.on(workspace).run_unpaged(list_monitors, {}), show_monitors, as_json=as_json)


@monitor.command()
@click.argument("name")
@click.option("--every", required=True, metavar="TIME", help="Such as 30s, 15m, 1h or 1d.")
@click.option("--test", "test_file", metavar="FILE", help="The flow or suite to run.")
@click.option("--collection", metavar="NAME", help="Or the collection to run.")
@click.option("--folder", metavar="NAME", help="Only this folder of it.")
@click.option("--request", "requests", metavar="NAME", multiple=True, help="Only this request of it.")
@options.environment
@click.option("--as", "sender", metavar="SENDER", help="The identity to send as.")
@click.option("--retries", type=int, metavar="N", help="Repeat a request before it counts as failed.")
@click.option("--timeout", metavar="TIME", help="For a whole run. By default its period, up to 15m.")
@click.option("--webhook", metavar="URL", help="Tell it of failure and recovery. Best a {{secret}}.")
@click.option("--alert-after", type=int, metavar="N", help="How many runs in a row must fail. By default 1.")
@options.allow_production
@options.yes
@options.common
def save(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Save a monitor as a file in monitors/. Replacing one asks first."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitors import save_monitor

    saved = Terminal.on(workspace).run_given(save_monitor, given)
    keepers = "It runs while the app is open, or under `sendoff monitor start`."
    finish(
        saved,
        lambda _: say(f"Wrote {saved.path}: {saved.subject}, {saved.schedule}. {keepers}"),
        as_json=as_json,
    )


@monitor.command()
@click.argument("names", nargs=-1)
@click.option("--due", is_flag=True, help="Those that have not run in their present period. For cron.")
@options.allow_production
@options.network
@options.common
def run(names: tuple[str, ...], due: bool, allow_production: bool, as_json: bool, **where: Any) -> None:
    """Run one monitor now, or with --due all that are due. It exits with 1 if one fails."""
    from sendoff.cli.monitors import show_due, show_run
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitor_running import KeepSchedule, keep_schedule, run_monitor

    if not due and len(names) != 1:
        raise click.UsageError("Name one monitor, or pass --due.")
    terminal = Terminal.on(**where)
    if due:
        once = KeepSchedule(monitors=names, allow_production=allow_production, is_once=True)
        finish(terminal.run(keep_schedule, once), show_due, as_json=as_json)
    now = {"monitor": names[0], "allow_production": allow_production}
    finish(terminal.run_given(run_monitor, now), show_run, as_json=as_json)


@monitor.command()
@click.argument("names", nargs=-1)
@options.allow_production
@options.network
@options.workspace
def start(names: tuple[str, ...], allow_production: bool, **where: Any) -> None:
    """Keep the schedule until Ctrl+C, and print a line for each run. By default, of every monitor."""
    from sendoff.cli.monitors import keep_until_stopped
    from sendoff.cli.terminal import Terminal
    from sendoff.operations.areas.monitor_running import KeepSchedule

    keep_until_stopped(Terminal.on(**where), KeepSchedule(monitors=names, allow_production=allow_production))


@monitor.command()
@click.argument("name")
@click.option("--limit", type=click.IntRange(1, 500), default=20, help="How many runs.")
@options.common
def results(name: str, limit: int, workspace: str | None, as_json: bool) -> None:
    """List a monitor's latest runs."""
    from sendoff.cli.monitors import show_results
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitors import monitor_results

    page = Terminal.on(workspace).run_given(monitor_results, {"monitor": name, "limit": limit})
    finish(page, show_results, as_json=as_json)


@monitor.command()
@click.argument("name")
@click.option("--runs", type=int, metavar="N", help="How many of its latest runs to go by. By default 20.")
@options.common
def requests(name: str, runs: int | None, workspace: str | None, as_json: bool) -> None:
    """Show each request's times and failures over a monitor's latest runs."""
    from sendoff.cli.monitors import show_requests
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitors import monitor_requests

    page = Terminal.on(workspace).run_unpaged(monitor_requests, {"monitor": name, "runs": runs})
    finish(page, show_requests, as_json=as_json)


@monitor.command()
@click.argument("name")
@click.option("--days", type=int, metavar="N", help="By default 14.")
@options.common
def uptime(name: str, days: int | None, workspace: str | None, as_json: bool) -> None:
    """Show a monitor's uptime by day."""
    from sendoff.cli.monitors import show_uptime
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitors import monitor_uptime

    finish(
        Terminal.on(workspace).run_given(monitor_uptime, {"monitor": name, "days": days}),
        show_uptime,
        as_json=as_json,
    )


@monitor.command()
@click.argument("name")
@options.common
def pause(name: str, workspace: str | None, as_json: bool) -> None:
    """Take a monitor off the schedule."""
    _switch(name, workspace, as_json=as_json, is_on=False)


@monitor.command("try-alert")
@click.argument("name")
@options.allow_production
@options.network
@options.common
def try_alert(name: str, allow_production: bool, as_json: bool, **where: Any) -> None:
    """Post a test message to a monitor's webhook."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitor_running import try_monitor_alert

    given = {"monitor": name, "allow_production": allow_production}
    tried = Terminal.on(**where).run_given(try_monitor_alert, given)
    finish(tried, lambda _: say("The webhook took it."), as_json=as_json)


@monitor.command()
@click.argument("name")
@options.common
def resume(name: str, workspace: str | None, as_json: bool) -> None:
    """Put a monitor on the schedule, also the app's on this machine."""
    _switch(name, workspace, as_json=as_json, is_on=True)


def _switch(name: str, workspace: str | None, *, as_json: bool, is_on: bool) -> None:
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitors import switch_monitor

    switched = Terminal.on(workspace).run_given(switch_monitor, {"monitor": name, "is_on": is_on})
    standing = f"runs {switched.schedule}" if is_on else "is paused"
    finish(switched, lambda _: say(f'"{switched.name}" {standing}.'), as_json=as_json)


@monitor.command()
@click.argument("name")
@options.yes
@options.common
def delete(name: str, confirm: bool, workspace: str | None, as_json: bool) -> None:
    """Delete a monitor's file and its results for good."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.monitors import delete_monitor

    deleted = Terminal.on(workspace).run_given(delete_monitor, {"monitor": name, "confirm": confirm})
    finish(deleted, lambda _: say(f"Deleted {deleted.path}"), as_json=as_json)
