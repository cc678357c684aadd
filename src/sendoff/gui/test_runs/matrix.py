"""The same tests in several environments, as a grid of steps and values."""

from collections.abc import Iterator

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow
from sendoff.gui.look.tokens import VERDICT_TONES
from sendoff.gui.runner.wording import standing_of
from sendoff.gui.test_runs.cells import marked
from sendoff.gui.widgets.controls import ElidedLabel, Label, Tick
from sendoff.gui.widgets.layouts import PADDING, column, frame, row, ticked
from sendoff.gui.widgets.notices import Banner
from sendoff.model.flows.matrix import Matrix, MatrixRun, StepCell
from sendoff.model.wording import duration_text
from sendoff.operations.areas.flow_history import OpenPasses, open_passes
from sendoff.operations.areas.flow_scaling import FlowScaleResult, flow_scale_result
from sendoff.reports.steps import short_path

_USE = "Double-click a step to open it in the designer, or a result to open that environment's run."


class MatrixView(QWidget):
    def __init__(self, backend: Backend, run_id: str) -> None:
        """`run_id` is that of any of its runs."""
        super().__init__()
        self._backend = backend
        self._run_id = run_id
        self._matrix: Matrix | None = None
        self._verdict = Label(role="pill")
        self._reason = ElidedLabel(tone="muted")
        self._only_differences = Tick("Only differences")
        self._banner = Banner((0, 0, 0, 0))
        self._grid = Grid("Steps by environment")

        self._verdict.setFixedHeight(24)
        summary = row(
            self._verdict, self._reason, ticked(self._only_differences), spacing=12, grows=self._reason
        )
        use = Label(_USE, tone="muted", role="note", wraps=True)
        parts = (frame(summary, height=40), self._banner, self._grid, use)
        self.setLayout(column(*parts, spacing=8, margins=(PADDING, 4, PADDING, 12), grows=self._grid))

        self._only_differences.toggled.connect(self._show_rows)
        self._grid.opened.connect(self._open)
        backend.history_changed.connect(self.reload)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        if self.isVisible() and (self._matrix is None or self._matrix.is_running):
            tasks.start(self, self._read(), self._banner.report)

    async def _read(self) -> None:
        group = (await self._backend.run(open_passes, OpenPasses(run_id=self._run_id))).origin.group
        self._matrix = matrix = (await self._backend.run(flow_scale_result, FlowScaleResult(id=group))).matrix
        assert matrix
        reason = matrix.reason or "Every step ended the same everywhere."
        if matrix.is_running:
            self._verdict.say("Running", "accent")
        elif any(run.state == "cancelled" for run in matrix.environments):
            self._verdict.say("Stopped", "warning")
            reason = "It was stopped before the end, so not every step can be compared."
        else:
            self._verdict.say(matrix.verdict.capitalize(), VERDICT_TONES[matrix.verdict])
        self._reason.setText(reason)
        self._show_rows()

    def _show_rows(self) -> None:
        if matrix := self._matrix:
            self._grid.show_rows([Cell("Step"), *map(_head, matrix.environments)], list(self._rows(matrix)))

    def _rows(self, matrix: Matrix) -> Iterator[GridRow]:
        shows_all = not self._only_differences.isChecked()
        for step in matrix.steps:
            if step.differs or shows_all:
                yield GridRow(step.name, [_title(step.name, step.differs), *map(_step_cell, step.cells)])

        values = [value for value in matrix.values if value.differs is not False or shows_all]
        has_files = len({value.path for value in values}) > 1
        if values:
            yield GridRow("", [Cell("Values")])
        for value in values:
            name = f"{short_path(value.path)}: " * has_files + "output " * value.is_output + value.name
            cells = (NOTHING if it.value is None else Cell(it.value, is_data=True) for it in value.cells)
            yield GridRow(f"value {value.path} {name}", [_title(name, value.differs), *cells])

    def _open(self) -> None:
        if self._matrix and (place := self._grid.currentIndex().column()) > 0:
            self._backend.go_to(self._matrix.environments[place - 1].ref)
        elif self._matrix:
            chosen = (step for step in self._matrix.steps if step.name in self._grid.selected_keys)
            if step := next(chosen, None):
                self._backend.go_to(step.ref)


def _head(run: MatrixRun) -> Cell:
    standing = standing_of(run)
    return Cell(run.environment or "No environment", standing.tone, standing.icon)


def _title(name: str, differs: bool | None) -> Cell:
    if differs is None:
        return Cell(f"{name} (can no longer be compared)", "muted", "question")
    return Cell(name, "warning", "arrows-left-right", wash="warning_wash") if differs else Cell(name)


def _step_cell(cell: StepCell) -> Cell:
    if cell.outcome is None:
        return NOTHING
    figures = (str(cell.status or ""), duration_text(cell.duration_ms) if cell.duration_ms else "")
    return marked(cell.outcome, "  ·  ".join(filter(None, figures)))
