"""Putting a proposal's items into the files, and taking them out again. Neither loses another's edit."""

from collections.abc import Sequence

from sendoff.ai.proposals.diffs import change_of
from sendoff.ai.proposals.shelf import Kept
from sendoff.engine.session import Session
from sendoff.model.approval import FileChange
from sendoff.model.errors import NotFoundError, RefusedError, UsageError
from sendoff.model.proposals import Item, Proposal
from sendoff.workspace.journal import Written, digest_of
from sendoff.workspace.transaction import transaction
from sendoff.workspace.workspace import Workspace


def chosen_items(proposal: Proposal, numbers: Sequence[int]) -> list[Item]:
    """With no `numbers`, the ticked ones."""
    if proposal.applied:
        raise UsageError("already_applied", f"{proposal.id} has been applied.", "Undo it to choose anew.")
    by_number = {item.number: item for item in proposal.items}
    for number in numbers:
        if number not in by_number:
            raise NotFoundError("item", str(number), map(str, by_number))
        if failed := [badge for badge in by_number[number].badges if badge.standing == "failed"]:
            message = f"Item {number} failed verification, so it cannot be applied. {failed[0].detail}"
            raise RefusedError("not_verified", message, "Ask again with a hint, or make the change yourself.")
    if not (numbers or proposal.ticked):
        hint = "An item that is flagged has to be named. One that failed cannot be applied."
        raise UsageError("nothing_ticked", f"No item of {proposal.id} is ticked.", hint)
    return [by_number[number] for number in sorted(set(numbers or proposal.ticked))]


def preview(session: Session, kept: Kept, items: Sequence[Item]) -> list[FileChange]:
    contents = _contents_with(session.workspace, kept, items)
    return [change_of(session, location, *pair) for location, pair in contents.items()]


def apply(workspace: Workspace, kept: Kept, items: Sequence[Item]) -> list[Written]:
    with transaction(workspace.store, "the proposal's files") as change:
        contents = _contents_with(workspace, kept, items)
        for location, (_, after) in contents.items():
            change.write_bytes(workspace.store.path(location), after)
    return [
        Written(location=location, original=before, digest=digest_of(after))
        for location, (before, after) in contents.items()
    ]


def undo(workspace: Workspace, kept: Kept) -> None:
    """A file that someone has put back already is left alone."""
    with transaction(workspace.store, "the proposal's files") as change:
        for location, original, digest in ((it.location, it.original, it.digest) for it in kept.written):
            path, content = workspace.store.path(location), content_of(workspace, location)
            if content == original:
                continue
            if content is None or digest_of(content) != digest:
                message = (
                    f"{location} has been edited since, and undoing would lose that. Nothing was changed."
                )
                raise UsageError("edit_conflict", message, "Take the change out by hand, or with git.")
            if original is None:
                change.move(path, change.scratch_directory() / path.name)
            else:
                change.write_bytes(path, original)


def content_of(workspace: Workspace, location: str) -> bytes | None:
    return workspace.store.files.content_of(workspace.store.path(location))


def _contents_with(
    workspace: Workspace, kept: Kept, items: Sequence[Item]
) -> dict[str, tuple[bytes | None, bytes]]:
    """By file, what it holds and what it would."""
    contents: dict[str, tuple[bytes | None, bytes]] = {}
    for edit in (kept.edits[item.number - 1] for item in items):
        original = content_of(workspace, edit.location)
        if (None if original is None else digest_of(original)) != kept.digests[edit.location]:
            message = f"{edit.location} has changed since the proposal was verified. Nothing was changed."
            raise UsageError("edit_conflict", message, "Ask for a new proposal.")
        if edit.location in contents and original is None:
            raise UsageError("invalid_arguments", f"Two items write {edit.location}.", "Choose one of them.")
        current = contents[edit.location][1] if edit.location in contents else original
        contents[edit.location] = original, edit.made_to(current, workspace)
    return contents
