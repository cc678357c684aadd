"""How long the recent responses of a saved request took."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.history.environment_filter import EnvironmentFilter
from sendoff.gui.widgets.chart import Column, ColumnChart, as_time
from sendoff.gui.widgets.controls import ElidedLabel
from sendoff.gui.widgets.figure import Figure
from sendoff.gui.widgets.layouts import PADDING, column, form, row
from sendoff.gui.widgets.notices import Banner
from sendoff.model.figures import TimedSend
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange
from sendoff.model.wording import duration_text, moment
from sendoff.operations.areas.figures import ResponseTimeStats, response_time_stats, timed_sends

_CHART_HEIGHT = 160


class TimesView(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._ref: Ref | None = None
        self._sends: list[TimedSend] = []

        self._banner = Banner((0, 0, 0, 0))
        self._summary = ElidedLabel(role="strong")
        self._environment = EnvironmentFilter(backend)
        self._figures = [Figure("strong") for _ in range(5)]
        self._chart = ColumnChart("Recent response times", _CHART_HEIGHT)
        self._chart.setCursor(Qt.CursorShape.PointingHandCursor)
        fastest, median, mean, p95, slowest = self._figures
        figures = column(row(median, p95, spacing=8), row(fastest, mean, slowest, spacing=8), spacing=8)
        heading = row(self._summary, self._environment)
        parts = form(heading, self._banner, figures, self._chart, margins=(PADDING, 8, PADDING, PADDING))
        self.setLayout(column(parts))

        self._environment.chosen.connect(self._reload)
        self._chart.picked.connect(lambda number: backend.go_to(self._sends[number].ref))
        backend.history_changed.connect(self._reload)

    def show_exchange(self, exchange: Exchange) -> None:
        self._ref = exchange.ref
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        if self.isVisible() and self._ref:
            tasks.start(self, self._read(self._ref), self._banner.report)

    async def _read(self, ref: Ref) -> None:
        wanted = ResponseTimeStats.of(ref, self._environment.key)
        times = await self._backend.run(response_time_stats, wanted)
        self._sends = (await self._backend.run(timed_sends, wanted)).items
        self._banner.hide()
        self._summary.setText(times.summary())
        for figure, (name, time) in zip(self._figures, times.figures().items(), strict=True):
            figure.say(name, "—" if time is None else duration_text(time))
        self._chart.show_columns(list(map(_column, self._sends)), as_time, times.p50_ms)


def _column(send: TimedSend) -> Column:
    time = send.duration_ms if send.status else 0
    answer = f"{send.status} in {duration_text(time)}" if send.status else "no response"
    description = f"{moment(send.time)}: {answer}{', failed' * send.has_failed}"
    return Column(time, time if send.has_failed else None, description)
