"""A monitor's uptime by day and its response times by run."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.home.cards import section
from sendoff.gui.widgets.chart import Column, ColumnChart, as_time
from sendoff.gui.widgets.layouts import top_aligned_row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.monitors import MonitorResult, UptimeDay, percent_text
from sendoff.model.wording import counted, day_name, duration_text, local_time, moment

_PERIODS = (7, 14, 30, 90)
_USUAL_PERIOD = 14
_RUNS_CHARTED = 60
_HEIGHT = 128


class Charts(QWidget):
    period_changed = Signal()
    run_picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._charted: list[MonitorResult] = []
        self._period = Choice("Period", (Alternative(str(n), f"Last {n} days") for n in _PERIODS), "quiet")
        self._period.select(str(_USUAL_PERIOD))
        self._uptime = ColumnChart("Uptime by day", _HEIGHT)
        self._latency = ColumnChart("Response time by run", _HEIGHT)

        layout = top_aligned_row(
            (section("Uptime", self._uptime, tools=[self._period]), 1),
            (section("Response time of each run (p95)", self._latency), 1),
        )
        layout.setSpacing(32)
        self.setLayout(layout)
        self._period.chosen.connect(self.period_changed)
        self._latency.picked.connect(lambda number: self.run_picked.emit(self._charted[number]))

    @property
    def day_count(self) -> int:
        return int(self._period.key)

    def show_figures(self, days: Sequence[UptimeDay], newest_first: Sequence[MonitorResult]) -> None:
        self._charted = list(reversed(newest_first[:_RUNS_CHARTED]))
        self._uptime.show_columns(list(map(_day_column, days)), lambda share: f"{share:g}%")
        self._latency.show_columns(list(map(_run_column, self._charted)), as_time)


def _day_column(day: UptimeDay) -> Column:
    """A day with runs is a whole bar, of which the downtime is red."""
    when = date.fromisoformat(day.date)
    facts = f"{percent_text(day.uptime)}, {day.failed:,} of {counted(day.runs, 'run')} failed"
    down = 100 - day.uptime if day.failed and day.uptime is not None else None
    said = f"{day_name(when)}: {facts if day.runs else 'no runs'}"
    return Column(0 if day.uptime is None else 100, down, said, _day_label(when))


def _run_column(result: MonitorResult) -> Column:
    time = result.p95_ms or 0
    said = f"{moment(result.time)}: {result.status}, {duration_text(time) if time else 'no response'}"
    when = local_time(result.time)
    is_recent = datetime.now().astimezone() - when < timedelta(days=1)
    label = f"{when:%H:%M}" if is_recent else _day_label(when)
    return Column(time, time if result.status == "failed" else None, said, label)


def _day_label(day: date) -> str:
    return f"{day.day} {day:%b}"
