"""Tokens and cost, as a table."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.widgets.controls import ElidedLabel, Label
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Slot, column, frame, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.llm.usage import USE_HEADINGS, Used
from sendoff.operations.areas.models import Days, ai_usage

_GROUPINGS = ("task", "model", "surface", "day")
_PERIODS = {"1": "Today", "7": "The last 7 days", "30": "The last 30 days"}


class UsageView(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._grouping = Choice("Group the use", (Alternative(it, f"By {it}") for it in _GROUPINGS))
        self._period = Choice("Period", (Alternative(*pair) for pair in _PERIODS.items()))
        self._period.select("7")
        self._table, self._today = Slot(), Label(tone="muted", wraps=True)
        choices = row(self._grouping, self._period, STRETCH, spacing=8)
        self.setLayout(column(choices, self._table, self._today, spacing=12))
        for choice in (self._grouping, self._period):
            choice.chosen.connect(self.renew)

    def renew(self) -> None:
        tasks.start(self, self._read(), lambda problem: self._today.say(problem.message, "bad"))

    async def _read(self) -> None:
        usage = await self._backend.run(ai_usage, Days(days=int(self._period.key)))
        rows = getattr(usage, f"by_{self._grouping.key}")
        empty = "No model has been used in that time."
        self._table.put(_table(self._grouping.key.capitalize(), rows) if rows else Label(empty, tone="muted"))
        self._today.say(usage.today.in_words, "muted")


def _table(heading: str, rows: list[Used]) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setHorizontalSpacing(PADDING)
    grid.setColumnStretch(0, 1)
    grid.addWidget(Label(heading, tone="muted", role="caption"), 0, 0)
    for place, title in enumerate(USE_HEADINGS, 1):
        grid.addWidget(Label(title, tone="muted", role="caption"), 0, place, Qt.AlignmentFlag.AlignRight)
    for number, used in enumerate(rows, 1):
        grid.addWidget(ElidedLabel(used.name), number, 0)
        for place, figure in enumerate(used.figures, 1):
            grid.addWidget(Label(figure), number, place, Qt.AlignmentFlag.AlignRight)
    return frame(grid)
