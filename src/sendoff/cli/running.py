"""See a run through in the terminal, to its summary and exit code, also when it is told to stop."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Protocol, TypeVar, cast

import click

from sendoff.cli.envelope import command_name, print_envelope
from sendoff.cli.garbage import sparing_the_plan
from sendoff.cli.runs import ConsoleReporter
from sendoff.cli.terminal import Terminal
from sendoff.model.errors import ExitCode, SendoffError
from sendoff.model.events import RunEvent
from sendoff.model.flows.matrix import Matrix
from sendoff.operations.definition import In, Operation
from sendoff.operations.dispatcher import ignore
from sendoff.reports.report import RunReport

T = TypeVar("T")
R = TypeVar("R", bound=RunReport | Matrix)
R_contra = TypeVar("R_contra", contravariant=True)


class Following(Protocol[R_contra]):
    """Shows a run as it goes, and then how it ended."""

    def __call__(self, event: RunEvent) -> None: ...
    def show_stopping(self) -> None: ...
    def show_end(self, report: R_contra) -> None: ...


@dataclass(frozen=True)
class Presentation:
    as_json: bool = False
    console: ConsoleReporter = field(default_factory=ConsoleReporter)
    uses_console: bool = True
    is_silent: bool = False
    warnings: Sequence[str] = ()
    """About the flags themselves."""

    collector: str | None = None
    """Where the run's trace is to go. Empty means where OpenTelemetry's variables say."""

    suppresses_exit_code: bool = False

    @property
    def shows_warnings(self) -> bool:
        return not (self.is_silent or self.as_json)

    @property
    def shows_run(self) -> bool:
        return self.uses_console and self.shows_warnings

    def exit_code(self, earned: ExitCode) -> ExitCode:
        return ExitCode.PASSED if self.suppresses_exit_code else earned


def run_to_the_end(
    terminal: Terminal,
    operation: Operation[In, R],
    arguments: In,
    presentation: Presentation,
    progress: Following[R],
) -> R:
    console, shows_run = presentation.console, presentation.shows_run
    if presentation.shows_warnings:
        console.show_warnings(presentation.warnings)

    with sparing_the_plan(progress if shows_run else ignore) as listener:
        work = terminal.dispatcher.run(operation, arguments, terminal.caller, listener)
        report = terminal.wait_for(stoppable(terminal, work, progress.show_stopping if shows_run else None))
    if presentation.collector is not None:
        unexported = _export_traces(terminal, report, presentation.collector)
        report = cast(R, report.replace(warnings=[*report.warnings, *unexported]))

    if presentation.as_json:
        data = report.model_dump(mode="json", exclude_none=True)
        warnings = [*presentation.warnings, *report.warnings]
        print_envelope(command_name(click.get_current_context()), report.exit_code, data, warnings=warnings)
    if presentation.shows_warnings:  # the summary gives the reason for the verdict, so none has to repeat it
        console.show_warnings(text for text in report.warnings if text != report.reason or not shows_run)
    if shows_run:
        progress.show_end(report)
    elif presentation.shows_warnings and report.exit_code != ExitCode.PASSED:
        console.show_warnings([f"The verdict is {report.verdict}. Add cli to the reporters to see why."])
    return report


def _export_traces(terminal: Terminal, report: RunReport | Matrix, collector: str) -> list[str]:
    """Gives warnings: a collector that is down says nothing about the API."""
    from sendoff.operations.areas.traces import ExportTraces, export_traces

    warnings = []
    for run_id in (run.run_id for run in (report.environments if isinstance(report, Matrix) else [report])):
        try:
            arguments = ExportTraces(endpoint=collector, of=run_id, environment="")
            warnings += terminal.run(export_traces, arguments).warnings
        except SendoffError as error:
            warnings.append(f"The trace was not exported. {error} {error.problem.hint}")
    return warnings


async def stoppable(terminal: Terminal, work: Awaitable[T], announce: Callable[[], None] | None) -> T:
    """Ctrl+C and SIGTERM stop the run, and not the operation around it, which still has reports to write."""
    loop, operation = asyncio.get_running_loop(), asyncio.ensure_future(work)

    def stop() -> None:
        if announce:
            announce()
        runs = list(terminal.dispatcher.session.runs.values())
        for run in runs:
            run.cancel()
        if not runs:
            operation.cancel()

    with ExitStack() as handlers:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) is not signal.SIG_IGN:  # as it is for a background job
                previous = signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
                handlers.callback(signal.signal, number, previous)
        await asyncio.wait([operation])

    if operation.cancelled():
        raise click.Abort
    return operation.result()
