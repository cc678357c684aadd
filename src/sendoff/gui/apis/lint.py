"""The mistakes in an API's document, beside its text."""

from sendoff.gui.apis.section import GridSection
from sendoff.gui.apis.severities import severity_cell
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, GridRow
from sendoff.gui.widgets.controls import Label, Tick
from sendoff.gui.widgets.layouts import column, frame, side_by_side, ticked
from sendoff.gui.widgets.viewer import TextViewer
from sendoff.model.refs import Ref
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.areas.api_lint import LintProblem, lint_with_text


class LintSection(GridSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        super().__init__(backend, ref, "Mistakes", {"Level": 104, "Line": 76, "Problem": 0})
        self._problems: dict[str, LintProblem] = {}
        self._text: str | None = None
        self._only_errors = Tick("Only errors")
        self._viewer = TextViewer("The document")
        self._message, self._rule = Label(), Label(tone="muted", role="note")
        self._message.setWordWrap(True)
        self._about = frame(column(self._message, self._rule, spacing=4, margins=(12, 8, 0, 8)))
        place = frame(column(self._about, self._viewer, grows=self._viewer))
        self.lay_out(ticked(self._only_errors), body=side_by_side(self.listing, place, (500, 420)))

        self._only_errors.toggled.connect(self._list)
        self.grid.selection_changed.connect(self._show_place)
        self.grid.opened.connect(self._viewer.setFocus)
        self._viewer.filled.connect(self._show_place)

    async def read(self) -> None:
        found = await self.backend.run(lint_with_text, NamesApi(spec=self.spec))
        self._problems = {f"{it.rule} {it.pointer} {it.message}": it for it in found.lint.problems}
        if found.text != self._text:
            self._text = found.text
            self._viewer.show_text(found.text, "json" if found.is_json else "yaml")
        self.show_outcome(found.lint.verdict, str(found.lint.summary))
        self._list()

    def _list(self) -> None:
        only_errors = self._only_errors.isChecked()
        rows = [
            GridRow(
                key, [severity_cell(it.level), Cell(str(it.line), "muted", is_data=True), Cell(it.message)]
            )
            for key, it in self._problems.items()
            if it.level == "error" or not only_errors
        ]
        self.show_rows(rows, "check-circle", "No errors" if only_errors else "No problems")
        self._show_place()

    def _show_place(self) -> None:
        problem = next(filter(None, map(self._problems.get, self.grid.selected_keys)), None)
        self._about.setVisible(problem is not None)
        if problem is None or self._text is None:
            return
        self._message.setText(problem.message)
        self._rule.setText(f"{problem.rule}  ·  line {problem.line}, column {problem.column}")
        if self._viewer.text.is_complete:
            line_start = len(self._text) - len(self._text.split("\n", problem.line - 1)[-1])
            start = min(line_start + problem.column - 1, len(self._text))
            self._viewer.reader.select(self._viewer.text.line_end(start), start, with_context=True)
