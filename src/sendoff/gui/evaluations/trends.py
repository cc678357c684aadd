"""Each evaluator's mean score, run by run."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.widgets.chart import Column, ColumnChart
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import STRETCH, Slot, column, form, frame, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import Problem
from sendoff.model.evaluations.matrix import change_text
from sendoff.model.scores import score_text
from sendoff.model.wording import moment
from sendoff.operations.areas.evaluation_results import Point, ScoreTrend, Series, score_trend

_MOST_RUNS = 30
_CHART_HEIGHT = 132
_CHOICE_WIDTH = 320


class Trends(QWidget):
    run_picked = Signal(str)

    def __init__(self, backend: Backend, path: str) -> None:
        super().__init__()
        self.path = path
        self._backend = backend
        self._series: list[Series] | None = None
        self._variant, self._slot = Choice("Variant"), Slot()
        self._variant.setFixedWidth(_CHOICE_WIDTH)
        top = row(self._variant, STRETCH, margins=(16, 12, 16, 0))
        self.setLayout(column(top, self._slot, grows=self._slot))
        self._variant.chosen.connect(self._show_charts)
        backend.history_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        async def read() -> None:
            found = await self._backend.run(score_trend, ScoreTrend(evaluation=self.path, runs=_MOST_RUNS))
            if found.series != self._series:
                self._series, chosen = found.series, self._variant.key
                names = list(dict.fromkeys(series.variant or "" for series in found.series))
                self._variant.offer(Alternative(name, name) for name in names)
                self._variant.setVisible(bool(names))
                if chosen in names:
                    self._variant.select(chosen)
                self._show_charts()

        if self.isVisible():
            tasks.start(self, read(), self._report)

    def _show_charts(self) -> None:
        charts = [self._chart(it) for it in self._series or () if it.variant == self._variant.key]
        empty = "chart-line", "No scores yet", "Each finished run adds a bar for each evaluator."
        self._slot.put(form(*charts) if charts else Placeholder(*empty))

    def _chart(self, series: Series) -> QWidget:
        points = series.points
        chart = ColumnChart(f"Mean scores of {series.evaluator}", _CHART_HEIGHT)
        chart.show_columns(list(map(_column_for, points)), "{:g}".format, top=1)
        chart.picked.connect(partial(self._pick, points))
        change = change_text(points[-1].mean - points[-2].mean) if len(points) > 1 else ""
        latest = Label(score_text(points[-1].mean, points[-1].basis) + change, tone="muted")
        return frame(column(row(Label(series.evaluator, role="strong"), latest, STRETCH, spacing=8), chart))

    def _pick(self, points: list[Point], number: int) -> None:
        self.run_picked.emit(points[number].run_id)

    def _report(self, problem: Problem) -> None:
        self._series, placeholder = None, Placeholder()
        placeholder.report(problem)
        self._slot.put(placeholder)


def _column_for(point: Point) -> Column:
    when = moment(point.started_at)
    short = when.removeprefix("Today, ").partition(",")[0]
    told = f"{when}: {score_text(point.mean, point.basis)}, {point.passed:,} of {point.scored:,} passed"
    return Column(point.mean, 0 if point.passed < point.scored else None, told, short)
