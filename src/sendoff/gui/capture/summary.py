"""The captured traffic in numbers, by host and by program."""

from collections.abc import Iterator

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, Grid, GridRow, time_cell
from sendoff.gui.widgets.layouts import PADDING, column
from sendoff.model.wording import size_text
from sendoff.operations.areas.capture_reading import Figures, Tally, debugger_stats
from sendoff.operations.traffic_arguments import Filters

_COLUMNS = {"Of": 0, "Exchanges": 96, "Failed": 80, "Received": 96, "Median": 88, "95th": 88}


class SummaryView(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._grid = Grid("Captured traffic in numbers")
        self.setLayout(column(self._grid, margins=PADDING))

    def showEvent(self, event: QShowEvent) -> None:
        async def read() -> None:
            figures = await self._backend.run(debugger_stats, Filters())
            self._grid.show_table(_COLUMNS, list(_rows(figures)))

        dialogs.attempt(self, read())


def _rows(figures: Figures) -> Iterator[GridRow]:
    yield _row("all", "All traffic", figures)
    for heading, groups in (("Hosts", figures.hosts), ("Programs", figures.programs)):
        if groups:
            yield GridRow(heading, [Cell(heading)])
        yield from (_row(f"{heading} {group.name}", group.name, group) for group in groups)


def _row(key: str, title: str, tally: Tally) -> GridRow:
    cells = (
        Cell(title),
        Cell(f"{tally.exchanges:,}", is_data=True),
        Cell(f"{tally.failed:,}", "bad" if tally.failed else "muted", is_data=True),
        Cell(size_text(tally.body_bytes), is_data=True),
        time_cell(tally.median_ms),
        time_cell(tally.p95_ms),
    )
    return GridRow(key, cells)
