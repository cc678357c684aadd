"""A page that edits one file, which others may be changing too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.editing.draft import D, Draft
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import column, frame
from sendoff.gui.widgets.notices import Banner, ConflictNotice
from sendoff.model import exact_json
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.refs import Ref
from sendoff.model.revisions import has_same_content, is_same

NOTICE_MARGINS = (0, 8, 0, 0)


class EditingPage(Page, Generic[D]):
    """A subclass gives `read` and `write`, and lays out `save_button`, `notices` and fields for the draft."""

    def __init__(self, backend: Backend, draft: Draft[D], noun: str) -> None:
        super().__init__()
        self.backend = backend
        self.draft = draft
        self.banner = Banner(NOTICE_MARGINS)
        """Says what is wrong with the file, or why it was not saved."""

        self._conflict = ConflictNotice(NOTICE_MARGINS)
        self.notices = frame(column(self.banner, self._conflict))
        self.save_button = Button("Save", kind="quiet", tooltip=Command.SAVE.tooltip)

        self._noun = noun
        self._theirs: D | None = None
        self._is_saving = False
        self._file_problem: Problem | None = None

        draft.setParent(self)
        draft.edited.connect(self.changed)
        self.save_button.clicked.connect(lambda: tasks.start(self, self.save(), self.banner.report))
        self._conflict.mine_kept.connect(self._keep_mine)
        self._conflict.theirs_taken.connect(self._take_theirs)
        backend.refreshed.connect(self._follow_file)
        backend.moved.connect(self._follow_move)

    async def read(self, ref: Ref) -> D:
        raise NotImplementedError

    async def write(self, ref: Ref, base: D, edited: D) -> D:
        """Give what the file then holds. A clash is an `edit_conflict`, as from `combine_or_refuse`."""
        raise NotImplementedError

    @property
    def file_ref(self) -> Ref | None:
        """None while the draft has no file yet."""
        return self.draft.ref

    @property
    def is_file_gone(self) -> bool:
        return self._file_problem is not None and self._file_problem.code == "not_found"

    async def store(self) -> None:
        """The heart of `save`, for a subclass that has something to ask first."""
        if ref := self.file_ref:
            sent = self.draft.value
            self.draft.mark_saved(sent, await self.write(ref, self.draft.base, sent))

    async def save(self) -> None:
        if self._is_saving:
            return
        try:
            with self._saving():
                await self.store()
        except SendoffError as error:
            await self._report_unsaved(error.problem)
            return

        self._drop_conflict()
        self.banner.hide()
        await self.backend.refresh()

    def unsaved_draft(self) -> str:
        draft = self.draft
        return (
            exact_json.dumps([draft.base.as_written(), draft.value.as_written()]) if draft.is_modified else ""
        )

    def recover(self, draft: str) -> None:
        stored = self.draft.base
        try:
            base, edited = map(type(stored).family().model_validate, exact_json.loads(draft))
        except (ValueError, TypeError):
            self.banner.warn("The unsaved changes from last time could not be read.")
            return

        self.draft.base = base
        self.draft.replace(edited)
        if self.file_ref:
            self._meet(stored)

    @contextmanager
    def _saving(self) -> Iterator[None]:
        self._is_saving = True
        try:
            yield
        finally:
            self._is_saving = False

    async def _report_unsaved(self, problem: Problem) -> None:
        if problem.code == "edit_conflict" and self.file_ref:
            await self._read_again(self.file_ref)
        if problem.code == "edit_conflict" and self._theirs:
            self._conflict.warn(f"Nothing was saved. {problem.message}")
        else:
            self.banner.report(problem)

    def _follow_move(self, old: Ref, new: Ref) -> None:
        if self.draft.ref == old:
            self.draft.ref = new
            self.changed.emit()
            self._follow_file()

    def _follow_file(self) -> None:
        if ref := self.file_ref:
            tasks.start(self, self._read_again(ref), self._report_unreadable)

    async def _read_again(self, ref: Ref) -> None:
        base = self.draft.base
        try:
            stored = await self.read(ref)
        except SendoffError:
            if ref == self.file_ref:  # or else it has moved meanwhile, and is being read there
                raise
            return

        if self._file_problem:
            self._file_problem = None
            self.banner.hide()
        if self.draft.base is base and not self._is_saving:  # a save ends with a reading of its own
            self._meet(stored)

    def _meet(self, stored: D) -> None:
        """Edits are never dropped unasked, but a new name or place is nothing to ask about."""
        draft = self.draft
        if is_same(stored, draft.base):
            self._drop_conflict()
        elif not draft.is_modified or is_same(stored, draft.value):
            self._drop_conflict()
            draft.reset(stored)
        elif has_same_content(stored, draft.base):
            self._drop_conflict()
            draft.rebase(stored)
        else:
            self._theirs = stored
            if self._conflict.isHidden():
                self._conflict.ask(self._noun)

    def _keep_mine(self) -> None:
        if self._theirs:
            self.draft.rebase(self._theirs)
        self._drop_conflict()

    def _take_theirs(self) -> None:
        if self._theirs:
            self.draft.reset(self._theirs)
        self._drop_conflict()

    def _drop_conflict(self) -> None:
        self._theirs = None
        self._conflict.hide()

    def _report_unreadable(self, problem: Problem) -> None:
        self._file_problem = problem
        if self.is_file_gone:
            self.banner.warn(f"This {self._noun}'s file is gone. What you see is all that is left of it.")
        else:
            self.banner.report(problem)
