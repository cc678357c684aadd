"""How a document's problems and changes are shown in a terminal."""

from collections.abc import Iterable, Sequence

from sendoff.cli.cells import local_time, show_verdict
from sendoff.cli.display import Line, say, write
from sendoff.model.wording import counted
from sendoff.operations.areas.api_changes import Change, ChangeWithHits, Diff, SpecChanges
from sendoff.operations.areas.api_lint import Lint

_STYLES = {"error": "red", "warning": "yellow", "info": "dim"}


def show_lint(lint: Lint) -> None:
    """As compilers write it, so that an editor or a terminal can go to the place."""
    lines: Iterable[Line] = (
        [
            f"{it.file}:{it.line}:{it.column}: ",
            (it.level, _STYLES[it.level]),
            f": {it.message} ",
            (f"[{it.rule}]", "dim"),
        ]
        for it in sorted(lint.problems, key=lambda it: (it.file, it.line, it.column))
    )
    write(lines, is_result=True)
    show_verdict(lint.verdict, f"{lint.summary} in {counted(len(lint.documents), 'document')}.")


def show_diff(diff: Diff) -> None:
    by_endpoint: dict[str, list[Change]] = {}
    for change in diff.findings:
        by_endpoint.setdefault(change.endpoint, []).append(change)
    for endpoint, changes in by_endpoint.items():
        _show_endpoint(endpoint, changes)

    accepted = f", and {len(diff.accepted):,} accepted" if diff.accepted else ""
    say(f"{diff.summary}{accepted}." if diff.findings or diff.accepted else "No changes.")
    show_verdict(diff.verdict, diff.reason or "")


def _show_endpoint(endpoint: str, changes: Sequence[Change]) -> None:
    say((endpoint or "The document", "bold"))
    for it in changes:
        say((f"  {it.severity:<9}", _STYLES[it.severity]), it.sentence, (f"  {it.fingerprint}", "dim"))
    for hit in changes[0].hits if isinstance(changes[0], ChangeWithHits) else ():
        say((f"  {'hits':<9}", "dim"), hit.name, (f"  {hit.ref.path}" if hit.ref.path else "", "dim"))
    say()


def show_changes(changes: SpecChanges) -> None:
    start = "your review" if changes.is_reviewed else "it was first seen"
    say((changes.api, "bold"), (f"  since {start}, {local_time(changes.since or '')}", "dim"))
    say()
    show_diff(changes)
