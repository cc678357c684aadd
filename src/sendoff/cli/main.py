"""The `sendoff` command: its own flags, and the one place where a failure becomes a message."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import TextIOWrapper
from itertools import pairwise
from typing import Any, NoReturn

import click

from sendoff import __version__
from sendoff.cli import options
from sendoff.cli.command_table import CommandTable
from sendoff.cli.commands import completion, mcp_server, opening
from sendoff.cli.envelope import print_envelope
from sendoff.cli.garbage import collect_seldom
from sendoff.model.errors import ExitCode, SendoffError, UsageError, unexpected


@click.group(
    commands=CommandTable(),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("-w", "--workspace", metavar="DIR", help=options.WORKSPACE_HELP)
@click.option("--mcp-server", "serves", is_flag=True, help="Serve agents over stdio. It takes these flags:")
@mcp_server.flags
@click.version_option(__version__, message="Sendoff %(version)s")
@click.pass_context
def sendoff(context: click.Context, /, workspace: str | None, serves: bool, **flags: Any) -> None:
    """An API client for people, CI and agents. With no command, it opens the app."""
    _configure_logging()
    if serves and context.invoked_subcommand is None:
        context.invoke(mcp_server.mcp_server, workspace=workspace, **flags)
    elif serves or any(flags.values()):
        # Accepting a guard's flag and not applying it would be worse than refusing it.
        raise click.UsageError("These flags go with --mcp-server alone, or after a command that has them.")
    elif context.invoked_subcommand is None:
        from sendoff.operations.opening import find_workspace

        opening.show_in_app(find_workspace(workspace))


def main() -> NoReturn:
    _prepare_process()
    if completion.VARIABLE in os.environ:
        from sendoff.cli.completion import prepare

        prepare(sendoff)

    arguments = sys.argv[1:]
    try:
        sys.exit(sendoff.main(arguments, prog_name="sendoff", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(ExitCode.BAD_USAGE)
    except click.UsageError as error:
        hint = f"See `{error.ctx.command_path if error.ctx else 'sendoff'} --help`."
        _fail(UsageError("invalid_arguments", error.format_message(), hint), arguments)
    except click.Abort:
        _fail(SendoffError("cancelled", "Stopped before the end."), arguments)
    except SendoffError as error:
        _fail(error, arguments)
    except Exception as error:
        is_disk_full = isinstance(error, OSError) and error.errno == errno.ENOSPC
        _fail(_output_is_full() if is_disk_full else unexpected(error), arguments)


def _prepare_process() -> None:
    collect_seldom()
    atexit.register(gc.freeze)  # there is no point in a last search as the process ends

    # pydantic would read every installed package's metadata, and httpx would load its own command line.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows has no ✓


def _configure_logging() -> None:
    """Libraries' warnings are not masked, so they are shown only on request."""
    import logging

    is_debugging = bool(os.environ.get("SENDOFF_DEBUG"))
    logging.getLogger().addHandler(logging.StreamHandler() if is_debugging else logging.NullHandler())
    logging.getLogger("sendoff").setLevel(logging.DEBUG)


def _fail(error: SendoffError, arguments: Sequence[str]) -> NoReturn:
    command = _command_in(arguments)
    if "--json" in arguments or command == "call":
        with suppress(OSError):  # there may be no room for it
            print_envelope(command, error.exit_code, errors=[error.problem])
            sys.exit(error.exit_code)

    from sendoff.cli.display import show_problem

    show_problem(error.problem)
    _drop_unwritten_output()
    sys.exit(error.exit_code)


def _output_is_full() -> SendoffError:
    from sendoff.workspace.disk import disk_full

    return disk_full("the output")


def _drop_unwritten_output() -> None:
    """Python would try to write it once more as it exits, and report that in its own way."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _command_in(arguments: Sequence[str]) -> str:
    """The command that was meant, also where its arguments could not be parsed."""
    commands, words = sendoff.commands, []
    for previous, argument in pairwise(["", *arguments]):
        if argument in commands and previous not in ("-w", "--workspace"):
            words.append(argument)
            commands = getattr(commands[argument], "commands", {})
    return " ".join(words)
