"""One cell of the matrix in full, and what a person thinks of it."""

from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.response.checks import fact_of_check
from sendoff.gui.widgets.controls import Button, text_field
from sendoff.gui.widgets.layouts import STRETCH, Switch, column, frame, row
from sendoff.gui.widgets.notices import Banner, Placeholder
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.evaluations.matrix import MatrixCell
from sendoff.model.evaluations.reviews import Review
from sendoff.model.llm.answers import in_dollars
from sendoff.model.refs import Ref
from sendoff.model.results import CheckResult
from sendoff.model.runs import RequestResult
from sendoff.model.scores import score_text
from sendoff.model.wording import duration_text
from sendoff.operations.areas.evaluation_results import EvalMatrix, eval_matrix
from sendoff.operations.areas.evaluation_reviews import ReviewResult, review_result

_NAME_WIDTH = 88


class CellDetail(QWidget):
    reviewed = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._cell: MatrixCell | None = None
        self._sheet, self._banner = Sheet("The answer and its scores"), Banner((0, 0, 0, 0))
        self._note = text_field("Review note", "Why it is good or bad")
        self._clear = Button("Clear", kind="quiet", tooltip="Take your rating away")
        good, bad, exchange = (
            Button("Good"),
            Button("Bad"),
            Button("Open", kind="quiet", tooltip="In history"),
        )
        good.clicked.connect(lambda: self._rate("good"))
        bad.clicked.connect(lambda: self._rate("bad"))
        self._clear.clicked.connect(lambda: self._rate("none"))
        exchange.clicked.connect(self._open_exchange)

        buttons = row(good, bad, self._clear, STRETCH, exchange, spacing=4)
        review = frame(column(self._banner, self._note, buttons, spacing=8, margins=12), "footer")
        self._content = frame(column(self._sheet, review, grows=self._sheet))
        self._placeholder = Placeholder()
        self._switch = Switch(self._placeholder, self._content)
        self.setLayout(column(self._switch))
        self.show_cell(None)

    def show_cell(self, cell: MatrixCell | None) -> None:
        shown, self._cell = self._cell, cell
        if cell is None or cell.result is None:
            self._placeholder.say("table", "Not in this run" if cell else "Choose a cell")
            self._switch.show_only(self._placeholder)
        elif cell != shown:
            tasks.start(self, self._read(cell), self._banner.report)

    async def _read(self, cell: MatrixCell) -> None:
        found = await self._backend.run(eval_matrix, EvalMatrix(run=cell.run_id, result=cell.result or ""))
        if cell != self._cell or found.result is None:
            return
        reviews = found.reviews or []
        own = next((review for review in reviews if not review.is_agent), None)
        self._sheet.show_groups(_groups(found.result, cell, reviews))
        self._note.setText(own.note if own else "")
        self._clear.setVisible(own is not None)
        self._banner.hide()
        self._switch.show_only(self._content)

    def _rate(self, rating: Literal["good", "bad", "none"]) -> None:
        async def rate(cell: MatrixCell) -> None:
            note = "" if rating == "none" else self._note.text()
            given = ReviewResult(run_id=cell.run_id, result=cell.result or "", rating=rating, note=note)
            await self._backend.run(review_result, given)
            self.reviewed.emit()

        if self._cell:
            tasks.start(self, rate(self._cell), self._banner.report)

    def _open_exchange(self) -> None:
        self._backend.go_to(Ref(kind="history", history_id=self._cell.result if self._cell else None))


def _groups(result: RequestResult, cell: MatrixCell, reviews: list[Review]) -> list[Group]:
    assert result.case, "it is a result of an evaluation"
    case, error = result.case, result.error
    answer = Fact("!", error.message, "bad", error.hint) if error else Fact("", case.answer or "(empty)")
    figures = {
        "variant": result.folder,
        "score": cell.score_words,
        "baseline": cell.baseline_outcome and f"{cell.baseline_outcome}; now {cell.change}",
        "time": result.status and duration_text(result.duration_ms),
        "tokens": case.tokens and f"{case.tokens:,}",
        "cost": (case.tokens or case.cost) and in_dollars(case.cost),
    }
    rated = [
        Fact(it.rating, f"by {it.reviewer}", "good" if it.rating == "good" else "bad", it.note)
        for it in reviews
    ]
    return [
        Group("Answer", [answer], are_names_marks=True),
        Group("Reviews", rated, name_width=_NAME_WIDTH),
        Group("Scores", list(map(_fact_of, result.checks)), are_names_marks=True),
        Group("Case", [Fact(name, value) for name, value in case.inputs.items()], name_width=_NAME_WIDTH),
        Group(
            "Figures", [Fact(name, text) for name, text in figures.items() if text], name_width=_NAME_WIDTH
        ),
    ]


def _fact_of(check: CheckResult) -> Fact:
    """A pass says no more than its score, unless a judge gave a reason."""
    fact = fact_of_check(check)
    if check.score is None:
        return fact
    detail = fact.detail if not check.passed or check.basis == "model-judged" else ""
    return fact._replace(value=f"{check.name}: {score_text(check.score, check.basis)}", detail=detail)
