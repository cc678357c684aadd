"""Changed files as a person reads them. Nothing is masked, since no file holds a secret."""

from collections.abc import Sequence
from difflib import unified_diff
from pathlib import PurePosixPath

from sendoff.model.approval import FileChange
from sendoff.workspace.understudy import Difference


def file_changes(differences: Sequence[Difference]) -> list[FileChange]:
    sources = _sources_of_moves(differences)
    moved_away = {source.location for source in sources.values()}

    changes = []
    for location, before, after in differences:
        if source := sources.get(location):
            diff = _diff(source.before, after)
            changes.append(
                FileChange(kind="moved", location=location, former_location=source.location, diff=diff)
            )
        elif location not in moved_away:
            changes.append(
                FileChange(
                    kind="added" if before is None else "removed" if after is None else "changed",
                    location=location,
                    diff=_diff(before, after),
                )
            )
    return changes


def _sources_of_moves(differences: Sequence[Difference]) -> dict[str, Difference]:
    """For each new file, a removed one with the same first line, which is its id, or else the same name."""
    removed = [difference for difference in differences if difference.after is None]
    added = [difference for difference in differences if difference.before is None]

    sources: dict[str, Difference] = {}
    for likeness in (_first_line, _file_name):
        taken = {source.location for source in sources.values()}
        candidates = {likeness(source): source for source in removed if source.location not in taken}
        for target in added:
            if target.location not in sources and (source := candidates.pop(likeness(target), None)):
                sources[target.location] = source
    return sources


def _first_line(difference: Difference) -> object:
    return (difference.before or difference.after or b"").partition(b"\n")[0]


def _file_name(difference: Difference) -> object:
    return PurePosixPath(difference.location).name


def _diff(before: bytes | None, after: bytes | None) -> str:
    # Split as bytes: text would also be split at characters that end no line in a file.
    old, new = (
        [line.decode(errors="replace") for line in (content or b"").splitlines()]
        for content in (before, after)
    )
    hunks = list(unified_diff(old, new, lineterm=""))[2:]  # the first two lines name the files
    return "\n".join(hunks)
