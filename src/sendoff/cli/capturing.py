"""The capture proxy in the foreground: by itself, or around a program."""

import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from sendoff.capture.proxy import Choices
from sendoff.capture.store import Query, TrafficStore
from sendoff.cli.captures import line_parts, show_variables
from sendoff.cli.display import remark, show_warnings, write
from sendoff.cli.envelope import print_envelope
from sendoff.cli.terminal import Terminal
from sendoff.model.caller import NetworkPolicy
from sendoff.model.capture import USUAL_PORT
from sendoff.model.errors import ExitCode, UsageError
from sendoff.model.wording import counted
from sendoff.operations import capturing

_PAUSE_SECONDS = 0.2
_ENDED_BY_A_SIGNAL = 128  # as a shell counts


class _Log:
    """Prints each exchange once it is stored."""

    def __init__(self, store: TrafficStore, *, is_result: bool, is_shown: bool) -> None:
        self.count = 0
        self._store, self._is_result, self._is_shown = store, is_result, is_shown
        self._reached = store.span()[1]

    def catch_up(self) -> None:
        if new := self._store.find(Query(after=self._reached)):
            self._reached, self.count = new[-1], self.count + len(new)
            if self._is_shown:
                write(map(line_parts, self._store.lines(new)), is_result=self._is_result)


def run_proxy(
    program: Sequence[str],
    *,
    workspace: str | None,
    as_json: bool,
    port: int | None,
    https: bool,
    ca_files: tuple[str, ...],
    network: NetworkPolicy,
) -> None:
    terminal = Terminal.on(workspace, network)
    usual = 0 if program else USUAL_PORT
    choices = Choices(usual if port is None else port, https, ca_files)
    code = terminal.wait_for(_capture(terminal, choices, program, as_json=as_json))
    click.get_current_context().exit(code)


async def _capture(terminal: Terminal, choices: Choices, program: Sequence[str], *, as_json: bool) -> int:
    session = terminal.dispatcher.session
    log = _Log(session.workspace.kept(TrafficStore), is_result=not program, is_shown=not as_json)
    proxy, serving = await capturing.start(session, terminal.caller, choices)
    running, code = proxy.running, 0
    if program:
        ending = asyncio.create_task(_run(program, running.variables, is_quiet=as_json))
    else:
        ending = asyncio.create_task(_until_interrupted())
        await asyncio.sleep(0)  # Ctrl+C is handled before anyone is told that it may be pressed
        if as_json:
            print_envelope("capture", ExitCode.PASSED, running.model_dump(mode="json", exclude_none=True))
        else:
            remark(f"Capturing at {running.url} until Ctrl+C. A program goes through it with:")
            show_variables(running, is_result=False)

    try:
        told = None
        while not (
            await asyncio.wait([ending, serving], timeout=_PAUSE_SECONDS, return_when="FIRST_COMPLETED")
        )[0]:
            log.catch_up()
            if proxy.running.problem != told:
                told = proxy.running.problem
                show_warnings([told] if told else [])
        if program:
            code = await ending  # it is left to finish, even if the proxy was stopped from elsewhere
    finally:
        ending.cancel()
        await capturing.stop(serving)

    log.catch_up()
    if not as_json:
        remark(f"Captured {counted(log.count, 'exchange')}. See `sendoff capture list`.")
    elif program:
        print_envelope("capture", ExitCode.PASSED, {"exchanges": log.count, "exitCode": code})
    return code


async def _until_interrupted() -> int:
    from sendoff.operations.listening import stop_signal

    await stop_signal().wait()
    return 0


async def _run(program: Sequence[str], variables: dict[str, str], *, is_quiet: bool) -> int:
    """With `is_quiet`, it prints to stderr, and leaves stdout to the envelope."""
    try:
        process = await asyncio.create_subprocess_exec(
            *program, env=os.environ | variables, stdout=sys.stderr if is_quiet else None
        )
    except OSError as error:
        message = f"{program[0]} could not be started: {error.strerror}."
        raise UsageError(
            "program_not_started", message, "Check its name, and that it is on the PATH."
        ) from None

    def pass_on(*_: object) -> None:
        with suppress(ProcessLookupError):
            process.terminate()

    signal.signal(signal.SIGINT, lambda *_: None)  # the terminal sends Ctrl+C to the program too
    signal.signal(signal.SIGTERM, pass_on)
    code = await process.wait()
    return code if code >= 0 else _ENDED_BY_A_SIGNAL - code
