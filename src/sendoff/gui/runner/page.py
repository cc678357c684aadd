"""A run of a collection or a folder, live."""

from typing import Self

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar
from shiboken6 import isValid

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend, Place
from sendoff.gui.destination import Destination
from sendoff.gui.engine_thread import Job
from sendoff.gui.look.tokens import VERDICT_TONES
from sendoff.gui.page import Page
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.options import RunOptions
from sendoff.gui.runner.results import ResultList, totals_text
from sendoff.gui.tasks import CancelledError
from sendoff.gui.trust import TrustNotice
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label, MenuButton
from sendoff.gui.widgets.layouts import PADDING, column, row, side_by_side
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RequestFinished, RequestStarted, RunEvent, RunFinished, RunStarted
from sendoff.model.results import BAD_OUTCOMES, RequestResult, Run
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.history import NamesEntry, open_exchange
from sendoff.operations.areas.past_runs import SaveReport, save_report
from sendoff.operations.areas.running import RunCollection, RunReport, run_collection
from sendoff.operations.arguments import parse_arguments

_REPORT_TITLES = {".html": "HTML", ".xml": "JUnit", ".json": "JSON", ".md": "Markdown"}


class RunPage(Page):
    def __init__(self, backend: Backend, place: Place) -> None:
        super().__init__()
        self._backend = backend
        self._place = place
        self._running: Job[RunReport] | None = None
        self._run_id = ""
        self._is_repeated = False
        self._has_failures = False

        self._title = ElidedLabel(PATH_SEPARATOR.join(place.trail), role="title")
        self._verdict = Label(role="pill")
        self._summary = ElidedLabel(tone="muted")
        self._button = Button("Run", kind="primary", tooltip=Command.SEND.tooltip)
        self._rerun = Button("Rerun failed")
        self._save = MenuButton.offering("Save report", _REPORT_TITLES)
        self._unfold = Button("Options", kind="quiet")
        self._options = RunOptions(backend)
        self._trust = TrustNotice(backend, margins=(0, 12, 0, 0))
        self._banner = Banner(margins=(0, 12, 0, 0))
        self._progress = QProgressBar(textVisible=False)
        self._results = ResultList()
        self._response = ResponsePane(backend)
        self._lay_out()

        self._button.clicked.connect(lambda: self.cancel() if self._running else self.send())
        self._rerun.clicked.connect(lambda: self._start(only_failed=True))
        self._save.chosen.connect(lambda suffix: dialogs.attempt(self, self._save_report(suffix)))
        self._unfold.clicked.connect(lambda: self._options.setHidden(not self._options.isHidden()))
        self._results.selected.connect(self._open)
        backend.refreshed.connect(self._read_workspace)
        backend.trust_changed.connect(self._read_workspace)
        self._response.say("play", "Choose the options, then run", keys=Command.SEND.shortcut)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination, runs: LiveRuns) -> Self:
        return cls(backend, next(place for place in backend.places() if place.ref == destination.ref))

    @property
    def destination(self) -> Destination:
        return Destination(screen="runner", ref=self._place.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self._place.trail[-1], icon="play")

    def send(self) -> None:
        self._start(only_failed=False)

    def cancel(self) -> None:
        if self._running:
            self._running.cancel()

    def show_options(self) -> None:
        self._options.show()

    def showEvent(self, event: QShowEvent) -> None:
        self._read_workspace()

    def _lay_out(self) -> None:
        self._verdict.setAccessibleName("Verdict")
        self._summary.setAccessibleName("Totals")
        self._progress.setAccessibleName("Progress")
        self._button.setFixedWidth(104)
        for after_a_run in (self._verdict, self._summary, self._rerun, self._save):
            after_a_run.hide()

        heading = row(self._title, self._unfold, self._save, self._rerun, self._button, spacing=8)
        outcome = row(self._verdict, self._summary, spacing=12, margins=(0, 4, 0, 0))
        top = column(heading, outcome, self._options, self._banner, self._trust, margins=PADDING)
        panes = side_by_side(self._results, self._response, (520, 470))
        self.setLayout(column(top, self._progress, panes, grows=panes))

    def _read_workspace(self) -> None:
        if self.isVisible():
            self._trust.check(self._place.ref)
            tasks.start(self, self._options.read_choices(), self._banner.report)

    def _start(self, *, only_failed: bool) -> None:
        if self._running is None:
            tasks.start(self, self._run(only_failed=only_failed), self._banner.report)

    async def _run(self, *, only_failed: bool) -> None:
        chosen = self._options.chosen | {
            "collection": self._place.ref.collection_id,
            "folder": self._place.ref.folder_id,
            "environment": self._backend.environment_id,
            "rerun_failed": only_failed,
        }
        arguments = parse_arguments(RunCollection, chosen)
        self._show_start()
        self._running = self._backend.run(run_collection, arguments, self._hear)
        try:
            await self._running
        except CancelledError:
            self._verdict.say("Stopped", "warning")
        except SendoffError as error:
            self._verdict.say("Error", "bad")
            self._banner.report(error.problem)

        self._running = None
        self._button.become("Run again", "primary", Command.SEND.tooltip)
        self._save.setVisible(bool(self._run_id))
        self._rerun.setVisible(self._has_failures)
        self._backend.announce_sends()

    async def _save_report(self, suffix: str) -> None:
        run_id, suggested = self._run_id, self._backend.root / f"run-report{suffix}"
        path = await dialogs.choose_destination(self, "Save the report", suggested)
        arguments = SaveReport(run_id=run_id, path=path, format=_REPORT_TITLES[suffix].lower())
        saved = await self._backend.run(save_report, arguments)
        self._banner.inform(f"The report is in {saved.path}")

    def _show_start(self) -> None:
        self._title.setText(PATH_SEPARATOR.join(self._place.trail))
        self._run_id, self._has_failures = "", False
        self._results.clear()
        for outdated in (self._banner, self._rerun, self._save):
            outdated.hide()
        self._progress.reset()
        self._verdict.say("Running", "muted")
        self._summary.clear()
        self._summary.show()
        self._button.become("Stop", "plain", Command.CANCEL.tooltip)
        self._response.say("cursor", "Choose a request to see its response")

    def _hear(self, event: RunEvent) -> None:
        if not isValid(self):  # its tab may have been closed
            return
        match event:
            case RunStarted(run, planned, iterations):
                self._run_id, self._is_repeated = run.run_id, iterations > 1
                self._options.hide()
                environment = f" in {run.environment}" if run.environment else ""
                self._title.setText(self._title.text() + environment)
                self._progress.setRange(0, planned)
            case RequestStarted(name):
                number = self._results.count() + 1
                self._progress.setMaximum(max(number, self._progress.maximum()))  # a script may loop back
                self._summary.setText(f"{number:,} of {self._progress.maximum():,}: {name}")
            case RequestFinished(result):
                self._has_failures |= result.outcome in BAD_OUTCOMES
                self._results.add(result, is_repeated=self._is_repeated)
                self._progress.setValue(self._results.count())
            case RunFinished(run):
                self._show_end(run)

    def _show_end(self, run: Run) -> None:
        if run.state == "finished":
            self._verdict.say(run.verdict.capitalize(), VERDICT_TONES[run.verdict])
        self._summary.setText(totals_text(run))
        self._progress.reset()
        self._banner.warn("\n".join(dict.fromkeys(filter(None, (run.reason, *run.warnings)))))
        if self._results.current:
            self._open(self._results.current)

    def _open(self, result: RequestResult) -> None:
        async def load() -> None:
            exchange = await self._backend.run(open_exchange, NamesEntry(history_id=result.history_id))
            if result == self._results.current:
                self._response.show_exchange(exchange)

        def report(problem: Problem) -> None:
            if self._running and problem.code == "not_found":  # a run writes to history in batches
                self._response.say("hourglass", "This response is shown when the run ends")
            else:
                self._response.report(problem)

        tasks.start(self, load(), report)
