"""The test runner's tab for a file, a folder, a suite or all tests: setting a run up, and watching it."""

from typing import Self

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.test_runs.form import SetupForm
from sendoff.gui.test_runs.launches import Launched, Launches
from sendoff.gui.test_runs.matrix import MatrixView
from sendoff.gui.test_runs.view import RunView
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, Slot, column, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_terminal import MatrixOfPerson
from sendoff.reports.steps import short_path

_SET_UP, _RESULTS = "Set up", "Results"


class RunnerPage(Page):
    def __init__(self, backend: Backend, place: Ref | None) -> None:
        super().__init__()
        self._backend = backend
        self._place = place
        self._title = ElidedLabel(self._name, role="title")
        self._launches = Launches.of(backend)
        self._launched: Launched | None = None
        self._view: RunView | MatrixView | None = None
        self._extent_text = ""

        self._extent = ElidedLabel(tone="muted", role="note")
        self._button = Button("Run", kind="primary", tooltip=Command.SEND.tooltip)
        self._progress = QProgressBar(textVisible=False)
        self._banner = Banner(margins=(PADDING, 0, PADDING, 8))
        self._form = SetupForm(backend, place)
        self._results = Slot()
        self._sections = Sections(
            "Parts of the run", {_SET_UP: lambda: self._form, _RESULTS: lambda: self._results}, _SET_UP
        )
        self._lay_out()

        self._button.clicked.connect(lambda: self.cancel() if self._is_busy else self.send())
        self._form.planned.connect(self._show_extent)
        self._launches.started.connect(self._follow_latest)
        backend.moved.connect(self._follow_move)
        self._follow_latest()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination.ref)

    @property
    def destination(self) -> Destination:
        return Destination(screen="test runner", ref=self._place)

    @property
    def caption(self) -> Caption:
        return Caption(self._name, icon="spinner-gap" if self._is_busy else "play")

    def send(self) -> None:
        try:
            self._launches.start(self._place, self._form.arguments)
        except UsageError as error:
            self.show_options()
            self._banner.report(error.problem)

    def cancel(self) -> None:
        if self._launched:
            self._launched.stop()

    def leave(self) -> None:
        """The run goes on."""

    def show_options(self) -> None:
        self._sections.bring_forward(_SET_UP)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_state()

    @property
    def _name(self) -> str:
        return short_path(self._place.path) if self._place and self._place.path else "All tests"

    @property
    def _is_busy(self) -> bool:
        return self._launched is not None and self._launched.is_going

    def _lay_out(self) -> None:
        self._button.setFixedWidth(104)
        self._progress.setAccessibleName("Progress")
        self._results.setParent(self)  # so that it is destroyed with the page, opened or not
        self._results.hide()
        self._results.put(
            Placeholder("play", "It has not been run yet", "Earlier runs are in the Runs area.")
        )

        flaky = Button("Flaky tests", kind="quiet")
        flaky.clicked.connect(lambda: self._backend.go_to(screen="flaky tests"))
        titles = column(self._title, self._extent, spacing=2)
        heading = row(titles, flaky, self._button, spacing=8, margins=(PADDING, 12, PADDING, 4))
        self.setLayout(column(self._progress, heading, self._banner, self._sections, grows=self._sections))

    def _follow_move(self, old: Ref, new: Ref) -> None:
        if old == self._place:
            self._place = self._form.place = new
            self._title.setText(self._name)
            self.changed.emit()

    def _follow_latest(self) -> None:
        latest = self._launches.latest_at(self._place)
        if latest is None or latest is self._launched:
            return
        self._launched, self._view = latest, None
        latest.changed.connect(self._show_state)
        latest.ended.connect(self._show_end)
        self._banner.hide()
        self._results.put(Placeholder("hourglass", "Starting"))
        if self._form.isAncestorOf(self.focusWidget() or self):
            self._button.setFocus()  # or hiding the form would send the focus out of the page
        self._sections.bring_forward(_RESULTS)
        self._show_state()
        self._show_end()

    def _show_extent(self, text: str) -> None:
        self._extent_text = text
        self._show_state()

    def _show_state(self) -> None:
        launched, is_busy = self._launched, self._is_busy
        self._extent.setText(launched.progress_text if launched and is_busy else self._extent_text)
        self._progress.setRange(0, (launched and launched.planned) or 1)
        self._progress.setValue(launched.done if launched and is_busy else 0)
        if launched:
            launched.is_end_seen |= self.isVisible() and not is_busy
        if launched and launched.run_id and self._view is None:
            kind = MatrixView if isinstance(launched.arguments, MatrixOfPerson) else RunView
            self._view = kind(self._backend, launched.run_id)
            self._results.put(self._view)

    def _show_end(self) -> None:
        """Also at the start, which is the other time that the button and the tab change."""
        if self._is_busy:
            self._button.become("Stop", "plain", Command.CANCEL.tooltip)
        else:
            self._button.become("Run", "primary", Command.SEND.tooltip)
        self.changed.emit()

        if self._view:
            self._view.reload()
        elif self._launched and not self._is_busy:
            self._results.put(nothing := Placeholder("stop-circle", "Nothing was sent"))
            if self._launched.problem:
                nothing.report(self._launched.problem)
