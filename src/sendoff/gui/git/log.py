"""Commits, and what each of them changed."""

from typing import Self

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.git.details import Details, copy_as_markdown, title_of
from sendoff.gui.git.rows import Rows, commit_row
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import Switch, column, frame, side_by_side
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.tabs import Caption
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.errors import Problem
from sendoff.model.versions import Commit, ItemChange
from sendoff.model.wording import moment
from sendoff.operations.areas.git_reading import DiffVersions, ReadLog, git_diff, git_log


class Log(QWidget):
    def __init__(self, backend: Backend, query: ReadLog) -> None:
        super().__init__()
        self._backend, self._query = backend, query
        self._commits: list[Commit] = []
        self._next_cursor: str | None = None
        self._detailed: Commit | None = None

        self._list = Rows("Commits")
        self._diff = TextViewer("Changes of the commit")
        markdown = Button("Copy as Markdown", kind="quiet")
        self._details = Details(self._diff, markdown)
        self._content = side_by_side(
            frame(column(self._list, margins=(0, 8, 0, 0))), self._details, (400, 600)
        )
        self._nothing = Placeholder("git-commit", "No commits yet")
        self._switch = Switch(self._content, self._nothing)
        self.setLayout(column(self._switch))

        self._list.chosen.connect(self._show_chosen)
        self._list.verticalScrollBar().valueChanged.connect(self._keep_ahead)
        markdown.clicked.connect(self._copy)
        self.reload()

    def reload(self) -> None:
        async def read() -> None:
            page = await self._backend.run(git_log, self._query)
            if not page.items or page.items != self._commits[: len(page.items)]:
                self._nothing.say("git-commit", "No commits yet")
                self._show(page.items, page.next_cursor)

        tasks.start(self, read(), self._report)

    def _keep_ahead(self, position: int) -> None:
        async def read_older(cursor: str, newer: list[Commit]) -> None:
            page = await self._backend.run(git_log, self._query.model_copy(update={"cursor": cursor}))
            if newer is self._commits:
                self._show([*newer, *page.items], page.next_cursor)

        bar = self._list.verticalScrollBar()
        if self._next_cursor and position and position >= bar.maximum() - bar.pageStep():
            cursor, self._next_cursor = self._next_cursor, None
            tasks.start(self, read_older(cursor, self._commits), self._report)

    def _show(self, commits: list[Commit], next_cursor: str | None) -> None:
        self._commits, self._next_cursor = commits, next_cursor
        self._list.show_rows([commit_row(commit) for commit in commits])
        self._switch.show_only(self._content if commits else self._nothing)

    def _show_chosen(self) -> None:
        async def read(commit: Commit) -> None:
            found = await self._backend.run(git_diff, DiffVersions(to=commit.commit))
            if commit == self._detailed:
                self._diff.show_pieces(map(_described, found.changes), "diff")

        commit = self._commits[self._list.currentRow()] if self._list.currentItem() else None
        if commit and commit != self._detailed:
            self._detailed = commit
            self._details.say(commit.subject, f"{commit.short} · {commit.author} · {moment(commit.time)}")
            tasks.start(self, read(commit), self._report)

    def _copy(self) -> None:
        if self._detailed:
            dialogs.attempt(self, copy_as_markdown(self._backend, DiffVersions(to=self._detailed.commit)))

    def _report(self, problem: Problem) -> None:
        self._show([], None)
        self._nothing.report(problem)


def _described(change: ItemChange) -> str:
    lines = list(change.as_diff()) if change.change not in ("added", "removed") else []
    return "\n".join((f"@ {title_of(change)}: {change.change}", *lines)) + "\n"


class CommitsPage(Page):
    """The commits of one collection, folder or request."""

    def __init__(self, backend: Backend, destination: Destination, name: str, query: ReadLog) -> None:
        super().__init__()
        self._destination, self._name = destination, name
        log = Log(backend, query)
        self.setLayout(column(log))
        backend.refreshed.connect(log.reload)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        ref = destination.ref
        name = next((item.name for item, _ in backend.items() if item.ref == ref), backend.name)
        query = ReadLog()
        if ref:
            query = ReadLog(
                collection=ref.collection_id or "", folder=ref.folder_id or "", request=ref.request_id or ""
            )
        return cls(backend, destination, name, query)

    @property
    def destination(self) -> Destination:
        return self._destination

    @property
    def caption(self) -> Caption:
        return Caption(f"Commits of {self._name}", icon="git-commit")
