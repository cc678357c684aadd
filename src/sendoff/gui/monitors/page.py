"""One monitor: how it stands, its uptime and response times, and its runs or its requests."""

from itertools import starmap
from typing import Self

from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.grid import Cell, Grid, GridRow, time_cell
from sendoff.gui.environments.overview import OverviewPage
from sendoff.gui.look.tokens import method_tone
from sendoff.gui.monitors import commands
from sendoff.gui.monitors.charts import Charts
from sendoff.gui.monitors.wording import STANDINGS, is_on, switch_title
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.figure import Figure
from sendoff.gui.widgets.layouts import STRETCH, column, frame, top_aligned_row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.errors import SendoffError
from sendoff.model.monitors import MonitorResult, percent_text
from sendoff.model.refs import Ref
from sendoff.model.wording import counted, moment
from sendoff.operations.areas.monitors import (
    MonitorRequests,
    MonitorResults,
    MonitorSummary,
    MonitorUptime,
    NamesMonitor,
    WatchedRequest,
    monitor_requests,
    monitor_results,
    monitor_uptime,
    open_monitor,
)

_VIEWS = (Alternative("runs", "Runs"), Alternative("requests", "Requests"))
_RUN_COLUMNS = {"Status": 116, "Time": 144, "Took": 84, "p95": 84, "Notes": 0}
_REQUEST_COLUMNS = {"Method": 76, "Request": 200, "Failed": 92, "Median": 84, "p95": 84, "Latest failure": 0}
_MOST_RUNS = 200
_NOT_ON_HERE = "It was not saved on this machine, so the app does not run it until you turn it on."


class MonitorPage(OverviewPage):
    def __init__(self, backend: Backend, monitor: MonitorSummary) -> None:
        super().__init__(backend, Destination(ref=monitor.ref), Grid("Results"))
        self._monitor = monitor
        self._results: list[MonitorResult] = []
        self._requests: list[WatchedRequest] = []
        self._view = Choice("Show", _VIEWS, "quiet")
        self._state, self._uptime, self._last_run, self._next_run = (Figure() for _ in range(4))
        self._charts = Charts()
        self._notice = Banner((0, 0, 0, 0))
        self._toggle, self._edit = Button("Pause", kind="quiet"), Button("Edit…", kind="quiet")
        self._run = Button("Run now", kind="primary")
        self.lay_out([self._toggle, self._edit, self._run], [self._view, STRETCH], self._overview())

        self._toggle.clicked.connect(lambda: self.attempt(commands.switch(backend, self._monitor)))
        self._edit.clicked.connect(lambda: self.attempt(commands.edit(self, backend, self._monitor)))
        self._run.clicked.connect(self.send)
        self._view.chosen.connect(self.reload)
        self._charts.period_changed.connect(self.reload)
        self._charts.run_picked.connect(self._select_run)
        self.grid.opened.connect(self._open_row)
        backend.history_changed.connect(self.reload)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        assert destination.ref, "it is opened only for a monitor"
        named = NamesMonitor(monitor=destination.ref.path or "")
        return cls(backend, await backend.run(open_monitor, named))

    @property
    def caption(self) -> Caption:
        return Caption(self._monitor.name, icon="activity")

    def send(self) -> None:
        async def run() -> None:
            self._run.setEnabled(False)
            self.banner.hide()
            try:
                await commands.run_now(self.backend, self._monitor)
            except (SendoffError, CancelledError):
                self._run.setEnabled(True)
                raise
            self._run.setEnabled(True)

        if self._run.isEnabled():
            self.attempt(run())

    async def read(self) -> None:
        run, path = self.backend.run, self._monitor.path
        self._monitor = await run(open_monitor, NamesMonitor(monitor=path))
        uptime = await run(monitor_uptime, MonitorUptime(monitor=path, days=self._charts.day_count))
        self._results = (await run(monitor_results, MonitorResults(monitor=path, limit=_MOST_RUNS))).items
        if self._view.key == "requests":
            self._requests = (await run(monitor_requests, MonitorRequests(monitor=path).unpaged())).items

        self._uptime.say(f"Uptime over {counted(uptime.runs, 'run')}", percent_text(uptime.uptime))
        self._charts.show_figures(uptime.days, self._results)
        self._charts.setVisible(bool(self._results))
        self._show_monitor()
        self.show_rows()
        self.changed.emit()

    def show_rows(self) -> None:
        if self._view.key == "runs":
            columns, rows = _RUN_COLUMNS, list(map(_run_row, self._results))
        else:
            columns, rows = _REQUEST_COLUMNS, list(starmap(_request_row, enumerate(self._requests)))
        shown = [row for row in rows if self.matches(*(cell.text for cell in row.cells))]
        self.grid.show_table(columns, shown)
        self.set_empty(not shown)
        if rows:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say(
                "activity", "No runs yet", "Run it now, or wait for its schedule.", keys=Command.SEND.shortcut
            )

    def _overview(self) -> QWidget:
        figures = self._state, self._uptime, self._last_run, self._next_run
        tiles = top_aligned_row(*((figure, 1) for figure in figures))
        tiles.setSpacing(8)
        return frame(column(self._notice, tiles, self._charts, spacing=12))

    def _show_monitor(self) -> None:
        monitor, last, settings = self._monitor, self._monitor.last_result, self._monitor.settings
        self.title.setText(monitor.name)
        facts = [monitor.subject, monitor.environment, monitor.schedule]
        if settings and settings.alert:
            facts.append(f"alerts after {counted(settings.alert.after, 'failure')}")
        if settings and settings.saved_by:
            facts.append(f"with the restrictions of {settings.saved_by.name}")
        self.summary.setText("  ·  ".join(filter(None, facts)))

        standing = STANDINGS[monitor.state]
        self._state.say("State", standing.word, standing.tone)
        self._last_run.say("Last run", moment(last.time) if last else "—")
        self._next_run.say(
            "Next run", moment(monitor.next_run_at) if monitor.next_run_at and is_on(monitor) else "—"
        )
        self._toggle.setText(switch_title(monitor))
        for button in (self._toggle, self._edit):
            button.setEnabled(settings is not None)

        if monitor.problem:
            self._notice.report(monitor.problem)
        else:
            self._notice.inform("" if monitor.runs_in_app or monitor.state == "paused" else _NOT_ON_HERE)

    def _select_run(self, result: MonitorResult) -> None:
        self._view.select("runs")
        self.show_rows()
        self.grid.select(result.time)

    def _open_row(self) -> None:
        for key in self.grid.selected_keys:
            if self._view.key == "runs":
                self.backend.go_to(next(result.ref for result in self._results if result.time == key))
            elif (request := self._requests[int(key)]).history_id:
                self.backend.go_to(Ref(kind="history", history_id=request.history_id))
            elif request.ref:
                self.backend.go_to(request.ref)


def _run_row(result: MonitorResult) -> GridRow:
    standing = STANDINGS[result.status]
    cells = (
        Cell(standing.word, standing.tone, standing.icon),
        Cell(moment(result.time)),
        time_cell(result.duration_ms),
        time_cell(result.p95_ms),
        Cell(result.remarks, "muted"),
    )
    return GridRow(result.time, cells)


def _request_row(number: int, request: WatchedRequest) -> GridRow:
    cells = (
        Cell(request.method, method_tone(request.method), is_data=True),
        Cell(request.name),
        Cell(f"{request.failures} of {request.sends}", "bad" if request.failures else "muted"),
        time_cell(request.median_ms),
        time_cell(request.p95_ms),
        Cell(request.latest_failure or "", "muted"),
    )
    return GridRow(str(number), cells)
