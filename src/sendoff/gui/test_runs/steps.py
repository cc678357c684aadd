"""The steps of one pass through a file, and what came of the chosen one."""

from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, Grid, GridRow, time_cell
from sendoff.gui.look.tokens import OUTCOME_MARKS, status_tone
from sendoff.gui.response.pane import ResponsePane
from sendoff.gui.test_runs.cells import heads, marked, note
from sendoff.gui.test_runs.history import show_history
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import column, frame, row
from sendoff.gui.widgets.tabs import HEIGHT
from sendoff.model.errors import Problem
from sendoff.model.flows.passes import FlowPass
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult
from sendoff.operations.areas.flow_history import OpenPass, open_pass
from sendoff.operations.areas.history import NamesEntry, open_exchange
from sendoff.reports.report import messages_of
from sendoff.reports.steps import name_in_file, outcome_word, remarks_on, short_path


class StepList(QWidget):
    def __init__(self, backend: Backend, response: ResponsePane) -> None:
        super().__init__()
        self._backend = backend
        self._response = response
        self._pass: FlowPass | None = None
        self._results: list[RequestResult] = []
        self._opened: RequestResult | None = None
        self._grid = Grid("Steps")
        self._title = ElidedLabel(role="caption")
        history, design = Button("Its history", kind="quiet"), Button("Open in the designer", kind="quiet")
        strip = frame(row(self._title, history, design, spacing=4, margins=(12, 0, 0, 0)), height=HEIGHT)
        self.setLayout(column(strip, self._grid, grows=self._grid))

        history.clicked.connect(self._show_history)
        design.clicked.connect(self._show_in_designer)
        self._grid.opened.connect(self._show_in_designer)
        self._grid.selection_changed.connect(self._open)

    def show_pass(self, ended: FlowPass) -> None:
        if ended != self._pass:
            self._pass = ended
            self._title.setText(short_path(ended.path) + (f", row {ended.iteration:,}" if ended.row else ""))
            tasks.start(self, self._read(ended), self._response.report)

    @property
    def _chosen(self) -> RequestResult | None:
        return next((self._results[int(key)] for key in self._grid.selected_keys), None)

    async def _read(self, ended: FlowPass) -> None:
        wanted = OpenPass(run_id=ended.run_id, path=ended.path, row=ended.iteration)
        results = (await self._backend.run(open_pass, wanted)).items
        if ended != self._pass:
            return
        self._grid.clearSelection()
        self._results = results
        rows = [GridRow(str(place), _cells(result)) for place, result in enumerate(results)]
        self._grid.show_rows(heads("Step", "Answer", "Time", "Note"), rows)
        self._grid.size_columns((0, 76, 80, 0))
        self._grid.select(str(next((n for n, it in enumerate(results) if it.outcome in BAD_OUTCOMES), 0)))

    def _open(self) -> None:
        result = self._chosen
        if result is None or result is self._opened:
            return
        self._opened = result

        async def load() -> None:
            exchange = await self._backend.run(open_exchange, NamesEntry(history_id=result.history_id))
            if result is self._opened:
                self._response.show_exchange(exchange)

        def report(problem: Problem) -> None:
            if result is self._opened:
                self._describe(result, problem.message)

        if result.history_id:
            tasks.start(self, load(), report)
        else:
            self._describe(result)

    def _describe(self, result: RequestResult, *more: str) -> None:
        """For a step that has no response to show."""
        values = (
            f"{value.name} = {value.value[:200]}" for value in (result.step.values if result.step else ())
        )
        logs = (line.text for line in result.script_logs)
        facts = (*messages_of(result), result.reason, *remarks_on(result), *logs, *values, *more)
        title = f"{name_in_file(result)}: {outcome_word(result)}"
        self._response.say(OUTCOME_MARKS[result.outcome][0], title, "\n".join(filter(None, facts))[:2000])

    def _show_in_designer(self) -> None:
        if (result := self._chosen) and result.ref:
            self._backend.go_to(result.ref)

    def _show_history(self) -> None:
        if (result := self._chosen) and result.ref and result.step:
            step = next(iter(result.step.within), result.step.key) or None
            number = result.iteration if self._pass and self._pass.row else None
            show_history(self._backend, result.ref.replace(path=result.step.path, step=step), number)


def _cells(result: RequestResult) -> list[Cell]:
    assert result.step
    reason = None if result.outcome is Outcome.UNCHECKED else result.reason
    said = next(iter(messages_of(result)), reason) or ", ".join(remarks_on(result))
    answer = (
        Cell(str(result.status), status_tone(result.status), is_data=True)
        if result.status
        else Cell("" if result.is_request else result.step.type, "muted")
    )
    return [
        marked(result.outcome, name_in_file(result)),
        answer,
        time_cell(result.duration_ms),
        note(result.outcome, said),
    ]
