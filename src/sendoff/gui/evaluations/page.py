"""One evaluation: its form, its runs' results and their trend."""

from typing import Self

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from sendoff.gui import tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.editing.draft import Draft
from sendoff.gui.editing.page import EditingPage
from sendoff.gui.engine_thread import Job
from sendoff.gui.evaluations.form import EvaluationForm
from sendoff.gui.evaluations.results import Results
from sendoff.gui.evaluations.section import ICON
from sendoff.gui.evaluations.trends import Trends
from sendoff.gui.evaluations.typing_in import refuse_faults
from sendoff.gui.runner.past import PageOfRun
from sendoff.gui.runner.wording import SEPARATOR, standing_of
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.errors import SendoffError
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.events import RequestFinished, RunEvent, RunFinished, RunStarted
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES
from sendoff.model.runs import Run
from sendoff.model.setups import RunOrigin
from sendoff.model.wording import duration_text
from sendoff.operations.areas.evaluation_running import EvaluationReport, RunEvaluation, run_evaluation
from sendoff.operations.areas.evaluations import (
    EditEvaluation,
    NamesEvaluation,
    edit_evaluation,
    open_evaluation,
)

_SET_UP, _RESULTS, _TRENDS = "Set up", "Results", "Trends"
_LOOK_EVERY_MS = 1000


class EvaluationPage(EditingPage[Evaluation]):
    def __init__(self, backend: Backend, ref: Ref, evaluation: Evaluation) -> None:
        super().__init__(backend, Draft(evaluation, ref), "evaluation")
        self._job: Job[EvaluationReport] | None = None
        self._failed = 0
        self._title, self._status = ElidedLabel(role="title"), ElidedLabel(tone="muted", role="note")
        self._run = Button("Run", kind="primary", tooltip=Command.SEND.tooltip)
        self._set_up = Button("Set up a model…", kind="quiet")
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Progress")
        self._results, self._trends = Results(backend, self._path), Trends(backend, self._path)
        makers = {
            _SET_UP: lambda: EvaluationForm(backend, self.draft),
            _RESULTS: lambda: self._results,
            _TRENDS: lambda: self._trends,
        }
        self._sections = Sections("Sections of the evaluation", makers, _SET_UP)
        self._looking = QTimer(self, interval=_LOOK_EVERY_MS)
        self._lay_out()

        self._run.clicked.connect(lambda: self.cancel() if self._job else self.send())
        self._set_up.clicked.connect(lambda: backend.go_to(screen="models"))
        self._looking.timeout.connect(self._results.reload)
        self._trends.run_picked.connect(self._show_run)
        self.changed.connect(self._follow_names)
        self._follow_names()
        self._status.setText(evaluation.description or self._path)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        assert destination.ref, "it is opened only for an evaluation"
        named = NamesEvaluation(evaluation=destination.ref.path or "")
        return cls(backend, destination.ref, await backend.run(open_evaluation, named))

    @property
    def destination(self) -> Destination:
        return Destination(ref=self.draft.ref)

    @property
    def caption(self) -> Caption:
        name = self.draft.base.name or self._path.rpartition("/")[2].rpartition(".")[0]
        return Caption(name, icon=ICON, is_unsaved=self.draft.is_modified)

    async def read(self, ref: Ref) -> Evaluation:
        return await self.backend.run(open_evaluation, NamesEvaluation(evaluation=ref.path or ""))

    async def write(self, ref: Ref, base: Evaluation, edited: Evaluation) -> Evaluation:
        return await self.backend.run(
            edit_evaluation, EditEvaluation(path=self._path, base=base, draft=edited)
        )

    async def store(self) -> None:
        refuse_faults(self)
        await super().store()

    def send(self) -> None:
        if self._job is None:
            tasks.start(self, self._save_and_run(), self.banner.report)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    @property
    def _path(self) -> str:
        return (self.draft.ref and self.draft.ref.path) or ""

    def _lay_out(self) -> None:
        names = column(self._title, self._status, spacing=2)
        heading = row(names, self._set_up, self.save_button, self._run, spacing=4, grows=names)
        top = frame(column(heading, self.notices, margins=(PADDING, 12, PADDING, 4)))
        self.setLayout(column(top, self._progress, self._sections, grows=self._sections))
        for waiting in (
            self._results,
            self._trends,
        ):  # so that they go with the page, if they are never shown
            waiting.setParent(self)
        for hidden in (self._results, self._trends, self._set_up, self._progress):
            hidden.hide()

    def _follow_names(self) -> None:
        self._title.setText(self.caption.title)
        self._results.path = self._trends.path = self._path

    async def _save_and_run(self) -> None:
        refuse_faults(self)
        await self.save()
        if self.draft.is_modified or self._job:
            return
        environment = self.backend.environment_id if self.draft.base.environment is None else None
        wanted = RunEvaluation(evaluation=self._path, environment=environment)
        self._job = self.backend.run(run_evaluation, wanted, self._hear)
        self._run.become("Stop", "plain", Command.CANCEL.tooltip)
        self._set_up.hide()
        try:
            await self._job
        except (SendoffError, tasks.CancelledError) as error:
            self._set_up.setVisible(isinstance(error, SendoffError) and error.problem.code == "no_model")
            self._end()
            raise
        self._end()

    def _end(self) -> None:
        self._job = None
        self._looking.stop()
        self._progress.hide()
        self._run.become("Run", "primary", Command.SEND.tooltip)
        self.backend.announce_sends()

    def _hear(self, event: RunEvent) -> None:
        progress = self._progress
        match event:
            case RunStarted(run, planned):
                self._failed = 0
                progress.setRange(0, planned)
                progress.setValue(0)
                progress.show()
                self._status.setText(f"0 of {planned:,} scored")
                self._show_run(run.run_id)
                self._looking.start()
                self.backend.history_changed.emit()
            case RequestFinished(result):
                self._failed += result.outcome in BAD_OUTCOMES
                progress.setValue(progress.value() + 1)
                self._status.setText(self._tally())
            case RunFinished(run):
                facts = (standing_of(run).word, self._tally(), duration_text(run.duration_ms), run.reason)
                self._status.setText(SEPARATOR.join(filter(None, facts)))

    def _tally(self) -> str:
        scored = f"{self._progress.value():,} of {self._progress.maximum():,} scored"
        return f"{scored}, {self._failed:,} failed" if self._failed else scored

    def _show_run(self, run_id: str) -> None:
        self._results.show_run(run_id)
        self._sections.bring_forward(_RESULTS)


class PastEvaluationPage(PageOfRun):
    """A run as the Runs area opens it. The evaluation itself may be gone."""

    def __init__(self, backend: Backend, run: Run, origin: RunOrigin) -> None:
        super().__init__(run)
        button = Button("Open the evaluation", kind="quiet")
        button.clicked.connect(lambda: backend.go_to(Ref(kind="evaluation", path=origin.evaluation)))
        self.lay_out(Results(backend, run=run), origin.caller, "", button)
