"""See a run through in the terminal, to its summary and exit code, also when it is told to stop."""

import asyncio
import signal
from collections.abc import Awaitable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NoReturn

import click

from sendoff.cli.envelope import command_name, print_envelope
from sendoff.cli.runs import ConsoleReporter, Progress
from sendoff.cli.terminal import Terminal
from sendoff.model.errors import ExitCode
from sendoff.operations.areas.running import RunFromTerminal, RunReport, run_from_terminal
from sendoff.operations.dispatcher import ignore


@dataclass(frozen=True)
class Presentation:
    console: ConsoleReporter = field(default_factory=ConsoleReporter)
    shows_run: bool = True
    shows_warnings: bool = True
    warnings: Sequence[str] = ()
    """About the flags themselves."""

    suppresses_exit_code: bool = False


def run_to_the_end(
    terminal: Terminal, arguments: RunFromTerminal, presentation: Presentation, *, as_json: bool
) -> NoReturn:
    context, console = click.get_current_context(), presentation.console
    shows_run, shows_warnings = (
        presentation.shows_run and not as_json,
        presentation.shows_warnings and not as_json,
    )
    if shows_warnings:
        console.show_warnings(presentation.warnings)

    progress = Progress(console)
    arguments = arguments.model_copy(update={"lists_results": as_json})
    work = terminal.dispatcher.run(
        run_from_terminal, arguments, terminal.caller, progress if shows_run else ignore
    )
    report = terminal.wait_for(_stoppable(terminal, work))

    if as_json:
        data = report.model_dump(mode="json", exclude_none=True)
        warnings = [*presentation.warnings, *report.warnings]
        print_envelope(command_name(context), report.exit_code, data, warnings=warnings)
    if shows_warnings:  # the summary gives the reason for the verdict, so no warning has to repeat it
        console.show_warnings(text for text in report.warnings if text != report.reason or not shows_run)
    if shows_run:
        console.show_report(report, is_iterated=progress.iterations > 1)
    context.exit(ExitCode.PASSED if presentation.suppresses_exit_code else report.exit_code)


async def _stoppable(terminal: Terminal, work: Awaitable[RunReport]) -> RunReport:
    """Ctrl+C and SIGTERM stop the run, and not the operation around it, which still has reports to write."""
    loop, operation = asyncio.get_running_loop(), asyncio.ensure_future(work)

    def stop() -> None:
        for task in list(terminal.dispatcher.session.runs.values()) or [operation]:
            task.cancel()

    with ExitStack() as handlers:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as it is for a background job
                previous = signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
                handlers.callback(signal.signal, number, previous)
        await asyncio.wait([operation])

    if operation.cancelled():
        raise click.Abort
    return operation.result()
