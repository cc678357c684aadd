"""What was sent and run on each day: totals, and a chart."""

from datetime import date

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.home.cards import section
from sendoff.gui.widgets.chart import Column, ColumnChart, as_count, as_time
from sendoff.gui.widgets.figure import Figure
from sendoff.gui.widgets.layouts import column, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.figures import Activity, Day
from sendoff.model.wording import counted, day_name, duration_text

_PERIODS = (7, 14, 30, 90)
_USUAL_PERIOD = 14
_MEASURES = {"requests": "Requests", "time": "Median time", "runs": "Runs"}
_CHART_HEIGHT = 136


class ActivitySection(QWidget):
    period_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._days: list[Day] = []
        self._measure = Choice("Chart", (Alternative(*measure) for measure in _MEASURES.items()), "quiet")
        self._period = Choice("Period", (Alternative(str(n), f"Last {n} days") for n in _PERIODS), "quiet")
        self._period.select(str(_USUAL_PERIOD))
        self._figures = [Figure() for _ in range(4)]
        self._chart = ColumnChart("Activity by day", _CHART_HEIGHT)

        content = row(*self._figures, spacing=8), self._chart
        self.setLayout(column(section("Activity", *content, tools=(self._measure, self._period))))
        self._measure.chosen.connect(self._draw)
        self._period.chosen.connect(self.period_changed)

    @property
    def day_count(self) -> int:
        return int(self._period.key)

    def show_activity(self, activity: Activity) -> None:
        totals = (
            ("Requests", activity.requests, False),
            ("Failed requests", activity.failed, True),
            ("Runs", activity.runs, False),
            ("Failed runs", activity.failed_runs, True),
        )
        for figure, (name, count, is_bad) in zip(self._figures, totals, strict=True):
            figure.say(name, f"{count:,}", "bad" if is_bad and count else "text")
        self._days = activity.days
        self._draw()

    def _draw(self) -> None:
        measure = self._measure.key
        columns = [_column(day, measure) for day in self._days]
        self._chart.show_columns(columns, as_time if measure == "time" else as_count)


def _column(day: Day, measure: str) -> Column:
    values = {
        "requests": (day.requests, day.failed),
        "time": (day.median_ms or 0, 0),
        "runs": (day.runs, day.failed_runs),
    }
    value, failed = values[measure]
    when = date.fromisoformat(day.date)
    return Column(value, failed or None, f"{day_name(when)}: {_described(day)}", f"{when.day} {when:%b}")


def _described(day: Day) -> str:
    facts = [f"{counted(day.requests, 'request')}, {day.failed:,} failed"]
    if day.median_ms is not None:
        facts.append(f"median {duration_text(day.median_ms)}")
    if day.runs:
        facts.append(f"{counted(day.runs, 'run')}, {day.failed_runs:,} failed")
    return "; ".join(facts)
