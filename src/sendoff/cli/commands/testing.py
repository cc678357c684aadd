"""`sendoff test` and `sendoff lint`."""

import re
from collections import deque
from functools import partial
from typing import Any

import click

from sendoff.cli import options, run_flags
from sendoff.cli.newman_spelling import ReportingCommand
from sendoff.cli.options import F

_RUN_ID = re.compile(r"last|run-[0-9a-z]+")


class _TestCommand(ReportingCommand):
    def spelt_out(self, word: str, following: str, rest: deque[str]) -> str:
        if word != "--rerun-failed":
            return word
        return f"{word}={rest.popleft() if _RUN_ID.fullmatch(following) else 'last'}"


def _selection(command: F) -> F:
    return options.combined(
        click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only steps with one of these."),
        click.option("--name", "--grep", default="", metavar="TEXT", help="Only steps or files named so."),
        run_flags.shard,
        click.option(
            "--rerun-failed", default="", metavar="[RUN]", help="Only what failed, by default the last time."
        ),
        click.option("--step", default="", metavar="STEP", help="Only this step, and those that it needs."),
        click.option("--from", "from_step", default="", metavar="STEP", help="From this step on."),
        click.option("--seed", default="", metavar="RUN", help="Take earlier steps' values from this run."),
        click.option("--list", "lists", is_flag=True, help="Show what would run, and send nothing."),
    )(command)


def _inputs(command: F) -> F:
    return options.combined(
        options.environment,
        click.option("--environments", multiple=True, metavar="A,B", help="Run in each, and compare."),
        click.option("--input", "inputs", type=options.Pair("="), multiple=True, help="For this run only."),
        click.option("-d", "--data", default="", metavar="FILE|env:NAME", help="Run once for each row."),
        run_flags.query,
        click.option("--rows", type=click.IntRange(1), metavar="N", help="Only the first rows."),
        run_flags.identity,
    )(command)


def _course(command: F) -> F:
    return options.combined(
        click.option("--concurrency", type=click.IntRange(1, 64), metavar="N", help="By default 8 at once."),
        click.option("--retries", type=click.IntRange(0), metavar="N", help="Repeat a request that failed."),
        click.option("--bail", is_flag=True, help="Stop at the first failure."),
        click.option("--watch", is_flag=True, help="Run again whenever a file that it uses changes."),
        run_flags.bounds,
    )(command)


@click.command(cls=_TestCommand)
@click.argument("paths", nargs=-1)
@_selection
@_inputs
@_course
@run_flags.connections
@run_flags.outputs
@options.allow_production
@options.network
@options.common
def test(**given: Any) -> None:
    """Run test files: all under tests/, or these files, folders, patterns and suites.

    --reporter-NAME-export FILE says where a report goes, and --reporter-cli-… what the terminal leaves out.

    It exits with 0 if all passed, 1 if a check failed, 2 for bad usage, and 3 if something could not be sent
    or verified.
    """
    from sendoff.cli.flow_choices import FlowFlags
    from sendoff.cli.flow_commands import carry_out

    carry_out(FlowFlags(**given))


@click.command()
@click.argument("paths", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.common
def lint(paths: tuple[str, ...], strict: bool, workspace: str | None, as_json: bool) -> None:
    """Find mistakes in test files, without sending anything."""
    from sendoff.cli.flow_listings import show_lint
    from sendoff.cli.flow_paths import locate
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.flow_terminal import LintFromTerminal, lint_from_terminal
    from sendoff.operations.arguments import parse_arguments

    located = locate(paths, workspace)
    arguments = parse_arguments(LintFromTerminal, {"paths": list(located.paths), "strict": strict})
    report = located.terminal.run(lint_from_terminal, arguments.model_copy(update={"folder": located.folder}))
    finish(report, partial(show_lint, as_typed=located.as_typed), as_json=as_json)
