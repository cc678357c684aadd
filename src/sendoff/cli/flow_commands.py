"""What `sendoff test` does with its flags: list, run, compare environments, or keep watching."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

import click

from sendoff.cli.display import remark, show_problem
from sendoff.cli.flow_choices import FlowFlags, listed
from sendoff.cli.flow_listings import show_plan
from sendoff.cli.flow_matrix import MatrixProgress
from sendoff.cli.flow_progress import FlowProgress
from sendoff.cli.running import Presentation, run_to_the_end
from sendoff.cli.terminal import Terminal, finish
from sendoff.model.errors import ExitCode, SendoffError
from sendoff.model.runs import Run
from sendoff.operations.areas.flow_terminal import (
    MatrixOfPerson,
    TestsOfPerson,
    WatchTests,
    compare_tests_across,
    plan_tests,
    run_tests_for_person,
    watch_tests,
)

_CHANGES_NAMED = 3

_Ending = tuple[ExitCode, bool]
"""The exit code, and whether the person stopped the run."""


def carry_out(flags: FlowFlags) -> NoReturn:
    _refuse_clashes(flags)
    presentation, located = flags.presentation(), flags.located()
    terminal, arguments = located.terminal, flags.arguments(located)
    if flags.lists:
        finish(terminal.run(plan_tests, arguments), show_plan, as_json=flags.as_json)

    run = partial(_run, terminal, arguments, presentation, listed(flags.environments))
    exit_code = _keep_running(terminal, arguments, run) if flags.watch else run()[0]
    click.get_current_context().exit(presentation.exit_code(exit_code))


def _refuse_clashes(flags: FlowFlags) -> None:
    clashes = {
        "-e and --environments": flags.environment is not None and flags.environments,
        "--seed and --environments": flags.seed and flags.environments,
        "--watch and --json": flags.watch and flags.as_json,
        "--watch and --list": flags.watch and flags.lists,
    }
    if clash := next((pair for pair, applies in clashes.items() if applies), None):
        raise click.UsageError(f"{clash} do not go together.")


def _run(
    terminal: Terminal, arguments: TestsOfPerson, presentation: Presentation, environments: list[str]
) -> _Ending:
    console = presentation.console
    if not environments:
        report = run_to_the_end(
            terminal, run_tests_for_person, arguments, presentation, FlowProgress(console)
        )
        return report.exit_code, _was_stopped(report)

    across = MatrixOfPerson(**dict(arguments), environments=tuple(environments))
    matrix = run_to_the_end(terminal, compare_tests_across, across, presentation, MatrixProgress(console))
    return matrix.exit_code, any(map(_was_stopped, matrix.environments))


def _was_stopped(run: Run) -> bool:
    return run.state == "cancelled"


def _keep_running(terminal: Terminal, arguments: TestsOfPerson, run: Callable[[], _Ending]) -> ExitCode:
    """Until Ctrl+C. A mistake in a file is shown and waited out. The exit code is the last run's."""
    seen = terminal.run(watch_tests, WatchTests(tests=arguments))
    while True:
        try:
            exit_code, was_stopped = run()
        except SendoffError as error:
            show_problem(error.problem)
            exit_code, was_stopped = error.exit_code, False
        if was_stopped:
            return exit_code

        with suppress(KeyboardInterrupt):
            remark(("\nWatching for changes. Ctrl+C ends it.", "dim"))
            seen = terminal.run(watch_tests, WatchTests(tests=arguments, known=seen.stamps))
            remark((f"Changed: {', '.join(seen.changed[:_CHANGES_NAMED])}\n", "dim"))
            continue
        return exit_code
