"""Proposals, kept for a day in the user's own folder. So a cloned workspace cannot bring one along."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from pydantic import ValidationError

from sendoff.ai.proposals.edits import Edit
from sendoff.engine.session import Session
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.proposals import Proposal
from sendoff.model.refs import Ref
from sendoff.workspace import disk
from sendoff.workspace.history import timestamp
from sendoff.workspace.journal import Written

LIFETIME = timedelta(days=1)


class Kept(Model):
    proposal: Proposal
    edits: list[Edit]
    """One for each item."""

    tests: list[list[Ref]]
    """For each item, what has to run to see whether it helped."""

    digests: dict[str, str | None]
    """Of each file as it was when the items were verified. None stands for no file."""

    written: list[Written] = []
    """What applying it did."""

    touched_at: str
    """When it was made or last applied, from which its day is counted."""

    def tests_of(self, numbers: Iterable[int]) -> list[Ref]:
        return [ref for number in numbers for ref in self.tests[number - 1]]


class Proposals:
    def __init__(self, session: Session) -> None:
        self._folder = session.home.folder_for(session.workspace.root) / "proposals"

    def all(self) -> list[Kept]:
        """Newest first."""
        return sorted(self._read(), key=lambda kept: kept.proposal.created_at, reverse=True)

    def find(self, name: str) -> Kept:
        """The one with this id, or the newest for `last`."""
        for kept in self.all():
            if name in ("last", kept.proposal.id):
                return kept
        hint = "They are kept for a day. ai_proposals, or `sendoff ai proposals`, lists them."
        raise UsageError("not_found", f'There is no proposal "{name}".', hint)

    def find_applied(self, name: str) -> Kept:
        """Here `last` is the one that was applied last."""
        applied = [kept for kept in self.all() if kept.written] if name == "last" else []
        kept = max(applied, key=lambda it: it.touched_at, default=None) or self.find(name)
        if not kept.written:
            message = f"{kept.proposal.id} is not applied, so there is nothing to undo."
            raise UsageError("not_applied", message, "The list of proposals shows which ones are.")
        return kept

    def save(self, kept: Kept) -> None:
        """It may hold a copy of a file, so its folder is for the owner alone."""
        self.all()  # which clears away those whose day is over
        with disk.writing(self._folder):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        disk.write_atomically(self._folder / f"{kept.proposal.id}.json", kept.model_dump_json().encode())

    def _read(self) -> Iterator[Kept]:
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValidationError):
                yield from _unless_expired(path)


def _unless_expired(path: Path) -> Iterator[Kept]:
    kept = Kept.model_validate_json(path.read_bytes())
    if kept.touched_at < timestamp(ago=LIFETIME):
        path.unlink()
    else:
        yield kept
