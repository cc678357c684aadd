"""A run of an evaluation: each variant's figures, and cases by variants against a baseline."""

from typing import cast, get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow
from sendoff.gui.evaluations.detail import CellDetail
from sendoff.gui.evaluations.section import ICON
from sendoff.gui.look.tokens import OUTCOME_MARKS
from sendoff.gui.runner.wording import standing_of, when_text
from sendoff.gui.widgets.controls import Button, FilterField
from sendoff.gui.widgets.layouts import PADDING, Switch, column, frame, side_by_side, top_aligned_row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tables import ROW_HEIGHT
from sendoff.model.errors import Problem
from sendoff.model.evaluations.matrix import VARIANT_HEADINGS, Filter, MatrixCell
from sendoff.model.runs import Run
from sendoff.operations.areas.evaluation_results import (
    EvalMatrix,
    ExportBaseline,
    ListEvaluationRuns,
    Matrix,
    eval_matrix,
    export_eval_baseline,
    list_evaluation_runs,
)

_NO_BASELINE, _PREVIOUS, _VARIANT = "none", "previous", "variant "
_MOST_RUNS, _MOST_ROWS, _MOST_VARIANTS_IN_VIEW = 50, 500, 4
_VARIANT_WIDTHS = (0, 168, 248, 104, 76, 92)


class Results(QWidget):
    """Of the evaluation at `path`, or else of the one run that it is given."""

    def __init__(self, backend: Backend, path: str = "", run: Run | None = None) -> None:
        super().__init__()
        self.path = path
        self._backend = backend
        self._runs = [run] if run else []
        self._wanted_run = self._saved = ""
        self._matrix = Matrix(items=[])
        self._reading = tasks.Reading(self, self._read, self._report)

        self._run, self._baseline, self._filter = Choice("Run to show"), Choice("Baseline"), Choice("Show")
        self._search = FilterField("Filter the cases")
        self._keep = Button("Save as baseline", kind="quiet", tooltip="Write this run to a file, for CI")
        self._variants, self._grid = Grid("Variants"), Grid("Cases by variants", is_by_cell=True)
        self._detail, self._banner, self._placeholder = (
            CellDetail(backend),
            Banner((0, 0, 0, 0)),
            Placeholder(),
        )
        self._lay_out()

        for choice in (self._run, self._baseline, self._filter):
            choice.chosen.connect(self.reload)
        self._search.textChanged.connect(self.reload)
        self._keep.clicked.connect(lambda: dialogs.attempt(self, self._save_as_baseline()))
        self._grid.selection_changed.connect(self._show_current_cell)
        self._detail.reviewed.connect(self.reload)
        backend.history_changed.connect(self.reload)

    def show_run(self, run_id: str) -> None:
        self._wanted_run = run_id
        self.reload()

    def reload(self) -> None:
        self._reading.ask(now=self.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def _lay_out(self) -> None:
        tools = top_aligned_row((self._run, 3), (self._baseline, 3), (self._filter, 2), (self._search, 2))
        tools.setSpacing(8)
        tools.setAlignment(self._search, Qt.AlignmentFlag.AlignVCenter)
        tools.addWidget(self._keep)
        cases = frame(column(self._grid, margins=(0, 0, 8, 0)))
        panes = side_by_side(cases, self._detail, (640, 340))
        parts = column(tools, self._banner, self._variants, panes, spacing=12, grows=panes)
        parts.setContentsMargins(PADDING, 12, PADDING, PADDING)
        self._content = frame(parts)
        self._switch = Switch(self._placeholder, self._content)
        self.setLayout(column(self._switch))

    async def _read(self) -> None:
        if self.path:
            listing = ListEvaluationRuns(evaluation=self.path, limit=_MOST_RUNS)
            found = await self._backend.run(list_evaluation_runs, listing)
            self._runs, self._saved = found.items, found.baseline or ""
        if not self._runs:
            keys = Command.SEND.shortcut
            self._placeholder.say(ICON, "No runs yet", "Run it to see each case's answers.", keys=keys)
            self._switch.show_only(self._placeholder)
            return

        _renew(self._run, [_alternative_for(run) for run in self._runs], self._wanted_run)
        self._wanted_run = "" if self._wanted_run == self._run.key else self._wanted_run
        run = next((run for run in self._runs if run.run_id == self._run.key), self._runs[0])
        self._matrix = await self._backend.run(eval_matrix, self._question(run))
        self._keep.setVisible(bool(self.path))
        self._keep.setEnabled(run.state == "finished")
        self._offer_choices(run)
        self._show_matrix(run)
        self._switch.show_only(self._content)

    async def _save_as_baseline(self) -> None:
        wanted = ExportBaseline(run=self._run.key)
        if self._saved:
            options = [dialogs.CANCEL, dialogs.Option("Replace", "primary")]
            message = f"This run takes the place of the one in {self._saved}."
            await dialogs.Dialog(self, "Replace the baseline?", message, options).choice()
        written = await self._backend.run(export_eval_baseline, wanted)
        self._backend.remark(f"Wrote {written.path}. Commit it, for CI to use.")
        self.reload()

    def _question(self, run: Run) -> EvalMatrix:
        chosen = self._baseline.key or _PREVIOUS
        is_variant = chosen.startswith(_VARIANT)
        if is_variant and all(it.run_id != run.run_id for it in self._matrix.variants):
            chosen, is_variant = _PREVIOUS, False  # another run may not have that variant
            self._baseline.select(chosen)
        return EvalMatrix(
            runs=(run.run_id,),
            baseline="" if is_variant or chosen == _NO_BASELINE else chosen,
            baseline_variant=chosen.removeprefix(_VARIANT) if is_variant else "",
            filter=cast(Filter, self._filter.key or "all"),
            search=self._search.text(),
            limit=_MOST_ROWS,
        )

    def _offer_choices(self, shown: Run) -> None:
        matrix = self._matrix
        variants = [Alternative(_VARIANT + it.name, f"Against {it.name}") for it in matrix.variants]
        others = (_alternative_for(run, "Against ") for run in self._runs if run.run_id != shown.run_id)
        usual = Alternative(_PREVIOUS, "Against the previous run"), Alternative(_NO_BASELINE, "No baseline")
        saved = [Alternative(self._saved, "Against the saved baseline")] if self._saved else []
        _renew(self._baseline, [*usual, *saved, *(variants if len(variants) > 1 else ()), *others])
        counts = ((name, matrix.counts[name]) for name in get_args(Filter))
        _renew(
            self._filter, [Alternative(name, f"{name.capitalize()} ({count:,})") for name, count in counts]
        )

    def _show_matrix(self, run: Run) -> None:
        matrix = self._matrix
        figures = [GridRow(it.name, list(map(Cell, it.words))) for it in matrix.variants]
        self._variants.show_rows(list(map(Cell, VARIANT_HEADINGS)), figures)
        self._variants.size_columns(_VARIANT_WIDTHS)
        self._variants.clearSelection()
        heading = self._variants.horizontalHeader().sizeHint().height()
        self._variants.setFixedHeight(heading + min(len(figures), _MOST_VARIANTS_IN_VIEW) * ROW_HEIGHT + 2)

        rows = [GridRow(row.title, list(map(_cell_for, row.cells))) for row in matrix.items]
        self._grid.show_rows([Cell(variant.name) for variant in matrix.variants], rows)
        self._show_current_cell()
        if run.state not in ("finished", "running"):
            self._banner.warn(run.reason or "")
        elif matrix.next_cursor:
            self._banner.inform(
                f"These are the first {_MOST_ROWS} of {matrix.total:,} cases. Filter for others."
            )
        else:
            self._banner.hide()

    def _show_current_cell(self) -> None:
        index, rows = self._grid.currentIndex(), self._matrix.items
        is_there = index.isValid() and index.row() < len(rows)
        self._detail.show_cell(rows[index.row()].cells[index.column()] if is_there else None)

    def _report(self, problem: Problem) -> None:
        self._baseline.select(_PREVIOUS)  # the one that was chosen may be what has gone
        self._placeholder.report(problem)
        self._switch.show_only(self._placeholder)


def _renew(choice: Choice, alternatives: list[Alternative], wanted: str = "") -> None:
    """It keeps what is chosen while that is on offer. An open list is left alone."""
    keys, chosen = [it.key for it in alternatives], choice.key
    if not choice.view().isVisible():
        choice.offer(alternatives)
        choice.select(next((key for key in (wanted, chosen) if key in keys), keys[0]))


def _alternative_for(run: Run, prefix: str = "") -> Alternative:
    return Alternative(run.run_id, f"{prefix}{when_text(run)} · {standing_of(run).word}")


def _cell_for(cell: MatrixCell) -> Cell:
    if cell.outcome is None:
        return Cell("missing", "muted", "minus-circle") if cell.change else NOTHING
    icon, tone = OUTCOME_MARKS[cell.outcome]
    score = cell.outcome.value if cell.score is None else f"{cell.score:.2f} {cell.basis}"
    moved = f"{abs(cell.score_change):.2f}" if cell.score_change else ""
    change = {"regressed": f"↓{moved}", "improved": f"↑{moved}", "new": "new"}.get(cell.change or "")
    review = cell.review
    rated = f"{'agent says' if review.is_agent else 'rated'} {review.rating}" if review else ""
    text = " · ".join(filter(None, (score, change, rated)))
    return Cell(text, tone, icon, wash="bad_wash" if cell.change == "regressed" else None)
