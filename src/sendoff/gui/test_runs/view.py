"""One run of test files, going on or past: its verdict, its files and rows, and each one's steps."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.assist.offers import triage_button
from sendoff.gui.backend import Backend
from sendoff.gui.deploying.menu import show_pipeline
from sendoff.gui.environments.grid import Cell, Grid, GridRow, time_cell
from sendoff.gui.exporting.har import save_as_har
from sendoff.gui.panes import Arrangement, Panes
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.runner.exporting import REPORT_TITLES, export_report, warnings_of
from sendoff.gui.runner.wording import standing_of, totals_text
from sendoff.gui.test_runs.cells import heads, marked, note
from sendoff.gui.test_runs.launches import Launches
from sendoff.gui.test_runs.steps import StepList
from sendoff.gui.widgets.controls import Button, ElidedLabel, IconButton, Label, MenuButton
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Switch, column, frame, row, side_by_side
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.tabs import HEIGHT, Caption, TabBar
from sendoff.model.flows.passes import BAD_STATUSES, FlowPass
from sendoff.model.refs import Ref
from sendoff.operations.areas.flow_history import PASSES_AT_ONCE, OpenedPasses, OpenPasses, open_passes
from sendoff.reports.steps import row_text, short_path

_ALL, _FAILED = 0, 1
_POLL_MS = 400
_HAR, _PIPELINE, _TRACE = "har", "pipeline", "trace"
_EXPORTS = {**REPORT_TITLES, _HAR: "HAR", _TRACE: "Its trace…", _PIPELINE: "A CI pipeline…"}


class RunView(QWidget):
    """It holds one page of passes, and reads that again for as long as the run goes on."""

    def __init__(self, backend: Backend, run_id: str) -> None:
        super().__init__()
        self._backend = backend
        self._wanted = OpenPasses(run_id=run_id)
        self._opened: OpenedPasses | None = None

        self._verdict = Label(role="pill")
        self._totals = ElidedLabel(tone="muted")
        self._rerun = Button("Rerun failed", kind="quiet")
        self._triage = triage_button(backend, lambda: run_id)
        self._export = MenuButton.offering("Export", _EXPORTS)
        self._banner = Banner(margins=(PADDING, 0, PADDING, 12))
        self._kinds = TabBar("Results to show", padding=(6, 6))
        self._range = Label(tone="muted", role="note")
        self._previous = IconButton("caret-left", "Previous page")
        self._next = IconButton("caret-right", "Next page")
        self._passes = Grid("Files and rows")
        self._nothing = Placeholder()
        self._response = ResponsePane(backend)
        self._steps = StepList(backend, self._response)
        self._poll = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._lay_out()

        self._rerun.clicked.connect(self._rerun_failed)
        self._export.chosen.connect(self._export_as)
        self._kinds.currentChanged.connect(lambda: self._turn_to(0))
        self._previous.clicked.connect(lambda: self._turn_to(self._wanted.offset - PASSES_AT_ONCE))
        self._next.clicked.connect(lambda: self._turn_to(self._wanted.offset + PASSES_AT_ONCE))
        self._passes.selection_changed.connect(self._open_pass)
        self._poll.timeout.connect(self.reload)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        if self.isVisible():
            tasks.start(self, self._read(self._wanted), self._banner.report)

    def _lay_out(self) -> None:
        self._verdict.setAccessibleName("Verdict")
        self._totals.setAccessibleName("Totals")
        self._verdict.setFixedHeight(24)
        for part in (self._triage, self._rerun, self._export, self._range, self._previous, self._next):
            part.hide()  # until the run has been read
        for _ in (_ALL, _FAILED):
            self._kinds.addTab("")
        self._response.say("cursor", "Choose a step to see its response")

        lists = side_by_side(self._passes, self._steps, (1000, 1000))
        lists.setOrientation(Qt.Orientation.Vertical)
        self._lists, self._listing = lists, Switch(self._nothing, lists)
        pager = row(self._kinds, STRETCH, self._range, self._previous, self._next, spacing=4)
        left = frame(
            column(
                frame(pager, height=HEIGHT + 1),
                self._listing,
                spacing=8,
                margins=(12, 0, 12, 12),
                grows=self._listing,
            )
        )
        left.setMinimumWidth(420)
        summary = row(
            self._verdict,
            self._totals,
            self._triage,
            self._rerun,
            self._export,
            spacing=12,
            margins=(PADDING, 0, 12, 0),
        )
        panes = Panes(Arrangement(self), left, self._response)
        self.setLayout(column(frame(summary, "strip", 48), self._banner, panes, grows=panes))

    def _turn_to(self, offset: int) -> None:
        statuses = BAD_STATUSES if self._kinds.currentIndex() == _FAILED else ()
        self._wanted = self._wanted.model_copy(update={"offset": max(offset, 0), "statuses": statuses})
        self.reload()

    async def _read(self, wanted: OpenPasses) -> None:
        opened = await self._backend.run(open_passes, wanted)
        if wanted != self._wanted:
            return
        is_first = self._opened is None or not self._opened.passes
        self._opened = opened
        self._show_standing(opened)
        self._show_passes(opened)
        if is_first and (failed := next((it for it in opened.passes if it.status in BAD_STATUSES), None)):
            self._passes.select(_key_of(failed))
        if opened.run.state == "running":
            self._poll.start()

    def _show_standing(self, opened: OpenedPasses) -> None:
        run, standing = opened.run, standing_of(opened.run)
        total, failed = sum(opened.counts.values()), sum(opened.counts.get(it, 0) for it in BAD_STATUSES)
        is_over = run.state != "running"
        self._verdict.say(standing.word, standing.tone)
        self._totals.setText(totals_text(run))
        self._rerun.setVisible(is_over and failed > 0)
        self._triage.setVisible(is_over and failed > 0)
        self._export.setVisible(is_over)
        self._banner.warn(warnings_of(run) if is_over else "")
        self._kinds.set_caption(_ALL, Caption("All", count=f"{total:,}"))
        self._kinds.set_caption(
            _FAILED, Caption("Failed", count=f"{failed:,}", count_tone="bad" if failed else "muted")
        )

        listed, start = failed if self._wanted.statuses else total, self._wanted.offset
        end = start + len(opened.passes)
        self._range.setText(f"{start + 1:,} to {end:,} of {listed:,}")
        for part in (self._range, self._previous, self._next):
            part.setVisible(listed > PASSES_AT_ONCE)
        self._previous.setEnabled(start > 0)
        self._next.setEnabled(end < listed)

    def _show_passes(self, opened: OpenedPasses) -> None:
        rows = [GridRow(_key_of(ended), _cells(ended)) for ended in opened.passes]
        self._passes.show_rows(heads("File", "Time", "Note"), rows)
        self._passes.size_columns((0, 80, 0))
        self._listing.show_only(self._lists if rows else self._nothing)
        if self._wanted.statuses:
            self._nothing.say("check-circle", "Nothing has failed")
        else:
            self._nothing.say("hourglass", "No file has ended yet")

    def _open_pass(self) -> None:
        chosen = self._passes.selected_keys
        for ended in self._opened.passes if self._opened else ():
            if _key_of(ended) in chosen:
                self._steps.show_pass(ended)

    def _rerun_failed(self) -> None:
        if self._opened and (setup := self._opened.origin.tests):
            Launches.of(self._backend).repeat(self._opened.run.run_id, setup, only_failures=True)

    def _export_as(self, kind: str) -> None:
        run_id = self._wanted.run_id
        if kind == _PIPELINE:
            show_pipeline(self, self._backend, self._opened.run.ref if self._opened else None)
        elif kind == _TRACE:
            self._backend.go_to(Ref(kind="run", run_id=run_id), "trace")
        elif kind == _HAR:
            dialogs.attempt(self, save_as_har(self, self._backend, run_id=run_id))
        else:
            dialogs.attempt(self, export_report(self, self._backend, run_id, kind))


def _key_of(ended: FlowPass) -> str:
    """Two suites may run one file, at different times."""
    return f"{ended.path} {ended.iteration} {ended.started_at}"


def _cells(ended: FlowPass) -> list[Cell]:
    title = f"{ended.iteration:,}  {row_text(ended.row)}" if ended.row else short_path(ended.path)
    calm = short_path(ended.path) if ended.row else ended.name if ended.phase == "test" else ended.phase
    said = ": ".join(filter(None, (ended.failed_step, ended.error))) or calm
    return [marked(ended.status, title), time_cell(ended.duration_ms), note(ended.status, said)]
