"""The same tests in several environments, as a terminal shows them."""

from collections.abc import Iterator

from sendoff.cli.cells import styled_verdict
from sendoff.cli.display import Line, Styled, say, show_table, write
from sendoff.cli.exchanges import mark
from sendoff.cli.flow_progress import STOPPING
from sendoff.cli.runs import ConsoleReporter
from sendoff.model.events import RunEvent, RunFinished, RunStarted
from sendoff.model.flows.matrix import Matrix, MatrixValue, StepCell
from sendoff.model.runs import Run
from sendoff.model.wording import cut_after, duration_text
from sendoff.reports.steps import short_path

_LONGEST_VALUE = 40
_DIFFERENCES: dict[bool | None, Styled] = {True: ("differs", "yellow"), False: "", None: ("unknown", "dim")}


class MatrixProgress:
    """The runs go on at once, so their steps are shown only at the end."""

    def __init__(self, console: ConsoleReporter) -> None:
        self._console = console

    def __call__(self, event: RunEvent) -> None:
        if isinstance(event, RunStarted | RunFinished):
            state = "started" if isinstance(event, RunStarted) else event.run.state
            self._console.write([[(f"{_where(event.run)}: {state}", "dim")]], is_result=False)

    def show_stopping(self) -> None:
        self._console.write([STOPPING], is_result=False)

    def show_end(self, report: Matrix) -> None:
        show_matrix(report, is_ascii=self._console.is_ascii)


def show_matrix(matrix: Matrix, *, is_ascii: bool = False) -> None:
    names = list(map(_where, matrix.environments))
    steps = (
        (step.name, *(_cell(cell, is_ascii) for cell in step.cells), _DIFFERENCES[step.differs])
        for step in matrix.steps
    )
    show_table(("Step", *names, ""), steps)
    if matrix.values:
        say()
        has_files = len({value.path for value in matrix.values}) > 1
        show_table(("Value", *names, ""), (_value_row(value, has_files) for value in matrix.values))
    write(_summary(matrix), is_result=True)


def _where(run: Run) -> str:
    return run.environment or "No environment"


def _cell(cell: StepCell, is_ascii: bool) -> Styled:
    if cell.outcome is None:
        return "not reached", "dim"
    symbol, style = mark(cell.outcome, is_ascii=is_ascii)
    time = "skipped" if cell.outcome == "skipped" else duration_text(cell.duration_ms or 0)
    return " ".join(filter(None, (symbol, str(cell.status or ""), time))), style


def _value_row(value: MatrixValue, has_files: bool) -> Line:
    name = (f"{short_path(value.path)}: " if has_files else "") + ("output " * value.is_output) + value.name
    texts = (cell.value and " ".join(cell.value.split()) for cell in value.cells)
    cells = (("not set", "dim") if text is None else cut_after(text, _LONGEST_VALUE) for text in texts)
    return [name, *cells, _DIFFERENCES[value.differs]]


def _summary(matrix: Matrix) -> Iterator[Line]:
    yield []
    width = max(len("Comparison"), *(len(_where(run)) for run in matrix.environments)) + 2
    for run in matrix.environments:
        facts = f"  {duration_text(run.duration_ms)}  {run.run_id}"
        yield [(f"{_where(run):<{width}}", "dim"), styled_verdict(run.verdict), (facts, "dim")]
        if run.error:
            yield [" " * width, f"{run.failed_step}: " if run.failed_step else "", run.error]
    for file in matrix.files or ():
        yield [(f"{'Wrote':<{width}}", "dim"), file]
    yield [(f"{'Comparison':<{width}}", "dim"), matrix.id]
    reason = f"  {matrix.reason}" if matrix.reason else ""
    yield [(f"{'Verdict':<{width}}", "dim"), styled_verdict(matrix.verdict), reason]
