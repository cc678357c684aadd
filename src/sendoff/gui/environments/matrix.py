"""Every variable in every environment."""

from typing import Self

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.forms import Answers, Field, Form
from sendoff.gui.environments.grid import Cell, Grid, GridRow
from sendoff.gui.environments.overview import OverviewPage
from sendoff.gui.environments.secrets import ask_for_secret
from sendoff.gui.widgets.controls import Button, Tick
from sendoff.gui.widgets.layouts import STRETCH, ticked
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.templates import placeholder_for
from sendoff.model.wording import counted
from sendoff.operations.areas.environment_comparing import Matrix, MatrixCell, MatrixLine, open_matrix
from sendoff.operations.areas.environment_editing import NamesEnvironment, open_environment
from sendoff.operations.areas.environments import (
    EnvironmentSummary,
    SetEnvironmentVariable,
    set_environment_variable,
)
from sendoff.operations.arguments import Arguments

_FALLBACKS = {
    "workspace": "From the workspace",
    "workspace secret": "The workspace's secret",
    "global": "From your globals",
}


def _head_of(environment: EnvironmentSummary) -> Cell:
    if environment.production:
        return Cell(f"{environment.name}  ·  production", "bad", "warning-fill")
    return Cell(environment.name)


def _cell_of(line: MatrixLine, cell: MatrixCell) -> Cell:
    if cell.state == "set":
        return Cell("Secret", "muted", "lock-simple") if cell.is_secret else Cell(cell.value, is_data=True)
    if cell.is_secret:
        return Cell("Secret with no value", "warning", "lock-simple-open", wash="warning_wash")
    if line.fallback and not cell.is_gap:
        return Cell(_FALLBACKS[line.fallback], "muted", "arrow-elbow-left-up")
    if cell.state == "missing":
        return Cell("Missing", "bad", "x-circle", wash="bad_wash")
    return Cell(cell.state.capitalize(), "warning", "minus-circle", wash="warning_wash")


class MatrixPage(OverviewPage):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__(backend, destination, Grid("Variables by environment", is_by_cell=True))
        self._matrix = Matrix(environments=[], lines=[], unreadable=[])
        self._only_gaps = Tick("Only gaps")
        self._set = Button("Set the value…", tooltip="Of the selected cell (Enter)")
        self._edit = Button("Open its environment", kind="quiet")
        self.lay_out([], [ticked(self._only_gaps), STRETCH, self._edit, self._set])

        self._only_gaps.toggled.connect(self.show_rows)
        self._set.clicked.connect(lambda: self.attempt(self._fill()))
        self._edit.clicked.connect(lambda: backend.go_to(self._environment.ref))
        self.grid.opened.connect(self._set.click)
        self.grid.selection_changed.connect(self._enable_buttons)
        self._enable_buttons()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination)

    @property
    def caption(self) -> Caption:
        return Caption("Compare environments", icon="table")

    async def read(self) -> None:
        self._matrix = matrix = await self.backend.run(open_matrix, Arguments())
        gaps = sum(cell.is_gap for line in matrix.lines for cell in line.cells)
        sizes = (
            f"{counted(len(matrix.lines), 'variable')} in {counted(len(matrix.environments), 'environment')}"
        )
        self.summary.setText(f"{sizes}  ·  {counted(gaps, 'gap') if gaps else 'no gaps'}")
        broken = ", ".join(matrix.unreadable)
        self.banner.warn(f"Left out, because the file is broken: {broken}." if broken else "")
        self.show_rows()

    def show_rows(self) -> None:
        matrix = self._matrix
        rows = [
            GridRow(line.name, [_cell_of(line, cell) for cell in line.cells])
            for line in matrix.lines
            if line.has_gap or not self._only_gaps.isChecked()
            if self.matches(line.name, *(cell.value for cell in line.cells))
        ]
        self.grid.show_rows(list(map(_head_of, matrix.environments)), rows)
        self._enable_buttons()
        self.set_empty(not rows)
        if not matrix.lines:
            detail = "Make an environment with + in the Environments area, and give it variables."
            self.placeholder.say("table", "Nothing to compare yet", detail)
        elif self.filter.text():
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            self.placeholder.say(
                "check-circle", "No gaps", "Each variable has a value everywhere.", tone="good"
            )

    @property
    def _environment(self) -> EnvironmentSummary:
        return self._matrix.environments[self.grid.currentIndex().column()]

    def _enable_buttons(self) -> None:
        for button in (self._set, self._edit):
            button.setEnabled(bool(self.grid.selected_keys))

    async def _fill(self) -> None:
        line = next(line for line in self._matrix.lines if line.name in self.grid.selected_keys)
        cell, environment = line.cells[self.grid.currentIndex().column()], self._environment
        if cell.is_secret or (cell.state != "set" and line.is_for_a_secret):
            await ask_for_secret(self, self.backend, environment.id, line.name)
        else:
            await self._ask_for_value(line, environment)
        await self.backend.refresh()

    async def _ask_for_value(self, line: MatrixLine, environment: EnvironmentSummary) -> None:
        async def keep(answers: Answers) -> list[str]:
            value = answers.texts["Value"]
            change = SetEnvironmentVariable(environment=environment.id, name=line.name, value=value)
            return (await self.backend.run(set_environment_variable, change)).warnings

        # The matrix's own value may have parts masked, which must not find their way into the file.
        stored = await self.backend.run(open_environment, NamesEnvironment(environment=environment.id))
        written = {entry.name: entry.value for entry in stored.variables}.get(line.name, "")
        example = next((cell.value for cell in line.cells if cell.value), "")
        where = f'In the {"production " * environment.production}environment "{environment.name}".'
        form = Form(f"Set {placeholder_for(line.name)}", where, "Set", {"Value": Field(written, example)})
        if warnings := await form.submit(self, keep):
            self.backend.remark(" ".join(warnings))
