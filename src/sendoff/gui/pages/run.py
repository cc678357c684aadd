"""A run of a collection or a folder, live."""

from collections.abc import Hashable

from PySide6.QtWidgets import QProgressBar
from shiboken6 import isValid

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend, Place
from sendoff.gui.engine_thread import Job
from sendoff.gui.look.tokens import VERDICT_TONES
from sendoff.gui.pages.page import Page
from sendoff.gui.pages.run_results import ResultList, totals_text
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label
from sendoff.gui.widgets.layouts import PADDING, column, row, side_by_side
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.events import RequestFinished, RequestStarted, RunEvent, RunFinished, RunStarted
from sendoff.model.refs import Ref
from sendoff.model.results import RequestResult, Run
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.history import NamesEntry, open_exchange
from sendoff.operations.areas.running import RunCollection, RunReport, run_collection


def run_key(ref: Ref) -> Hashable:
    return ("run", ref)


class RunPage(Page):
    def __init__(self, backend: Backend, place: Place) -> None:
        super().__init__()
        self._backend = backend
        self._place = place
        self._running: Job[RunReport] | None = None

        self._title = ElidedLabel(role="title")
        self._verdict = Label(role="pill")
        self._summary = ElidedLabel(tone="muted")
        self._button = Button("Run again", kind="primary")
        self._banner = Banner(margins=(0, 12, 0, 0))
        self._progress = QProgressBar(textVisible=False)
        self._results = ResultList()
        self._response = ResponsePane(backend.engine)
        self._lay_out()

        self._button.clicked.connect(lambda: self.cancel() if self._running else self.send())
        self._results.selected.connect(self._open)

    @property
    def key(self) -> Hashable:
        return run_key(self._place.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self._place.trail[-1], icon="play")

    def send(self) -> None:
        if self._running is None:
            tasks.start(self, self._run(), self._banner.report)

    def cancel(self) -> None:
        if self._running:
            self._running.cancel()

    def _lay_out(self) -> None:
        self._verdict.setAccessibleName("Verdict")
        self._summary.setAccessibleName("Totals")
        self._progress.setAccessibleName("Progress")
        self._button.setFixedWidth(104)

        texts = column(self._title, row(self._verdict, self._summary, spacing=12), spacing=8)
        top = column(row(texts, self._button, spacing=PADDING), self._banner, margins=PADDING)
        panes = side_by_side(self._results, self._response, (520, 470))
        self.setLayout(column(top, self._progress, panes, grows=panes))

    async def _run(self) -> None:
        ref = self._place.ref
        arguments = RunCollection(
            collection=ref.collection_id or "",
            folder=ref.folder_id or "",
            environment=self._backend.environment_id,
        )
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
        self._backend.announce_sends()

    def _show_start(self) -> None:
        self._title.setText(PATH_SEPARATOR.join(self._place.trail))
        self._results.clear()
        self._banner.hide()
        self._progress.reset()
        self._verdict.say("Running", "muted")
        self._summary.clear()
        self._button.become("Stop", "plain", Command.CANCEL.tooltip)
        self._response.say("cursor", "Choose a request to see its response")

    def _hear(self, event: RunEvent) -> None:
        if not isValid(self):  # its tab may have been closed
            return
        match event:
            case RunStarted(run, planned):
                environment = f" in {run.environment}" if run.environment else ""
                self._title.setText(self._title.text() + environment)
                self._progress.setRange(0, planned)
            case RequestStarted(name):
                self._summary.setText(
                    f"{self._results.count() + 1:,} of {self._progress.maximum():,}: {name}"
                )
            case RequestFinished(result):
                self._results.add(result)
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
