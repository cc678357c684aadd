"""The tab in which a load test is set up and watched. Closing it stops the test."""

from functools import partial
from typing import Self

from PySide6.QtGui import QShowEvent

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.engine_thread import Job
from sendoff.gui.load.form import LoadForm
from sendoff.gui.load.history import LoadHistory
from sendoff.gui.load.view import LoadView
from sendoff.gui.page import Page
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button, ElidedLabel, MenuButton, text_field
from sendoff.gui.widgets.layouts import PADDING, Switch, column, labelled, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import LoadMeasured, RunEvent
from sendoff.model.load.results import LoadResult
from sendoff.operations.areas.load_tests import (
    ExportLocustfile,
    LoadTarget,
    NamesTarget,
    PersonsLoadTest,
    SaveLoadPreset,
    export_locustfile,
    open_load_target,
    run_load_test,
    save_load_preset,
)

_SET_UP, _RESULTS, _HISTORY = "Set up", "Results", "History"
_ABOUT_PRESETS = "It is a file in presets/, which CI runs with sendoff load --preset."


class LoadPage(Page):
    def __init__(self, backend: Backend, destination: Destination, target: LoadTarget | None) -> None:
        super().__init__()
        self._backend = backend
        self._destination = destination
        self._target = target
        self._job: Job[LoadResult] | None = None

        self._button = Button("Run", kind="primary", tooltip=Command.SEND.tooltip)
        self._banner = Banner(margins=(PADDING, 0, PADDING, 8))
        self._form = LoadForm(backend, target.setup if target else None)
        self._view = LoadView(backend)
        self._nothing_yet = Placeholder()
        self._nothing_yet.say("gauge", "It has not been run yet", keys=Command.SEND.shortcut)
        self._results = Switch(self._nothing_yet, self._view)
        self._history = LoadHistory(backend)
        parts = {_SET_UP: self._form, _RESULTS: self._results, _HISTORY: self._history}
        for part in (self._results, self._history):
            part.setParent(self)  # so that it is destroyed with the page, opened or not
            part.hide()
        makers = {title: partial(parts.__getitem__, title) for title in parts}
        self._sections = Sections("Parts of the load test", makers, _SET_UP)
        self._lay_out()

        self._button.clicked.connect(lambda: self.cancel() if self._job else self.send())
        backend.history_changed.connect(self._read_history)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        ref = destination.ref
        target = await backend.run(open_load_target, NamesTarget(ref=ref)) if ref else None
        return cls(backend, destination, target)

    @property
    def destination(self) -> Destination:
        return self._destination

    @property
    def caption(self) -> Caption:
        title = f"Load: {self._target.name}" if self._target else "Load test"
        return Caption(title, icon="spinner-gap" if self._job else "gauge")

    def send(self) -> None:
        if self._job is None:
            tasks.start(self, self._run(), self._refuse)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def show_options(self) -> None:
        self._sections.bring_forward(_SET_UP)

    async def save(self) -> None:
        target = self._target
        if target is None or target.setup.test_file:
            self._backend.remark("A preset is for a collection, a folder or a saved request.")
            return
        choices = self._choices()
        usual = target.preset or f"{target.name} under load"
        field = text_field("Name", text=usual)
        options = [CANCEL, Option("Save", "primary")]
        dialog = Dialog(self, "Save as a preset", _ABOUT_PRESETS, options, [labelled("Name", field)])
        dialog.require(field)
        await dialog.choice()

        name = field.text().strip()
        wanted = SaveLoadPreset(**dict(choices), name=name, confirm=name == target.preset)
        saved = await self._backend.run(save_load_preset, wanted)
        await self._backend.refresh()
        self._backend.remark(f"Saved {saved.path}")

    def showEvent(self, event: QShowEvent) -> None:
        self._read_history()
        tasks.start(self, self._form.data.read_choices(), self._banner.report)

    def _lay_out(self) -> None:
        can_save = self._target is not None and not self._target.setup.test_file
        titles = {"preset": "Save as a preset…"} if can_save else {}
        more = MenuButton.offering("Share", titles | {"locust": "Export for Locust…"})
        more.chosen.connect(
            lambda key: tasks.start(self, self.save() if key == "preset" else self._export(), self._refuse)
        )
        self._button.setFixedWidth(104)
        title = ElidedLabel(f"Load test of {self._target.title if self._target else 'a URL'}", role="title")
        heading = row(title, more, self._button, spacing=8, margins=(PADDING, 12, PADDING, 4))
        self.setLayout(column(heading, self._banner, self._sections, grows=self._sections))
        self.setFocusProxy(self._form)

    def _choices(self) -> PersonsLoadTest:
        return PersonsLoadTest(setup=self._form.setup, choices=self._form.choices)

    async def _run(self) -> None:
        wanted = self._choices()
        if wanted.setup.environment is None:  # the header's, whatever another process has chosen since
            setup = wanted.setup.replace(environment=self._backend.environment_id)
            wanted = PersonsLoadTest(setup=setup, choices=wanted.choices)
        self._banner.hide()
        self._set_job(job := self._backend.run(run_load_test, wanted, self._hear))
        try:
            await job
        except CancelledError:
            pass
        except SendoffError as error:
            self._refuse(error.problem)
        self._set_job(None)
        self._backend.history_changed.emit()

    def _hear(self, event: RunEvent) -> None:
        if isinstance(event, LoadMeasured):
            if event.result.series is None:
                self._button.setFocus()  # or hiding the form would send the focus out of the page
                self._results.show_only(self._view)
                self._sections.bring_forward(_RESULTS)
                self._backend.history_changed.emit()
            self._view.show_result(event.result)

    def _set_job(self, job: Job[LoadResult] | None) -> None:
        self._job = job
        if job:
            self._button.become("Stop", "plain", Command.CANCEL.tooltip)
        else:
            self._button.become("Run", "primary", Command.SEND.tooltip)
        self.changed.emit()

    def _refuse(self, problem: Problem) -> None:
        self.show_options()
        self._banner.report(problem)

    def _read_history(self) -> None:
        if self.isVisible():
            subject = self._target.subject if self._target else None
            tasks.start(self, self._history.read(subject), self._banner.report)

    async def _export(self) -> None:
        choices = self._choices()
        path = await dialogs.choose_destination(
            self, "Export for Locust", self._backend.root / "locustfile.py"
        )
        wanted = ExportLocustfile(**dict(choices), path=path, confirm=True)  # the file dialog has asked
        written = await self._backend.run(export_locustfile, wanted)
        needs = [f"Each worker needs {name}." for name in written.environment_variables]
        self._banner.warn("\n".join([*written.notes, *needs]))
        self._backend.remark(f"Saved {path.name}")
