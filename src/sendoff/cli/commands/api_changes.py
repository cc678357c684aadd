"""`sendoff api lint`, `diff`, `changes` and `review`."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from sendoff.cli import options
from sendoff.cli.commands.apis import spec

if TYPE_CHECKING:
    from sendoff.cli.terminal import Terminal


def _fail_on(default: str) -> Callable[[options.F], options.F]:
    levels = click.Choice(["error", "warning", "info"], case_sensitive=False)
    return click.option(
        "--fail-on", type=levels, default=default, help=f"Exit with 1 from this up: {default}."
    )


@click.command()
@click.argument("documents", nargs=-1, metavar="[DOCUMENT]...")
@_fail_on("error")
@click.option("--ignore", metavar="RULE", multiple=True, help="Leave this rule out.")
@options.network
@options.common
def lint(documents: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Find the mistakes in documents, by default in all of the workspace's.

    A DOCUMENT is a file, a URL, a provider, a file in git such as main:specs/api.yaml, or - for stdin.
    """
    from sendoff.cli.api_changes import show_lint
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.api_lint import lint_files

    terminal = _terminal_for(documents, given)
    given |= {"documents": list(map(_or_stdin, documents)), "folder": str(Path.cwd())}
    finish(terminal.run_given(lint_files, given), show_lint, as_json=as_json)


@click.command()
@click.argument("base")
@click.argument("revision")
@_fail_on("warning")
@click.option("--ignore", metavar="FINGERPRINT", multiple=True, help="Accept this change.")
@click.option(
    "--ignore-file",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="Accept those whose fingerprints begin its lines.",
)
@options.network
@options.common
def diff(base: str, revision: str, ignore_file: TextIO | None, as_json: bool, **given: Any) -> None:
    """Show what changed between two documents, and what can break a client.

    Each is a file, a URL, a provider, a file in git such as main:specs/api.yaml, or - for stdin.
    """
    from sendoff.cli.api_changes import show_diff
    from sendoff.cli.terminal import finish
    from sendoff.operations.areas.api_changes import diff_files

    terminal = _terminal_for((base, revision), given)
    given["ignore"] += tuple(
        word for line in ignore_file or () for word in line.partition("#")[0].split()[:1]
    )
    given |= {"base": _or_stdin(base), "revision": _or_stdin(revision), "folder": str(Path.cwd())}
    found = terminal.run_given(diff_files, given)
    finish(found, show_diff, as_json=as_json, warnings=found.notes)


@click.command()
@spec
@_fail_on("warning")
@options.common
def changes(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show its changes since your last review, and the requests and flows that they hit."""
    from sendoff.cli.api_changes import show_changes
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.api_changes import get_spec_changes

    found = Terminal.on(workspace).run_given(get_spec_changes, given)
    finish(found, show_changes, as_json=as_json, warnings=found.notes)


@click.command()
@spec
@options.common
def review(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Mark its changes as reviewed."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.api_changes import mark_reviewed

    done = Terminal.on(workspace).run_given(mark_reviewed, given)
    finish(done, lambda _: say(f"Changes to {done.spec} count from now on."), as_json=as_json)


COMMANDS = (lint, diff, changes, review)


def _or_stdin(document: str) -> str:
    """The line break marks it as a text, and not a name."""
    return sys.stdin.buffer.read().decode(errors="surrogateescape") + "\n" if document == "-" else document


def _terminal_for(documents: tuple[str, ...], given: dict[str, Any]) -> "Terminal":
    """Files, URLs and commits need no workspace. It takes its options out of `given`."""
    from sendoff.cli.terminal import Terminal, is_file
    from sendoff.operations import opening

    workspace, network = given.pop("workspace"), given.pop("network")
    names = [it for it in documents if "{{" in it or not (it == "-" or ":" in it or is_file(Path(it)))]
    if workspace or not documents or opening.is_inside_workspace():
        return Terminal.on(workspace, network)
    if names and opening.find_workspace(None) is None:
        raise click.UsageError(f'There is no file "{names[0]}", and no workspace to look for it in.')
    return Terminal.on(None, network) if names else Terminal.on_none(network)
