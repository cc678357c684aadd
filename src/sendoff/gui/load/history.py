"""Earlier load tests, and how their figures have moved."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, Grid, GridRow
from sendoff.gui.home.cards import section
from sendoff.gui.load.view import time_cells
from sendoff.gui.runner.wording import standing_of
from sendoff.gui.widgets.chart import Column, ColumnChart, as_count, as_time
from sendoff.gui.widgets.layouts import PADDING, Switch, column, frame, top_aligned_row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.model.load.results import PastLoadTest, rate_text, share_text
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_VERDICTS
from sendoff.model.wording import duration_text, local_time, moment
from sendoff.operations.areas.load_tests import LoadTestsOf, load_tests_of

_COLUMNS = {"Outcome": 124, "Time": 124, "Test": 0, "Rate": 92, "Errors": 72, "p95": 76, "Change": 176}
_MOST_LISTED, _MOST_CHARTED = 200, 40
_HEIGHT = 128


class LoadHistory(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._tests: list[PastLoadTest] = []
        self._charted: list[PastLoadTest] = []
        self._grid = Grid("Load tests")
        self._rates = ColumnChart("Throughput of the tests like the chosen one", _HEIGHT)
        self._times = ColumnChart("Their p95", _HEIGHT)

        charts = top_aligned_row(
            *((section(it.accessibleName(), it), 1) for it in (self._rates, self._times))
        )
        charts.setSpacing(32)
        self._content = frame(column(charts, self._grid, spacing=12, margins=PADDING, grows=self._grid))
        self._empty = Placeholder("gauge", "No load tests yet", "Each one that you run is kept here.")
        self._switch = Switch(self._empty, self._content)
        self.setLayout(column(self._switch))

        self._grid.selection_changed.connect(self._show_trend)
        self._grid.opened.connect(self._open_chosen)
        for chart in (self._rates, self._times):
            chart.picked.connect(lambda number: self._grid.select(self._charted[number].run_id))

    async def read(self, subject: Ref | None) -> None:
        """Without a subject, it lists all."""
        wanted = LoadTestsOf(subject=subject, limit=_MOST_LISTED)
        self._tests = (await self._backend.run(load_tests_of, wanted)).items
        self._grid.show_table(_COLUMNS, list(map(_row_of, self._tests)))
        self._switch.show_only(self._content if self._tests else self._empty)

    @property
    def _chosen(self) -> PastLoadTest | None:
        keys = self._grid.selected_keys
        return next((test for test in self._tests if test.run_id in keys), None)

    def _open_chosen(self) -> None:
        if chosen := self._chosen:
            self._backend.go_to(chosen.ref)

    def _show_trend(self) -> None:
        chosen = self._chosen
        alike = [it for it in self._tests if chosen and it.trend == chosen.trend and it.state == "finished"]
        self._charted = tests = list(reversed(alike[:_MOST_CHARTED]))
        self._rates.show_columns(_columns(tests, lambda test: test.rps, rate_text), as_count)
        self._times.show_columns(_columns(tests, _p95_of, duration_text), as_time)


def _p95_of(test: PastLoadTest) -> float:
    return test.latency.p95 if test.latency else 0


def _columns(
    tests: Sequence[PastLoadTest], read: Callable[[PastLoadTest], float], say: Callable[[float], str]
) -> list[Column]:
    return [
        Column(
            read(test),
            read(test) if test.verdict in BAD_VERDICTS else None,
            f"{moment(test.started_at)}: {say(read(test))}",
            f"{local_time(test.started_at):%d %b}",
        )
        for test in tests
    ]


def _row_of(test: PastLoadTest) -> GridRow:
    standing = standing_of(test)
    cells = (
        Cell(standing.word, standing.tone, standing.icon),
        Cell(moment(test.started_at)),
        Cell(" · ".join(filter(None, (test.target, test.load, test.environment)))),
        Cell(rate_text(test.rps), is_data=True),
        Cell(share_text(test.error_percent), "bad" if test.failed else "muted", is_data=True),
        *time_cells(test.latency, ["p95"]),
        Cell(test.change.summary if test.change else "", "muted"),
    )
    return GridRow(test.run_id, cells)
