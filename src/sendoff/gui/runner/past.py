"""A run from the list of past runs, whoever made it."""

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.history.rows import SENDERS
from sendoff.gui.page import Page
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.record import OwnRun, RunRecord, StoredRun
from sendoff.gui.runner.view import RunView
from sendoff.gui.runner.wording import SEPARATOR, start_of, when_text
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.runs import Run
from sendoff.operations.areas.past_runs import OpenRun, open_run

_NOT_REPEATABLE = "It took files or values that are not kept, so it cannot be run again from here"


class PageOfRun(Page):
    """What the page of a past run is, whether of a collection or of test files."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run

    @property
    def destination(self) -> Destination:
        return Destination(ref=self.run.ref)

    @property
    def key(self) -> str:
        return "past run"  # browsing them reuses one tab

    @property
    def caption(self) -> Caption:
        return Caption(f"{self.run.name} {start_of(self.run):%H:%M}", icon="play-circle")

    def leave(self) -> None:
        """The run goes on."""

    def lay_out(self, view: QWidget, caller: str, remark: str, *buttons: Button) -> None:
        facts = (when_text(self.run), SENDERS.get(caller, caller), remark)
        origin = ElidedLabel(SEPARATOR.join(filter(None, facts)), tone="muted", role="note")
        titles = column(ElidedLabel(self.run.name, role="title"), origin, spacing=2)
        heading = row(titles, *buttons, spacing=8, margins=(PADDING, 12, PADDING, 12))
        self.setLayout(column(frame(heading, "strip"), view, grows=view))


class PastRunPage(PageOfRun):
    def __init__(self, backend: Backend, runs: LiveRuns, record: RunRecord, run: Run) -> None:
        super().__init__(run)
        self._runs = runs
        self._record = record
        self._again = Button("Run again", kind="primary", tooltip=Command.SEND.tooltip)
        self._stop = Button("Stop", tooltip=Command.CANCEL.tooltip)

        remark = "" if record.origin.setup else _NOT_REPEATABLE
        self.lay_out(RunView(backend, runs, record), record.origin.caller, remark, self._again, self._stop)

        self._again.clicked.connect(self.send)
        self._stop.clicked.connect(self.cancel)
        record.changed.connect(self._show_buttons)
        self._show_buttons()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Page:
        runs, run_id = LiveRuns.of(backend), (destination.ref and destination.ref.run_id) or ""
        if (own := runs.find(run_id)) and own.run:
            return cls(backend, runs, own, own.run)

        first = await backend.run(open_run, OpenRun(run_id=run_id))
        if first.origin.evaluation:
            from sendoff.gui.evaluations.page import PastEvaluationPage  # which builds on this module

            return PastEvaluationPage(backend, first.run, first.origin)
        if first.origin.tests:
            from sendoff.gui.test_runs.past import PastTestsPage  # which builds on this module

            return PastTestsPage(backend, first.run, first.origin)

        page = cls(backend, runs, stored := StoredRun(backend, first), first.run)
        stored.setParent(page)
        return page

    def send(self) -> None:
        async def repeat() -> None:
            self._runs.repeat(self._record, only_failures=False)

        if not self._record.is_going:
            dialogs.attempt(self, repeat())

    def cancel(self) -> None:
        if isinstance(self._record, OwnRun):
            self._record.stop()

    def _show_buttons(self) -> None:
        record = self._record
        self._again.setVisible(record.origin.setup is not None and not record.is_going)
        self._stop.setVisible(isinstance(record, OwnRun) and record.is_going)
