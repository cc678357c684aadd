"""The commands of `sendoff flow` that look at past runs."""

from typing import Any

import click

from sendoff.cli import options

_row = click.option("--row", type=click.IntRange(1), metavar="N", help="A data row's number.")
_limit = click.option(
    "-n", "--limit", type=click.IntRange(1, 500), default=20, metavar="N", help="By default 20."
)


@click.command()
@click.argument("file")
@click.argument("run_id", metavar="[RUN]", default="")
@_row
@_limit
@options.common
def runs(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List a test file's runs, or show each step of one.

    With RUN, an id or `last`, it shows what each step sent and got, and the variables after it.
    """
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.cli.flow_results import show_file_runs
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.flow_history import flow_runs

    finish(run_on_file(flow_runs, workspace, given), show_file_runs, as_json=as_json)


@click.command()
@click.argument("id", metavar="[RUN|COMPARISON]", default="last")
@click.option(
    "--status", type=click.Choice(["all", "failed", "passed", "cancelled"]), default="all", help="Which rows."
)
@click.option("--offset", type=click.IntRange(0), default=0, metavar="N", help="Leave out the first rows.")
@_limit
@_row
@click.option("-e", "--environment", metavar="NAME", help="Of a comparison, the steps in this one.")
@options.common
def results(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show a run by file and row, or a comparison of environments."""
    from sendoff.cli.flow_results import show_scale_result
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.flow_scaling import flow_scale_result

    finish(Terminal.on(workspace).run_given(flow_scale_result, given), show_scale_result, as_json=as_json)


@click.command()
@click.argument("file", default="")
@click.option("--run", "run_id", default="", metavar="RUN", help="By default the latest.")
@_row
@click.option("-o", "--output", metavar="FILE", help="Also write it as an HTML page.")
@options.common
def timeline(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show when each step ran, and the critical path."""
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.cli.flow_results import show_timeline
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.flow_timelines import open_timeline

    finish(run_on_file(open_timeline, workspace, given), show_timeline, as_json=as_json)


@click.command()
@click.argument("file")
@click.argument("step", default="")
@click.option("--row", type=click.IntRange(1), default=1, metavar="N", help="A data row's number.")
@click.option("-e", "--environment", metavar="NAME", help="Only the runs in this one.")
@_limit
@options.common
def history(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show how a step, or a whole file, ended in its latest runs."""
    from sendoff.cli.flow_paths import run_on_file
    from sendoff.cli.flow_results import show_track
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.flow_history import test_history

    finish(run_on_file(test_history, workspace, given), show_track, as_json=as_json)


@click.command()
@click.option(
    "--runs", type=click.IntRange(1, 200), default=20, metavar="N", help="Of each file. By default 20."
)
@click.option("--min-flips", type=click.IntRange(1), default=2, metavar="N", help="By default 2.")
@options.common
def flaky(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List the tests whose result keeps changing, or that needed a retry."""
    from sendoff.cli.flow_results import show_flaky
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.flow_history import flaky_tests

    finish(Terminal.on(workspace).run_unpaged(flaky_tests, given), show_flaky, as_json=as_json)


COMMANDS = (runs, results, timeline, history, flaky)
