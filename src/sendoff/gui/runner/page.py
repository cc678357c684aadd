"""The runner's tab for a collection or a folder: setting a run up, and watching it."""

from contextlib import suppress

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.runner.desk import Desk
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.options import SetupForm
from sendoff.gui.runner.presets import PresetButton
from sendoff.gui.runner.view import RunView
from sendoff.gui.tasks import Pending
from sendoff.gui.trust import TrustNotice
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, Slot, column, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.errors import UsageError

_SET_UP, _RESULTS = "Set up", "Results"
_MISSING_NAMED = 3
_NOTICE_MARGINS = (PADDING, 0, PADDING, 8)


def _next_turn() -> Pending[None]:
    turn = Pending[None]()
    QTimer.singleShot(0, lambda: turn.resolve(None))
    return turn


class RunPage(Page):
    def __init__(self, backend: Backend, runs: LiveRuns, desk: Desk, form: SetupForm) -> None:
        super().__init__()
        self._backend = backend
        self._runs = runs
        self._desk = desk

        self._title = ElidedLabel(desk.title, role="title")
        self._extent = ElidedLabel(tone="muted", role="note")
        self._button = Button("Run", kind="primary", tooltip=Command.SEND.tooltip)
        self._form = form
        self._presets = PresetButton(backend, runs, desk, lambda: self._form.setup)
        self._banner = Banner(margins=_NOTICE_MARGINS)
        self._trust = TrustNotice(backend, margins=_NOTICE_MARGINS)
        self._latest = Slot()
        self._sections = Sections(
            "Parts of the run", {_SET_UP: lambda: self._form, _RESULTS: lambda: self._latest}, _SET_UP
        )
        self._lay_out()

        self._button.clicked.connect(lambda: self.cancel() if desk.is_busy else self.send())
        self._form.edited.connect(self._follow_edit)
        self._form.failed.connect(self._banner.report)
        desk.loaded.connect(self._show_setup)
        desk.started.connect(self._show_latest)
        desk.part_wanted.connect(self._show_part)
        runs.changed.connect(self._show_state)
        backend.refreshed.connect(self._follow_workspace)
        backend.trust_changed.connect(self._follow_workspace)

        self._show_setup()
        self._show_latest()
        self._show_part()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Page:
        runs = LiveRuns.of(backend)

        # With thousands of requests to list, doing all of this at once would be a pause.
        desk = runs.desk_at(destination.ref)
        form = SetupForm(backend, desk)
        await _next_turn()
        page = cls(backend, runs, desk, form)
        await _next_turn()
        return page

    @property
    def destination(self) -> Destination:
        return Destination(screen="runner", ref=self._desk.place.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self._desk.place.trail[-1], icon="spinner-gap" if self._desk.is_busy else "play")

    def send(self) -> None:
        try:
            self._desk.start(self._form.setup)
        except UsageError as error:
            self.show_options()
            self._banner.report(error.problem)

    def cancel(self) -> None:
        if self._desk.latest:
            self._desk.latest.stop()

    def leave(self) -> None:
        """The run goes on."""

    async def save(self) -> None:
        await self._presets.save()
        self._show_what_is_missing()

    def show_options(self) -> None:
        self._sections.bring_forward(_SET_UP)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_workspace()

    def _lay_out(self) -> None:
        self._button.setFixedWidth(104)
        self._latest.setParent(self)  # so that it is destroyed with the page, opened or not
        self._latest.hide()
        self._latest.put(nothing_yet := Placeholder())
        nothing_yet.say(
            "play",
            "It has not been run yet",
            "Earlier runs are in the Runs area.",
            keys=Command.SEND.shortcut,
        )

        titles = column(self._title, self._extent, spacing=2)
        heading = row(titles, self._presets, self._button, spacing=8, margins=(PADDING, 12, PADDING, 4))
        notices = (self._presets.conflict, self._banner, self._trust)
        self.setLayout(column(heading, *notices, self._sections, grows=self._sections))

    def _show_setup(self) -> None:
        self._form.show_setup(self._desk.setup)

    def _show_what_is_missing(self) -> None:
        preset = self._desk.preset
        self._banner.warn(
            " ".join(problem.message for problem in preset.missing[:_MISSING_NAMED]) if preset else ""
        )

    def _show_part(self) -> None:
        if self._desk.shows_results and self._form.isAncestorOf(self.focusWidget() or self):
            self._button.setFocus()  # or hiding the form would send the focus out of the page
        self._sections.bring_forward(_RESULTS if self._desk.shows_results else _SET_UP)

    def _show_latest(self) -> None:
        if record := self._desk.latest:
            self._banner.hide()
            self._latest.put(RunView(self._backend, self._runs, record))
        self._show_state()

    def _show_state(self) -> None:
        if self._desk.is_busy:
            self._button.become("Stop", "plain", Command.CANCEL.tooltip)
        else:
            self._button.become("Run", "primary", Command.SEND.tooltip)
        self.changed.emit()

    def _follow_edit(self) -> None:
        with suppress(UsageError):  # it is reported when the person runs or saves
            self._desk.setup = self._form.setup
        self._show_what_is_missing()
        self._extent.setText(self._form.extent)
        self._presets.show_state()

    def _follow_workspace(self) -> None:
        self._title.setText(self._desk.title)
        self.changed.emit()
        if self.isVisible():
            self._trust.check(self._desk.place.ref)
