"""What git holds of a workspace, told by meaning: changes, commits, branches and conflicts."""

from collections.abc import Iterator
from difflib import unified_diff
from typing import Literal

from sendoff.model.base import Model
from sendoff.model.refs import Ref

FileKind = Literal[
    "workspace", "collection", "folder", "request", "examples", "environment", "preset", "test", "monitor",
    "evaluation", "file",
]  # fmt: skip
Side = Literal["ours", "theirs"]


class FieldChange(Model):
    field: str
    change: Literal["added", "removed", "changed", "reordered", "turned on", "turned off"]
    before: str | None = None
    after: str | None = None

    @property
    def phrase(self) -> str:
        return f"{self.field} {self.change}"

    def as_diff(self) -> list[str]:
        """The lines that differ, with a few around them."""
        lines = list(unified_diff((self.before or "").splitlines(), (self.after or "").splitlines(), n=2))
        if not lines and self.after:
            return [f" {self.after}"]  # both are masked
        return ["…" if line.startswith("@@") else line for line in lines[3:]]


class Subject(Model):
    """An item or a file, as one version has it."""

    kind: FileKind
    name: str
    folder: str = ""
    """The names of the collection and the folders that it is in."""

    method: str | None = None
    file: str
    ref: Ref | None = None


class ItemChange(Subject):
    change: Literal["added", "removed", "changed", "renamed", "moved"]
    phrases: list[str]
    summary: str
    former_file: str | None = None
    fields: list[FieldChange] = []

    def as_diff(self) -> Iterator[str]:
        if self.former_file:
            yield from ("file moved", f"-{self.former_file}", f"+{self.file}", "")
        for field in self.fields:
            yield from (field.phrase, *field.as_diff(), "")


class Commit(Model):
    commit: str
    subject: str
    author: str
    time: str
    changes: list[str] | None = None

    @property
    def short(self) -> str:
        return self.commit[:7]


class Branch(Model):
    name: str
    is_current: bool = False
    is_local: bool = True
    upstream: str | None = None


class Standing(Model):
    """Where a workspace's repository stands, as of the last fetch."""

    branch: str | None
    """None on a detached HEAD."""

    commit: str | None
    remote: str | None = None
    remote_url: str | None = None
    upstream: str | None = None
    ahead: int = 0
    behind: int = 0


class CommitProposal(Model):
    message: str
    by: str
    paths: list[str] = []
    """With none, it is of every change."""


class SecretFinding(Model):
    file: str
    place: str
    """A field or a line."""

    message: str


class Conflict(Subject):
    """A version's text is None where that version does not have the field or the item."""

    id: str
    field: str
    reason: str
    base: str | None
    ours: str | None
    theirs: str | None
    is_uncommitted: bool = False
    """Whether `ours` is work that has not been committed."""

    choice: Side | None = None
