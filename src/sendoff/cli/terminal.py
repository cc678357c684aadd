"""How a command runs an operation as the person at the terminal, and reports its result."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Coroutine, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any, NoReturn, Self, TypeVar

import click
from pydantic import SecretStr

from sendoff.cli.display import harmless, remark, show_warnings
from sendoff.cli.envelope import command_name, print_envelope
from sendoff.model.base import Model
from sendoff.model.caller import Caller, NetworkPolicy, Question
from sendoff.model.errors import ConsentRequiredError, ExitCode, UsageError
from sendoff.model.exact_json import Json
from sendoff.operations import opening
from sendoff.operations.arguments import Paged, parse_arguments
from sendoff.operations.definition import In, Listener, Operation, Out
from sendoff.operations.dispatcher import Dispatcher, ignore
from sendoff.workspace.disk import with_home
from sendoff.workspace.files import decoded

T = TypeVar("T")
M = TypeVar("M", bound=Model)
PagedIn = TypeVar("PagedIn", bound=Paged)

_TIME_TO_BE_CANCELLED = 0.5
_SIGNAL_CHECK_SECONDS = 0.1
_LONGEST_ANSWER = 1024


class Terminal:
    """A workspace that is open until the command ends."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        network: NetworkPolicy | None = None,
        loop_factory: Callable[[], asyncio.AbstractEventLoop] | None = None,
    ) -> None:
        is_attended = sys.stdin.isatty() and sys.stderr.isatty()
        self.dispatcher = dispatcher
        self.caller = Caller(
            "person", "cli", _ask if is_attended else None, network=network or NetworkPolicy()
        )

        context = click.get_current_context()
        self._runner = context.with_resource(asyncio.Runner(loop_factory=loop_factory))
        context.call_on_close(lambda: show_warnings(dispatcher.take_notices()))
        context.call_on_close(lambda: self._runner.run(dispatcher.close()))

    @classmethod
    def on(cls, workspace: str | None, network: NetworkPolicy | None = None) -> Self:
        dispatcher = opening.open_workspace(workspace)
        is_for_reading = click.get_current_context().params.get("as_json") is False
        if workspace is None and is_for_reading and not opening.is_inside_workspace():
            remark((f"Using the last workspace opened, {dispatcher.session.workspace.root}", "dim"))
        return cls(dispatcher, network)

    @classmethod
    def on_none(cls, network: NetworkPolicy | None = None) -> Self:
        """For a command that needs no workspace, and so should not depend on one."""
        return cls(opening.open_temporary_workspace(), network)

    @classmethod
    def on_any(
        cls, workspace: str | None, network: NetworkPolicy | None = None, *, needs_one: bool = False
    ) -> Self:
        """The workspace that is named, or around. It falls back on the last one only if it `needs_one`."""
        if workspace or needs_one or opening.is_inside_workspace():
            return cls.on(workspace, network)
        return cls.on_none(network)

    @classmethod
    def on_mcp_servers(cls, workspace: str | None, network: NetworkPolicy | None = None) -> Self:
        """Outside a workspace, the servers are those of the current folder and not of the last one opened."""
        if workspace or opening.is_inside_workspace():
            return cls.on(workspace, network)
        return cls(opening.open_for_mcp_servers(), network)

    def run(self, operation: Operation[In, Out], arguments: In, listener: Listener = ignore) -> Out:
        try:
            return self.wait_for(self.dispatcher.run(operation, arguments, self.caller, listener))
        except ConsentRequiredError as error:
            message = f"This would {error.would_do}, and there is no terminal to ask at."
            raise UsageError(error.problem.code, message, "Pass --yes.") from None

    def run_given(self, operation: Operation[In, Out], given: Mapping[str, Json]) -> Out:
        """With arguments as they were typed, so that a bad one is the user's mistake and not a fault."""
        return self.run(operation, parse_arguments(operation.input, given))

    def run_unpaged(self, operation: Operation[PagedIn, Out], given: Mapping[str, Json]) -> Out:
        return self.run(operation, parse_arguments(operation.input, given).unpaged())

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        """Ctrl+C cancels the work, lets it record how far it got, and then raises KeyboardInterrupt."""
        results: list[T] = []

        async def keep_result() -> None:  # Python 3.11's runner builds the repr of what its task returns
            results.append(await work)

        self._runner.run(keep_result())
        return results[0]


async def _ask(question: Question) -> bool:
    if question.kind == "production":
        return False  # in the terminal, only the flag says yes to that

    # The prompt blocks the event loop, whose own handler would put Ctrl+C off until after a later "y".
    cancel = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            click.echo(f"{harmless(question.text)} [y/N]: ", nl=False, err=True)
            return _typed_line().strip().lower() in (b"y", b"yes")
    finally:
        signal.signal(signal.SIGINT, cancel)
    signal.raise_signal(signal.SIGINT)
    await asyncio.sleep(_TIME_TO_BE_CANCELLED)
    return False


def _typed_line() -> bytes:
    """Read on a thread: Ctrl+C just before a blocking read would go unnoticed until the read ended."""
    typed = Future[bytes]()
    descriptor = sys.stdin.fileno()  # `sys.stdin` has a lock, which a reading thread would hold at exit
    Thread(target=lambda: typed.set_result(os.read(descriptor, _LONGEST_ANSWER)), daemon=True).start()
    while not typed.done():
        wait([typed], timeout=_SIGNAL_CHECK_SECONDS)
    return typed.result()


def piped_text() -> str:
    """As UTF-8 whatever the locale, and without the mark that PowerShell puts first."""
    return decoded(sys.stdin.buffer.read(), "stdin")


def read_secret(name: str) -> SecretStr:
    """From a prompt or a pipe, and never an argument, which shell history and the process list would keep."""
    if sys.stdin.isatty():
        return SecretStr(click.prompt(f"Value of {name}", hide_input=True, err=True))
    return SecretStr(piped_text().removesuffix("\n").removesuffix("\r"))


def locate_file(given: str, workspace: str | None) -> Path:
    """A relative path is tried in the current folder, then in the workspace."""
    path = with_home(given)
    if is_file(path):
        return path
    root = opening.find_workspace(workspace)
    return root / path if root and is_file(root / path) else path


def is_file(path: Path) -> bool:
    """Also true of a pipe, such as `<(…)` or /dev/stdin, and false of a name that could be no path."""
    try:
        return path.exists() and not path.is_dir()
    except OSError:
        return False


def show_preview(
    preview: M, show: Callable[[M], None], *, is_all: bool, as_json: bool, warnings: Sequence[str] = ()
) -> None:
    """What comes before a change. If it `is_all` that was asked for, the command ends with it."""
    if is_all:
        finish(preview, show, as_json=as_json, warnings=warnings)
    if not as_json:
        show(preview)
        show_warnings(warnings)


def finish(
    result: M, show: Callable[[M], None], *, as_json: bool, warnings: Sequence[str] = (), judged: bool = True
) -> NoReturn:
    """Print a command's result, for reading or as the envelope, and exit. Its verdict counts if `judged`."""
    context = click.get_current_context()
    exit_code = getattr(result, "exit_code", ExitCode.PASSED) if judged else ExitCode.PASSED
    if as_json:
        data = result.model_dump(mode="json", exclude_none=True)
        print_envelope(command_name(context), exit_code, data, warnings=warnings)
    else:
        show_warnings(warnings)
        show(result)
    context.exit(exit_code)
