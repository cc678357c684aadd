"""Conflicts side by side, with a choice for each."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.git.desk import GitDesk
from sendoff.gui.git.details import Details, title_of
from sendoff.gui.git.rows import Rows, conflict_row
from sendoff.gui.widgets.controls import Button, Label, restyle
from sendoff.gui.widgets.layouts import STRETCH, Switch, column, frame, row, side_by_side
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.versions import Conflict, Side
from sendoff.operations.areas.git_resolving import Resolve, git_conflicts, git_resolve
from sendoff.operations.arguments import Sized

_ABSENT = "(not there)"


class _Version(QWidget):
    def __init__(self, title: str, button: Button | None = None) -> None:
        super().__init__()
        self.title = Label(title, role="caption", tone="muted")
        self._text = TextViewer(title)
        heading = row(self.title, STRETCH, *([button] if button else []), margins=(12, 0, 4, 0))
        self._frame = frame(
            column(frame(heading, "table-head", 36), self._text, margins=1, grows=self._text), "version"
        )
        self.setLayout(column(self._frame))

    def show_version(self, text: str | None, base: str | None = None, *, is_chosen: bool = False) -> None:
        """In a text of several lines, those that `base` lacks are marked."""
        restyle(self._frame, chosen=is_chosen)
        if text and base and "\n" in text:
            known = set(base.splitlines())
            self._text.show_text(
                "\n".join(f"{' ' if it in known else '+'}{it}" for it in text.splitlines()), "diff"
            )
        else:
            self._text.show_text(_ABSENT if text is None else text)


class Conflicts(QWidget):
    """Choices are only kept here until Finish, so one can be changed."""

    def __init__(self, desk: GitDesk) -> None:
        super().__init__()
        self._desk = desk
        self._listed: list[Conflict] = []
        self._choices: dict[str, Side] = {}

        self._list = Rows("Conflicts")
        self._progress = Label(tone="muted", role="note")
        self.finish = Button("Finish the merge", kind="primary")
        keep, take = Button("Keep yours", kind="quiet"), Button("Take theirs", kind="quiet")
        self._base, self._ours, self._theirs = (
            _Version("Before"),
            _Version("Yours", keep),
            _Version("Theirs", take),
        )
        self._lay_out()

        keep.clicked.connect(partial(self._choose, "ours"))
        take.clicked.connect(partial(self._choose, "theirs"))
        self.finish.clicked.connect(
            lambda: desk.attempt(self._resolve(Resolve(choices=self._choices, confirm=True)))
        )
        self._list.chosen.connect(self._show_chosen)
        desk.changed.connect(self._enable)
        desk.was_read.connect(self._reload)
        self._reload()

    def _lay_out(self) -> None:
        all_ours, all_theirs = Button("All yours", kind="quiet"), Button("All theirs", kind="quiet")
        give_up = Button("Give up")
        all_ours.clicked.connect(partial(self._choose_all, "ours"))
        all_theirs.clicked.connect(partial(self._choose_all, "theirs"))
        give_up.clicked.connect(lambda: self._desk.attempt(self._resolve(Resolve(abort=True))))

        sides = row(spacing=12)
        for version in (self._ours, self._theirs):
            sides.addWidget(version, 1)
        versions = column(spacing=12, margins=16)
        versions.addLayout(sides, 2)
        versions.addWidget(self._base, 1)
        self._details = Details(frame(versions))

        top = row(self._progress, STRETCH, all_ours, all_theirs, margins=(16, 6, 8, 4))
        left = frame(column(top, self._list, grows=self._list))
        self._content = side_by_side(left, self._details, (300, 700))
        self._nothing = Placeholder("git-merge", "Nothing is left to choose", "The changes merge by field.")
        self._switch = Switch(self._content, self._nothing)
        foot = row(STRETCH, give_up, self.finish, spacing=8, margins=(16, 8, 12, 8))
        self.setLayout(column(self._switch, frame(foot, "footer"), grows=self._switch))

    def _reload(self) -> None:
        async def read() -> None:
            listed = (await self._desk.backend.run(git_conflicts, Sized())).conflicts
            if listed != self._listed or not listed:
                self._listed, self._choices = listed, {it.id: it.choice for it in listed if it.choice}
                self._show()

        if self._desk.status and self._desk.status.merging:
            tasks.start(self, read(), self._desk.report)
        else:
            self._listed, self._choices = [], {}
            self._show()

    def _show(self, wanted: str | None = None) -> None:
        rows = [conflict_row(it.replace(choice=self._choices.get(it.id))) for it in self._listed]
        self._list.show_rows(rows, wanted)
        self._switch.show_only(self._content if self._listed else self._nothing)
        self._enable()

    def _enable(self) -> None:
        self._progress.setText(f"{len(self._choices):,} of {len(self._listed):,} settled")
        self.finish.setEnabled(len(self._choices) == len(self._listed) and not self._desk.activity)

    def _show_chosen(self) -> None:
        if not (self._listed and self._list.currentItem()):
            return
        conflict = self._listed[self._list.currentRow()]
        choice = self._choices.get(conflict.id)
        self._details.say(f"{title_of(conflict)}: {conflict.field}", conflict.reason)
        self._ours.title.setText("Yours, not committed" if conflict.is_uncommitted else "Yours")
        self._base.show_version(conflict.base)
        self._ours.show_version(conflict.ours, conflict.base, is_chosen=choice == "ours")
        self._theirs.show_version(conflict.theirs, conflict.base, is_chosen=choice == "theirs")

    def _choose(self, side: Side) -> None:
        """And go on to the next that is open."""
        if self._list.currentItem():
            self._choices[self._listed[self._list.currentRow()].id] = side
            self._show(next((it.id for it in self._listed if it.id not in self._choices), None))

    def _choose_all(self, side: Side) -> None:
        self._choices = dict.fromkeys((conflict.id for conflict in self._listed), side)
        self._show()

    async def _resolve(self, wanted: Resolve) -> None:
        desk = self._desk
        done = await desk.perform("Merging…", git_resolve, wanted)
        if done.state == "merged":
            desk.backend.remark(done.message, "Sync", desk.sync)
        else:
            desk.backend.remark(done.message)
