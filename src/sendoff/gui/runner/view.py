"""One run, going on or past: its verdict, its response times, its results and each one's response."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.assist.offers import triage_button
from sendoff.gui.backend import Backend
from sendoff.gui.deploying.menu import show_pipeline
from sendoff.gui.exporting.har import save_as_har
from sendoff.gui.panes import Arrangement, Panes
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.runner.chart import LatencyChart
from sendoff.gui.runner.exporting import REPORT_TITLES, export_report, warnings_of
from sendoff.gui.runner.live import LiveRuns
from sendoff.gui.runner.record import RunRecord
from sendoff.gui.runner.results import ResultList
from sendoff.gui.runner.wording import SEPARATOR, progress_text, standing_now, totals_text
from sendoff.gui.widgets.controls import Button, ElidedLabel, FilterField, Label, MenuButton
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Switch, column, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.tabs import HEIGHT, Caption, TabBar
from sendoff.model.errors import Problem
from sendoff.model.wording import duration_text
from sendoff.operations.areas.history import NamesEntry, open_exchange
from sendoff.reports.breakdown import percentiles_of

_ALL, _FAILED = 0, 1
_TRACE = "trace"
_RETRY_MS = 200


class RunView(QWidget):
    def __init__(self, backend: Backend, runs: LiveRuns, record: RunRecord) -> None:
        super().__init__()
        self._backend = backend
        self._runs = runs
        self._record = record
        self._opened: int | None = None

        self._verdict = Label(role="pill")
        self._totals = ElidedLabel(tone="muted")
        self._rerun = Button("Rerun failed", kind="quiet")
        self._triage = triage_button(backend, lambda: record.run.run_id if record.run else "last")
        self._har = Button("Save as HAR", kind="quiet")
        self._ci = Button("Run in CI…", kind="quiet")
        self._export = MenuButton.offering("Export report", {**REPORT_TITLES, _TRACE: "Its trace…"})
        self._banner = Banner(margins=(PADDING, 0, PADDING, 12))
        self._progress = QProgressBar(textVisible=False)
        self._figures = ElidedLabel(tone="muted", role="note")
        self._figures.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._chart = LatencyChart(record)
        self._kinds = TabBar("Results to show", padding=(6, 6))
        self._filter = FilterField("Filter the results")
        self._results = ResultList(record)
        self._nothing = Placeholder()
        self._listing = Switch(self._results, self._nothing)
        self._response = ResponsePane(backend)
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._lay_out()

        self._rerun.clicked.connect(lambda: dialogs.attempt(self, self._rerun_failed()))
        self._har.clicked.connect(lambda: dialogs.attempt(self, self._save_as_har()))
        self._ci.clicked.connect(lambda: show_pipeline(self, backend, record.run.ref if record.run else None))
        self._export.chosen.connect(lambda suffix: dialogs.attempt(self, self._export_report(suffix)))
        self._kinds.currentChanged.connect(self._narrow)
        self._filter.textChanged.connect(self._narrow)
        self._results.selected.connect(self._open)
        self._chart.picked.connect(self._reveal)
        self._retry.timeout.connect(self._load_response)
        record.changed.connect(self._catch_up)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _lay_out(self) -> None:
        self._verdict.setAccessibleName("Verdict")
        self._totals.setAccessibleName("Totals")
        self._progress.setAccessibleName("Progress")
        self._verdict.setFixedHeight(24)
        self._filter.setFixedWidth(180)
        for _ in (_ALL, _FAILED):
            self._kinds.addTab("")
        self._response.say("cursor", "Choose a request to see its response")

        actions = row(self._triage, self._rerun, self._har, self._ci, self._export, spacing=4)
        summary = row(self._verdict, self._totals, actions, spacing=12, margins=(PADDING, 0, 12, 0))
        caption = row(Label("Response time", role="caption"), self._figures, spacing=12)
        chart = column(caption, self._chart, spacing=4, margins=(PADDING, 12, PADDING, 0))
        tools = frame(row(self._kinds, STRETCH, self._filter, margins=(10, 0, 8, 0)), "strip", HEIGHT + 1)
        listing = column(self._listing, margins=(0, 4, 0, 0))
        left = frame(column(chart, tools, listing, grows=listing))
        left.setMinimumWidth(340)
        panes = Panes(Arrangement(self), left, self._response)
        self.setLayout(column(frame(summary, height=48), self._banner, self._progress, panes, grows=panes))

    def _catch_up(self) -> None:
        if not self.isVisible():
            return
        record = self._record
        record.is_end_seen = not record.is_going
        self._results.catch_up()
        self._chart.catch_up()
        self._show_standing()
        self._show_figures()
        self._show_listing()

    def _show_standing(self) -> None:
        record, run, standing = self._record, self._record.run, standing_now(self._record)
        if self._verdict.text() != standing.word:
            self._verdict.say(standing.word, standing.tone)
        self._export.setVisible(run is not None and not record.is_going)
        self._ci.setVisible(bool(record.origin.setup or record.origin.tests) and not record.is_going)
        self._har.setVisible(bool(record.results) and not record.is_going)
        self._rerun.setVisible(bool(record.failures and record.origin.setup) and not record.is_going)
        self._triage.setVisible(bool(record.failures) and not record.is_going)
        self._progress.setRange(0, record.planned or 1)
        self._progress.setValue(min(len(record.results), record.planned) if record.is_going else 0)

        if record.is_going:
            self._totals.setText(SEPARATOR.join(filter(None, (progress_text(record), record.now_sending))))
        else:
            self._totals.setText(totals_text(run) if run else "Nothing was sent")
        if record.problem:
            self._banner.report(record.problem)
        elif run and not record.is_going:
            self._banner.warn(warnings_of(run))

    def _show_figures(self) -> None:
        record = self._record
        self._kinds.set_caption(_ALL, Caption("All", count=f"{len(record.results):,}"))
        failed = Caption(
            "Failed", count=f"{record.failures:,}", count_tone="bad" if record.failures else "muted"
        )
        self._kinds.set_caption(_FAILED, failed)
        if record.response_times:
            found = percentiles_of(record.response_times)
            named = {"median": found.p50_ms, "p95": found.p95_ms, "slowest": found.max_ms}
            self._figures.setText(
                SEPARATOR.join(f"{name} {duration_text(time)}" for name, time in named.items())
            )
            self._chart.setAccessibleDescription(self._figures.text())

    def _show_listing(self) -> None:
        is_filtered_out = self._results.is_empty and bool(self._record.results)
        self._listing.show_only(self._nothing if is_filtered_out else self._results)
        if is_filtered_out and self._filter.text():
            self._nothing.say("magnifying-glass", "Nothing matches")
        elif is_filtered_out:
            self._nothing.say("check-circle", "Nothing has failed")

    def _narrow(self) -> None:
        self._results.narrow(only_failures=self._kinds.currentIndex() == _FAILED, text=self._filter.text())
        self._show_listing()

    def _reveal(self, position: int) -> None:
        if not self._results.select(position):
            self._kinds.setCurrentIndex(_ALL)
            self._filter.clear()
            self._results.select(position)
        self._results.setFocus()

    def _open(self, position: int) -> None:
        if position != self._opened:
            self._opened = position
            self._chart.mark(position)
            self._load_response()

    def _load_response(self) -> None:
        position, was_going = self._opened, self._record.is_going

        async def load(history_id: str) -> None:
            exchange = await self._backend.run(open_exchange, NamesEntry(history_id=history_id))
            if position == self._opened:
                self._response.show_exchange(exchange)

        def report(problem: Problem) -> None:
            if position != self._opened:
                return
            if problem.code != "not_found":
                self._response.report(problem)
            elif was_going:  # a run writes to history in batches
                self._response.say("hourglass", "Reading the response")
                self._retry.start()
            else:
                self._response.say("clock-counter-clockwise", "History no longer has this response")

        if position is not None and not self._record.results[position].history_id:
            result = self._record.results[position]
            said = "\n".join(f"{it.name}: {it.message}" if it.message else it.name for it in result.checks)
            self._response.say("clock-counter-clockwise", "No response is kept", result.reason or said)
        elif position is not None:
            tasks.start(self, load(self._record.results[position].history_id), report)

    async def _rerun_failed(self) -> None:
        self._runs.repeat(self._record, only_failures=True)

    async def _save_as_har(self) -> None:
        if run := self._record.run:
            await save_as_har(self, self._backend, run_id=run.run_id)

    async def _export_report(self, suffix: str) -> None:
        if (run := self._record.run) and suffix == _TRACE:
            self._backend.go_to(run.ref, "trace")
        elif run:
            await export_report(self, self._backend, run.run_id, suffix)
