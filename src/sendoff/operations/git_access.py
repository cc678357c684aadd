"""What the git operations share: the repository off the event loop, and what their caller may see of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from posixpath import normpath
from typing import Self, TypeVar

from sendoff.insight.commit_check import CommitCheck
from sendoff.insight.discretion import Masker
from sendoff.model.approval import FileChange
from sendoff.model.documents import Environment
from sendoff.model.versions import Commit, SecretFinding
from sendoff.operations.definition import Context
from sendoff.versioning.changes import Comparison
from sendoff.versioning.process import Git
from sendoff.versioning.repository import Repository
from sendoff.versioning.snapshots import Blob, Snapshot, differing
from sendoff.versioning.telling import Teller
from sendoff.workspace.diffs import file_changes
from sendoff.workspace.understudy import Difference

T = TypeVar("T")


def git_for(context: Context) -> Git:
    return Git(context.workspace.root, context.session.limits.git_seconds)


@dataclass(frozen=True)
class Access:
    context: Context
    repository: Repository

    @classmethod
    async def of(cls, context: Context) -> Self:
        git = git_for(context)
        return cls(context, await git.in_background(lambda: Repository(git, context.session.limits)))

    async def run(self, work: Callable[[Repository], T]) -> T:
        return await self.repository.git.in_background(lambda: work(self.repository))

    @property
    def masker(self) -> Masker:
        return Masker(self.context.session.redactor, is_for_person=not self.context.caller.is_agent)

    @property
    def teller(self) -> Teller:
        return Teller(self.repository.reader, self.masker)

    @property
    def public_teller(self) -> Teller:
        """For what is to be posted where anyone may read it."""
        return Teller(self.repository.reader, Masker(self.context.session.redactor, is_for_person=False))

    def locations(self, paths: Sequence[str]) -> list[str]:
        """As git has them: relative to the workspace, and with forward slashes."""
        root = self.context.workspace.root
        given = (Path(path) for path in paths)
        return [
            normpath((it.relative_to(root) if it.is_relative_to(root) else it).as_posix()) for it in given
        ]

    def shown(self, commit: Commit) -> Commit:
        return commit.replace(
            subject=self.masker.message(commit.subject), author=self.masker.text(commit.author)
        )

    def secrets_in(self, comparison: Comparison, paths: Sequence[str], message: str) -> list[SecretFinding]:
        check, say = CommitCheck(self.repository.reader, self.context.session.redactor), self.teller.say
        findings = check.findings(comparison, paths, message)
        return [it.replace(file=say(it.file), place=say(it.place)) for it in findings]

    def for_a_card(self, before: Snapshot, after: Snapshot) -> list[FileChange]:
        self.repository.load(before, after)
        paths = differing(before, after)
        return file_changes(
            [Difference(it, _content(before.get(it)), _content(after.get(it))) for it in paths]
        )

    def touches_production(self, before: Snapshot, after: Snapshot) -> bool:
        read = self.repository.reader.document
        documents = (
            read(path, side.get(path)) for path in differing(before, after) for side in (before, after)
        )
        return any(isinstance(document, Environment) and document.production for document in documents)


def _content(blob: Blob | None) -> bytes | None:
    if blob is None:
        return None
    return blob.read() if blob.text() is not None else f"(no text: {blob.id[-7:]})".encode()
