"""Changes, commits and conflicts, for reading in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from sendoff.cli.cells import local_time
from sendoff.cli.display import Line, say, write
from sendoff.model.versions import Commit, Conflict, ItemChange, Standing
from sendoff.model.wording import counted
from sendoff.operations.areas.git_committing import CheckedCommit
from sendoff.operations.areas.git_reading import GitStatus
from sendoff.operations.areas.git_resolving import GitConflicts

_STYLES = {"added": "green", "removed": "red", "changed": "yellow", "renamed": "cyan", "moved": "cyan"}
_DIFF_STYLES = {"+": "green", "-": "red"}


def show_status(status: GitStatus) -> None:
    say(*_standing(status))
    if status.merging:
        waiting = f"The merge ({status.merging}) has {counted(status.conflicts, 'conflict')} to settle."
        say((waiting, "red"))
    show_changes(status.changes)
    if proposal := status.proposal:
        say()
        say(f"Proposed by {proposal.by}: ", (proposal.message, "bold"))
    if step := _next_step(status):
        _advise(step)


def _next_step(status: GitStatus) -> str | None:
    if status.merging:
        return "`sendoff git conflicts` shows what is left to do."
    if status.proposal:
        return "`sendoff git commit` makes that commit."
    if status.changes:
        return 'Next, `sendoff git commit -m "What changed"` records these changes.'
    if status.branch and not status.remote:
        return "To share it, make an empty repository on a git server, and run `sendoff git remote URL`."
    if status.branch and (status.ahead or status.behind or not status.upstream):
        return "Next, `sendoff git sync` gets the remote's commits, and shares yours."
    return None


def _standing(standing: Standing) -> Line:
    if standing.branch is None:
        return [f"On no branch, at {(standing.commit or '')[:7]}."]
    if standing.upstream:
        rest = f", {standing.ahead} ahead of {standing.upstream} and {standing.behind} behind"
    else:
        rest = ", which is not published" if standing.remote else ", with no remote"
    return ["On ", (standing.branch, "bold"), f"{rest}."]


def show_changes(changes: Sequence[ItemChange]) -> None:
    write((line for change in changes for line in _change(change)), is_result=True)
    if not changes:
        say("Nothing has changed.")


def _change(change: ItemChange) -> Iterator[Line]:
    place = f"  {change.folder}" if change.folder else ""
    yield [(f"{change.change:<9}", _STYLES[change.change]), change.summary, (place, "dim")]
    for field in change.fields:
        yield [(f"{'':<11}{field.phrase}", "dim")]
        yield from ([(f"{'':<13}{line}", _DIFF_STYLES.get(line[0], ""))] for line in field.as_diff())


def show_commits(commits: Iterable[Commit]) -> None:
    lines: list[Line] = []
    for commit in commits:
        lines.append(
            [
                (commit.short, "yellow"),
                f" {commit.subject}",
                (f"  {commit.author}, {local_time(commit.time)}", "dim"),
            ]
        )
        lines += ([f"{'':<8}{change}"] for change in commit.changes or ())
    write(lines or [["There are no commits."]], is_result=True)


def show_conflicts(waiting: GitConflicts) -> None:
    write((line for conflict in waiting.conflicts for line in _conflict(conflict)), is_result=True)
    if waiting.undecided:
        _advise("Ours is your version, and base is what both began with.")
        _advise("Settle them with `sendoff git resolve ID=ours ID=theirs`, or all with --ours or --theirs.")
    elif waiting.merging:
        say("Nothing is left to choose. `sendoff git resolve` finishes the merge.")
    else:
        say("No merge is waiting.")


def _conflict(conflict: Conflict) -> Iterator[Line]:
    chosen = f"  takes {conflict.choice}" if conflict.choice else ""
    yield [(conflict.id, "yellow"), (f" {conflict.name}: {conflict.field}", "bold"), (chosen, "green")]
    uncommitted = " Ours is uncommitted work." if conflict.is_uncommitted else ""
    yield [(f"  {conflict.file}. {conflict.reason}{uncommitted}", "dim")]
    for side, text in (("base", conflict.base), ("ours", conflict.ours), ("theirs", conflict.theirs)):
        first, *rest = ("(not there)" if text is None else text).splitlines() or [""]
        yield [(f"  {side:<8}", "dim"), first]
        yield from ([f"{'':<10}{line}"] for line in rest)
    yield []


def show_commit(checked: CheckedCommit) -> None:
    for finding in checked.findings:
        say((f"{finding.file}, {finding.place}: ", "red"), finding.message)
    say(checked.message)
    if checked.commit:
        write(([f"  {change}"] for change in checked.changes), is_result=True)
        _advise("Next, `sendoff git sync` shares it.")
    else:
        _advise("`sendoff security --fix` moves credentials to the keyring. --allow-secrets commits anyway.")


def _advise(text: str) -> None:
    say((text, "dim"))
