"""`sendoff git`: changes, commits and syncing."""

import click

from sendoff.cli import options
from sendoff.cli.commands import git_setup


@click.group(commands=git_setup.COMMANDS)
def git() -> None:
    """Keep the workspace in git: see changes by meaning, commit, sync and merge."""


@git.command()
@options.common
def status(workspace: str | None, as_json: bool) -> None:
    """Show the branch, what has changed, and any commit that an agent proposes."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.cli.versions import show_status
    from sendoff.operations.areas.git_reading import git_status

    finish(Terminal.on(workspace).run_given(git_status, {}), show_status, as_json=as_json)


@git.command()
@click.argument("start", metavar="[FROM]", default="")
@click.argument("to", metavar="[TO]", default="")
@click.option("--path", default="", help="Only this file or folder of the workspace.")
@click.option("--markdown", is_flag=True, help="Write it for a pull request, without variables' values.")
@options.common
def diff(start: str, to: str, path: str, markdown: bool, workspace: str | None, as_json: bool) -> None:
    """Show what has changed, by item and field.

    FROM is by default the last commit, and TO the files on disk.
    """
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.cli.versions import show_changes
    from sendoff.operations.areas.git_reading import GitDiff, git_diff

    def show(found: GitDiff) -> None:
        if found.markdown:
            say(found.markdown.rstrip())
        else:
            show_changes(found.changes)

    given = {"from": start, "to": to, "path": path, "markdown": markdown}
    finish(Terminal.on(workspace).run_given(git_diff, given), show, as_json=as_json)


@git.command()
@click.argument("collection", default="")
@click.argument("request", default="")
@click.option("--path", default="", help="Only this file or folder of the workspace.")
@click.option("-n", "--limit", type=click.IntRange(1, 500), default=20, metavar="N", help="By default 20.")
@options.common
def log(collection: str, request: str, path: str, limit: int, workspace: str | None, as_json: bool) -> None:
    """List the commits of the workspace, a COLLECTION or a REQUEST, with what each changed."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.cli.versions import show_commits
    from sendoff.operations.areas.git_reading import git_log

    given = {"collection": collection, "request": request, "path": path, "limit": limit, "changes": True}
    page = Terminal.on(workspace).run_given(git_log, given)
    finish(page, lambda _: show_commits(page.items), as_json=as_json)


@git.command()
@click.argument("paths", nargs=-1)
@click.option("-m", "--message", help="By default, the one that an agent proposed.")
@click.option("--allow-secrets", is_flag=True, help="Commit although the check for secrets has findings.")
@options.common
def commit(
    paths: tuple[str, ...], message: str | None, allow_secrets: bool, workspace: str | None, as_json: bool
) -> None:
    """Check for secrets, and commit the workspace's changes, or those at PATHS within it."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.cli.versions import show_commit
    from sendoff.operations.areas.git_committing import git_commit
    from sendoff.operations.areas.git_reading import git_status

    terminal, chosen = Terminal.on(workspace), list(paths)
    if message is None:
        proposal = terminal.run_given(git_status, {}).proposal
        if proposal is None:
            raise click.UsageError("Give a message with -m. No commit has been proposed.")
        message, chosen = proposal.message, chosen or proposal.paths

    given = {"message": message, "paths": chosen, "allow_secrets": allow_secrets}
    finish(terminal.run_given(git_commit, given), show_commit, as_json=as_json)


@git.command()
@options.common
def dismiss(workspace: str | None, as_json: bool) -> None:
    """Forget the commit that an agent proposed. The changes stay."""
    from sendoff.operations.areas.git_committing import git_dismiss_proposal

    git_setup.run_and_say(git_dismiss_proposal, {}, workspace, as_json)


@git.command()
@click.argument("paths", nargs=-1, required=True)
@options.yes
@options.common
def discard(paths: tuple[str, ...], confirm: bool, workspace: str | None, as_json: bool) -> None:
    """Put what is at PATHS back as it was at the last commit. A dot is the whole workspace."""
    from sendoff.operations.areas.git_committing import git_discard

    git_setup.run_and_say(git_discard, {"paths": list(paths), "confirm": confirm}, workspace, as_json)


@git.command()
@options.common
def sync(workspace: str | None, as_json: bool) -> None:
    """Pull and push in one step. Uncommitted work stays, and a conflict changes nothing."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.cli.versions import show_conflicts
    from sendoff.operations.areas.git_resolving import git_conflicts
    from sendoff.operations.areas.git_syncing import Synced, git_sync

    def show(synced: Synced) -> None:
        say(synced.message)
        if synced.state == "conflicts":
            say()
            show_conflicts(terminal.run_given(git_conflicts, {}))

    terminal = Terminal.on(workspace)
    finish(terminal.run_given(git_sync, {"confirm": True}), show, as_json=as_json)


@git.command()
@options.common
def conflicts(workspace: str | None, as_json: bool) -> None:
    """Show the conflicts of an unfinished merge, each with its base, ours and theirs."""
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.cli.versions import show_conflicts
    from sendoff.operations.areas.git_resolving import git_conflicts

    finish(Terminal.on(workspace).run_given(git_conflicts, {}), show_conflicts, as_json=as_json)


@git.command()
@click.argument("choices", metavar="[ID=SIDE]...", type=options.Pair("="), nargs=-1)
@click.option("--ours", is_flag=True, help="Take our side in every conflict that has no choice yet.")
@click.option("--theirs", is_flag=True, help="Take theirs.")
@click.option("--file", default="", help="Apply --ours or --theirs only to this file.")
@click.option("--abort", is_flag=True, help="Give the merge up.")
@options.common
def resolve(
    choices: tuple[tuple[str, str], ...],
    ours: bool,
    theirs: bool,
    file: str,
    abort: bool,
    workspace: str | None,
    as_json: bool,
) -> None:
    """Settle conflicts, as in `3f2a9c1d=ours`. Once each has a choice, the merge is finished."""
    from sendoff.operations.areas.git_resolving import git_resolve

    if ours + theirs + abort > 1:
        raise click.UsageError("Give only one of --ours, --theirs and --abort.")
    side = "ours" if ours else "theirs" if theirs else None
    given = {"choices": dict(choices), "side": side, "file": file, "abort": abort, "confirm": True}
    git_setup.run_and_say(git_resolve, given, workspace, as_json)
