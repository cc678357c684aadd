"""Serve a sandbox in the foreground, and show what it says of itself."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import click

from sendoff.cli.cells import styled_verdict
from sendoff.cli.display import Styled, remark, say, show_table
from sendoff.cli.envelope import command_name, print_envelope
from sendoff.cli.terminal import Terminal, finish
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import ExitCode, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.sandbox import Checked, Deliveries, Delivery, Requests, Status, Stored, Verification
from sendoff.model.wording import counted, duration_text
from sendoff.operations import opening
from sendoff.operations.areas.sandbox_hosting import Running
from sendoff.operations.areas.scenarios import ScenarioRuns, Scenarios
from sendoff.operations.definition import In, Operation, Out

_MARKS: dict[str, Styled] = {"passed": ("✓", "green"), "failed": ("✗", "red"), "error": ("✗", "red")}


def terminal_for(workspace: str | None) -> Terminal:
    """A sandbox belongs to its user, so it can be reached from outside any workspace."""
    return Terminal.on_any(workspace)


def report(
    operation: Operation[In, Out],
    given: Mapping[str, Json],
    show: Callable[[Out], None],
    workspace: str | None,
    as_json: bool,
) -> NoReturn:
    finish(terminal_for(workspace).run_given(operation, given), show, as_json=as_json)


def terminal_for_serving(
    workspace: str | None, *, needs_one: bool, network: NetworkPolicy | None = None
) -> Terminal:
    has_one = needs_one or workspace or opening.is_inside_workspace()
    dispatcher = opening.open_workspace(workspace) if has_one else opening.open_temporary_workspace()
    return Terminal(dispatcher, network, _quickest_loop())


def terminal_for_file(path: Path) -> tuple[Terminal, str]:
    """Another tool's collection, in a workspace that is thrown away. It also gives the collection's name."""
    from sendoff.operations.areas.importing import import_file

    terminal = Terminal(opening.open_temporary_workspace(), loop_factory=_quickest_loop())
    if not (names := terminal.run_given(import_file, {"source": str(path.absolute())}).collections):
        raise UsageError("nothing_to_serve", f"{path} holds no collection.")
    return terminal, names[0]


def _quickest_loop() -> Callable[[], asyncio.AbstractEventLoop] | None:
    with suppress(ImportError):  # Windows has none
        import uvloop

        return uvloop.new_event_loop
    return None


def serve_until_stopped(
    terminal: Terminal, start: Operation[In, Status], given: Mapping[str, Json], *, as_json: bool
) -> None:
    from sendoff.operations.listening import stop_signal

    status = terminal.run_given(start, given)

    async def wait() -> None:
        stopping = asyncio.create_task(stop_signal().wait())
        if as_json:
            data = status.model_dump(mode="json", exclude_none=True)
            print_envelope(command_name(click.get_current_context()), ExitCode.PASSED, data)
        else:
            say(status.url)
            remark(
                f'The {status.kind} "{status.name}" serves {counted(status.routes, "route")} until Ctrl+C.'
            )
        await asyncio.wait(
            [stopping, *terminal.dispatcher.session.services], return_when=asyncio.FIRST_COMPLETED
        )
        stopping.cancel()

    terminal.wait_for(wait())


def show_running(running: Running) -> None:
    for status in running.sandboxes:
        show_status(status)
    if not running.sandboxes:
        say("No sandbox is running. Start one with `sendoff sandbox up SPEC`.")


def show_status(status: Status) -> None:
    figures = f"{status.kind}, {counted(status.requests, 'request')}, {counted(status.records, 'record')}"
    say((status.name, "bold"), f"  {status.url}  ", (figures, "dim"))
    if mode := status.mode:
        say("  Mode ", (mode.name, "bold"), f"  {mode.description}")
        for expectation in mode.expects:
            say(("    Expects: ", "dim"), expectation)
    for armed in status.faults:
        state = f"struck {counted(armed.strikes, 'time')}{', and is spent' if armed.is_spent else ''}"
        say(f"  Fault {armed.fault.kind} on {armed.fault.target}  ", (state, "dim"))


def show_stopped(status: Status) -> None:
    say(f'Stopped "{status.name}" after {counted(status.requests, "request")}.')


def show_requests(found: Requests) -> None:
    rows = [
        (str(it.number), duration_text(it.at_ms), it.method, it.path, it.ending, it.fault or it.note or "")
        for it in found.requests
    ]
    if rows:
        show_table(("#", "At", "Method", "Path", "Ending", "Note"), rows)
    else:
        say("No such request has come.")
    if found.deliveries:
        _show_deliveries(found.deliveries)


def show_emitted(emitted: Deliveries) -> None:
    _show_deliveries(emitted.deliveries)


def _show_deliveries(deliveries: Iterable[Delivery]) -> None:
    rows = (
        (it.id, it.event, it.outcome, str(it.status or ""), it.error or it.fault or "") for it in deliveries
    )
    show_table(("Webhook", "Event", "Outcome", "Status", "Note"), rows)


def show_state(stored: Stored) -> None:
    show_table(("Path", "Id", "Record"), ((it.path, it.id, it.content) for it in stored.records))
    if stored.total > len(stored.records):
        remark(f"These are the latest of {stored.total:,}.")


def show_scenarios(found: Scenarios) -> None:
    rows = (
        (it.name, ("yes", "green") if it.binds else ("no", "yellow"), it.reason or ", ".join(it.bound_to))
        for it in found.scenarios
    )
    show_table(("Scenario", "Binds", "To what, or why not"), rows)


def show_runs(checked: ScenarioRuns) -> None:
    for run in checked.runs:
        say(styled_verdict(run.verdict), f" {run.scenario}")
        _show_checks([*run.steps, *run.checks])
        if run.reason and not run.steps:
            say(f"  {run.reason}")
    say(
        styled_verdict(checked.verdict),
        f" {checked.reason or counted(len(checked.runs), 'scenario') + ' passed.'}",
    )


def show_verification(verification: Verification) -> None:
    _show_checks(verification.checks)
    if near := verification.closest:
        say(
            f"Closest to {near.wanted}: #{near.number} {near.method} {near.path}. "
            f"It differs in {', '.join(near.differs)}."
        )
    say(
        styled_verdict(verification.verdict),
        f" {verification.reason or f'The client copes with {verification.mode}.'}",
    )


def _show_checks(checks: Iterable[Checked]) -> None:
    for check in checks:
        say("  ", _MARKS.get(check.status, ("?", "yellow")), f" {check.name}  ", (check.message, "dim"))
