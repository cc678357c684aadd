"""One test over its latest runs, and the tests that are flaky."""

from typing import Self

from sendoff.gui.actions import Command
from sendoff.gui.assist.offers import open_task
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow, time_cell
from sendoff.gui.environments.overview import OverviewPage
from sendoff.gui.look.tokens import status_tone
from sendoff.gui.runner.wording import SEPARATOR
from sendoff.gui.test_runs.cells import heads, marked, note
from sendoff.gui.widgets.chart import Column, ColumnChart, as_time
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import STRETCH
from sendoff.gui.widgets.numbers import NumberField
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.flows.history import Appearance, FlakyTest
from sendoff.model.flows.passes import BAD_STATUSES
from sendoff.model.refs import Ref
from sendoff.model.wording import counted, duration_text, exact_moment, local_time
from sendoff.operations.areas.flow_history import FlakyTests, TestHistory, flaky_tests, test_history
from sendoff.reports.steps import short_path

_RUNS_SHOWN = 50
_CHART_HEIGHT = 132


def show_history(backend: Backend, ref: Ref, row: int | None) -> None:
    """`ref` is of a file or a step, and `row` the number of its data row, if it has data."""
    backend.destination_wanted.emit(Destination(screen="test history", ref=ref, row=row))


class HistoryPage(OverviewPage):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__(backend, destination, Grid("Runs of the test"))
        self._ref = destination.ref or Ref(kind="test")
        self._runs: list[Appearance] = []
        self._chart = ColumnChart("Time in each run", _CHART_HEIGHT)
        self._row = NumberField("Data row", 1)
        self._row.setFixedWidth(88)
        self._row.show_value(destination.row or 1)
        design = Button("Open in the designer", kind="quiet")
        self.lay_out([design], [STRETCH, Label("Data row", tone="muted"), self._row], self._chart)

        design.clicked.connect(lambda: backend.go_to(self._ref))
        self._row.textChanged.connect(self.reload)
        self._chart.picked.connect(lambda place: self.grid.select(self._runs[-1 - place].run_id))
        self.grid.opened.connect(self._open_run)
        backend.moved.connect(self._follow_move)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination)

    @property
    def caption(self) -> Caption:
        return Caption(self._ref.step or short_path(self._ref.path or ""), icon="clock-counter-clockwise")

    async def read(self) -> None:
        wanted = TestHistory(
            file=self._ref.path or "", step=self._ref.step or "", row=self._row.value, limit=_RUNS_SHOWN
        )
        track = await self.backend.run(test_history, wanted)
        self._runs = track.runs
        facts = (
            f"{track.passed:,} passed, {track.failed:,} failed",
            counted(track.flips, "flip"),
            f"{track.passed_after_retry:,} passed after a retry" if track.passed_after_retry else "",
            f"median {duration_text(track.median_ms)}" if track.median_ms else "",
            "flaky" if track.is_flaky else "",
        )
        self.banner.hide()
        self.title.setText(track.title)
        self.summary.setText(SEPARATOR.join(filter(None, facts)))
        self._chart.setVisible(bool(track.runs))
        self._chart.show_columns([_column(run) for run in reversed(track.runs)], as_time, track.median_ms)
        self.show_rows()

    def show_rows(self) -> None:
        rows = [GridRow(run.run_id, _run_cells(run)) for run in self._runs]
        rows = [it for it in rows if self.matches(*(cell.text for cell in it.cells))]
        self.grid.show_rows(heads("Outcome", "When", "Environment", "Status", "Time", "Note"), rows)
        self.grid.size_columns((112, 164, 116, 68, 84, 0))
        self.set_empty(not rows)
        if self._runs:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say("play-circle", "It has not been run yet", "Each run of it is listed here.")

    def _follow_move(self, old: Ref, new: Ref) -> None:
        if old.path == self._ref.path:
            self._ref = self._ref.replace(path=new.path)
            self._destination = self._destination.replace(ref=self._ref)
            self.changed.emit()

    def _open_run(self) -> None:
        for run_id in self.grid.selected_keys:
            self.backend.go_to(Ref(kind="run", run_id=run_id))


class FlakyPage(OverviewPage):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__(backend, destination, Grid("Flaky tests"))
        self._tests: dict[str, FlakyTest] = {}
        self._doubt: str | None = None
        self._open = Button("Show its history", tooltip="Enter")
        self._analyse = Button("Why is it flaky?")
        self._analyse.setEnabled(False)
        self.lay_out([], [STRETCH, self._analyse, self._open])

        self._analyse.clicked.connect(self._open_analysis)
        self._open.clicked.connect(self._show_history)
        self.grid.opened.connect(self._show_history)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination)

    @property
    def caption(self) -> Caption:
        return Caption("Flaky tests", icon="shuffle")

    async def read(self) -> None:
        found = await self.backend.run(flaky_tests, FlakyTests().unpaged())
        self._tests, self._doubt = {test.test_id: test for test in found.items}, found.reason
        self.summary.setText("Steps that keep changing their result, or that passed only after a retry")
        self.banner.warn((found.reason or "") if found.items else "")
        self.show_rows()

    def show_rows(self) -> None:
        rows = [GridRow(key, _flaky_cells(it)) for key, it in self._tests.items() if self.matches(it.title)]
        self.grid.show_rows(
            heads("Test", "Latest runs, oldest first", "Flips", "Retried", "Environments"), rows
        )
        self.grid.size_columns((0, 188, 60, 72, 128))
        self._open.setEnabled(bool(rows))
        self._analyse.setEnabled(bool(rows))
        self.set_empty(not rows)
        if self._tests:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        elif self._doubt:
            self.placeholder.say("question", "Nothing to go by yet", self._doubt)
        else:
            self.placeholder.say("check-circle", "No test is flaky", tone="good")

    def _open_analysis(self) -> None:
        """Of the worst one, unless another is selected."""
        test = self._tests[next(iter(self.grid.selected_keys or self._tests))]
        open_task(self.backend, Command.ANALYSE_FLAKY, test.ref, test.row)

    def _show_history(self) -> None:
        for key in self.grid.selected_keys:
            show_history(self.backend, self._tests[key].ref, self._tests[key].row)


def _column(run: Appearance) -> Column:
    failed = run.duration_ms if run.outcome in BAD_STATUSES else None
    description = f"{exact_moment(run.started_at)}: {run.outcome} in {duration_text(run.duration_ms)}"
    return Column(run.duration_ms, failed, description, f"{local_time(run.started_at):%H:%M}")


def _run_cells(run: Appearance) -> list[Cell]:
    status = Cell(str(run.status), status_tone(run.status), is_data=True) if run.status else NOTHING
    said = run.message or (counted(run.attempts, "attempt") if run.attempts > 1 else "")
    where = Cell(run.environment) if run.environment else NOTHING
    return [
        marked(run.outcome),
        Cell(exact_moment(run.started_at)),
        where,
        status,
        time_cell(run.duration_ms),
        note(run.outcome, said),
    ]


def _flaky_cells(test: FlakyTest) -> list[Cell]:
    return [
        Cell(test.title + (f", row {test.row:,}" if test.row else ""), icon="shuffle"),
        Cell("".join("✓" if has_passed else "✗" for has_passed in test.recent), is_data=True),
        Cell(f"{test.flips:,}", is_data=True),
        Cell(f"{test.passed_after_retry:,}", is_data=True),
        Cell(", ".join(test.environments), "muted"),
    ]
