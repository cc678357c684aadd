"""A load test's figures, as they come or as they were kept."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, Grid, GridRow, time_cell
from sendoff.gui.home.cards import section
from sendoff.gui.load.charts import Curve, TimeChart
from sendoff.gui.runner.wording import standing_of
from sendoff.gui.widgets.chart import as_count, as_time
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.figure import Figure
from sendoff.gui.widgets.layouts import column, form, row, top_aligned_row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tables import ROW_HEIGHT
from sendoff.model.load.results import Latency, LoadResult, rate_text, share_text
from sendoff.model.wording import duration_text
from sendoff.operations.areas.load_tests import SaveLoadReport, save_load_report

_TIMES = ("p50", "p95", "p99", "max")
_MOST_VISIBLE_ROWS = 12


class Table(QWidget):
    """A titled grid that is as high as its rows, and hidden without any."""

    def __init__(self, title: str, widths: dict[str, int]) -> None:
        super().__init__()
        self.grid = Grid(title)
        self._widths = widths
        self.setLayout(column(section(title, self.grid)))
        self.hide()

    def show_rows(self, rows: Sequence[GridRow]) -> None:
        self.grid.show_table(self._widths, rows)
        heading = self.grid.horizontalHeader().sizeHint().height()
        self.grid.setFixedHeight(heading + min(len(rows), _MOST_VISIBLE_ROWS) * ROW_HEIGHT + 2)
        self.setVisible(bool(rows))


class LoadView(QWidget):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._run_id = ""
        self._verdict = Label(role="strong")
        self._reason = Label(tone="muted", wraps=True, selectable=True)
        self._report = Button("Save report…", kind="quiet")
        self._warnings = Banner((0, 0, 0, 0))
        self._remarks = Label(tone="muted", role="note", wraps=True)
        self._tiles = [Figure() for _ in range(6)]
        self._charts = _charts()
        self._thresholds = Table("Thresholds", {"Outcome": 116, "Rule": 0, "Found": 140})
        self._steps = Table("Steps", {"Step": 0, "Count": 96, "Failed": 84, **dict.fromkeys(_TIMES, 84)})
        self._errors = Table("Errors", {"Count": 84, "Kind": 180, "Step": 180, "Example": 0})
        self._lay_out()
        self._report.clicked.connect(lambda: dialogs.attempt(self, self._save_report()))

    def show_result(self, result: LoadResult) -> None:
        is_going, standing = result.state == "running", standing_of(result)
        self._run_id = result.run_id
        self._verdict.say(standing.word, standing.tone)
        self._reason.setText(_progress_of(result) if is_going else result.reason or "")
        self._report.setEnabled(not is_going)
        self._warnings.warn("\n".join(text for text in result.warnings if text != result.reason))
        self._remarks.say(" ".join(result.remarks()))
        self._show_tiles(result)
        for chart in self._charts:
            chart.show_figures(result, is_going=is_going)

        self._thresholds.show_rows(list(_threshold_rows(result)))
        self._steps.show_rows(list(_step_rows(result)))
        self._errors.show_rows(list(_error_rows(result)))

    def _lay_out(self) -> None:
        heading = row(self._verdict, self._reason, self._report, spacing=12, grows=self._reason)
        tiles = top_aligned_row(*((tile, 1) for tile in self._tiles))
        tiles.setSpacing(8)
        charts = top_aligned_row(*((section(chart.accessibleName(), chart), 1) for chart in self._charts))
        charts.setSpacing(24)
        tables = (self._thresholds, self._steps, self._errors)
        self.setLayout(column(form(heading, self._warnings, tiles, self._remarks, charts, *tables)))

    def _show_tiles(self, result: LoadResult) -> None:
        requests, failed, throughput, *times = self._tiles
        requests.say("Requests", f"{result.requests:,}")
        share = f" ({share_text(result.error_percent)})" if result.failed else ""
        failed.say(f"Failed{share}", f"{result.failed:,}", "bad" if result.failed else "text")
        throughput.say("Throughput", rate_text(result.rps))
        for tile, name in zip(times, _TIMES, strict=False):
            tile.say(name, duration_text(getattr(result.latency, name)) if result.latency else "—")

    async def _save_report(self) -> None:
        path = await dialogs.choose_destination(self, "Save the report", Path.home() / f"{self._run_id}.html")
        await self._backend.run(save_load_report, SaveLoadReport(run_id=self._run_id, path=path))
        self._backend.remark(f"Saved {path.name}")


def _charts() -> list[TimeChart]:
    return [
        TimeChart(
            "Requests a second",
            as_count,
            Curve("all", "accent", lambda moment: moment.rps),
            Curve("failed", "bad", lambda moment: moment.failed_rps),
        ),
        TimeChart(
            "Latency",
            as_time,
            Curve("p50", "accent", lambda moment: moment.p50),
            Curve("p95", "text", lambda moment: moment.p95),
            Curve("p99", "muted", lambda moment: moment.p99),
        ),
        TimeChart("Active users", as_count, Curve("users", "accent", lambda moment: moment.users)),
    ]


def _progress_of(result: LoadResult) -> str:
    if not result.series:
        return "Starting the workers"
    at, shape = round(result.series[-1].at), result.shape
    if at >= shape.seconds:
        return "Waiting for the last answers"
    return f"{at} of {shape.seconds:g} s{', warming up' if at <= shape.warm_up else ''}"


def number_cell(count: int, *, is_bad: bool = False) -> Cell:
    return Cell(f"{count:,}", "bad" if is_bad and count else "text", is_data=True)


def time_cells(latency: Latency | None, names: Sequence[str]) -> Iterator[Cell]:
    return (time_cell(getattr(latency, name) if latency else None) for name in names)


def _threshold_rows(result: LoadResult) -> Iterator[GridRow]:
    for number, threshold in enumerate(result.thresholds):
        outcome = (
            Cell("Met", "good", "check-circle") if threshold.passed else Cell("Not met", "bad", "x-circle")
        )
        shown = Cell("Not yet", "muted") if result.state == "running" and not threshold.passed else outcome
        yield GridRow(str(number), (shown, Cell(threshold.rule, is_data=True), Cell(threshold.found)))


def _step_rows(result: LoadResult) -> Iterator[GridRow]:
    def line(name: Cell, count: int, failed: int, latency: Latency | None) -> GridRow:
        counts = number_cell(count), number_cell(failed, is_bad=True)
        return GridRow(name.text, (name, *counts, *time_cells(latency, _TIMES)))

    yield from (line(Cell(step.name), step.requests, step.failed, step.latency) for step in result.steps)
    if result.has_iterations_of_note and (whole := result.iteration).runs:
        yield line(Cell("Whole iterations", "muted"), whole.runs, whole.failed, whole.latency)


def _error_rows(result: LoadResult) -> Iterator[GridRow]:
    for error in result.errors:
        kind, example = Cell(error.kind, "bad", is_data=True), Cell(error.example, "muted")
        yield GridRow(
            f"{error.kind} {error.step}", (number_cell(error.count), kind, Cell(error.step), example)
        )
