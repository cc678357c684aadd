"""The results of a run, as a list and as totals."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import OUTCOME_MARKS, status_tone
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.results import Outcome, RequestResult, Run
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.wording import counted, duration_text

_COMPLAINT_HEIGHT = 20


def totals_text(run: Run) -> str:
    totals = run.totals
    shortfalls = {
        "without a response": totals.requests_failed,
        "unverified": totals.unverified,
        "unchecked": totals.unchecked,
    }
    parts = (
        _with_details(counted(totals.requests, "request"), shortfalls),
        _with_details(counted(totals.checks, "check"), {"failed": totals.checks_failed}),
        f"{totals.skipped:,} skipped" if totals.skipped else "",
        counted(totals.script_errors, "script error") if totals.script_errors else "",
        duration_text(run.duration_ms),
    )
    return "  ·  ".join(filter(None, parts))


def _with_details(total: str, counts: dict[str, int]) -> str:
    details = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    return f"{total} ({details})" if details else total


def _title(result: RequestResult) -> str:
    return PATH_SEPARATOR.join(filter(None, (result.folder, result.name)))


def _complaint(result: RequestResult) -> str:
    """The first thing that went wrong, if anything did."""
    problems = (result.error, *result.script_errors, *(side.error for side in result.side_requests))
    if problem := next(filter(None, problems), None):
        return problem.message

    check = next((check for check in result.checks if check.status not in ("passed", "skipped")), None)
    if check is None:
        return ""
    # A declared check's message repeats its name. A script's says only what was unequal.
    is_named_apart = check.type == "script" and check.message
    return f"{check.name}: {check.message}" if is_named_apart else check.message or check.name


class _ResultDelegate(RowDelegate):
    height = 32

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        result: RequestResult = index.data(SUBJECT)
        line = Line(painter, QRect(area.left(), area.top(), area.width(), self.height))
        line.icon(*OUTCOME_MARKS[result.outcome])
        line.method(result.method)
        if result.status is not None:
            line.text(duration_text(result.duration_ms), "muted", theme.data_font(11), width=56, at_end=True)
            line.text(str(result.status), status_tone(result.status), theme.data_font(11), at_end=True)
        elif result.outcome is Outcome.SKIPPED:
            line.text("skipped", "muted", theme.data_font(11), at_end=True)
        line.text(index.data())

        if complaint := _complaint(result):
            below = area.adjusted(32 + METHOD_WIDTH, self.height - 6, 0, -6)
            Line(painter, below).text(complaint, "bad", theme.text_font(12))


class ResultList(QListWidget):
    selected = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        show_as_rows(self, "Results", _ResultDelegate)
        self.setViewportMargins(0, 8, 0, 0)
        self.setMinimumWidth(320)
        self.currentItemChanged.connect(self._announce)
        self.verticalScrollBar().rangeChanged.connect(self._follow_the_end)

    @property
    def current(self) -> RequestResult | None:
        item = self.currentItem()
        return item.data(SUBJECT) if item else None

    def add(self, result: RequestResult, *, is_repeated: bool) -> None:
        complaint = _complaint(result)
        item = QListWidgetItem(_title(result) + (f"  #{result.iteration}" if is_repeated else ""))
        item.setData(SUBJECT, result)
        item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{item.text()}: {result.outcome}. {complaint}")
        item.setSizeHint(_ResultDelegate.row_size(_COMPLAINT_HEIGHT if complaint else 0))
        self.addItem(item)

    def _announce(self) -> None:
        if self.current:
            self.selected.emit(self.current)

    def _follow_the_end(self, _: int, end: int) -> None:
        if self.current is None:
            self.verticalScrollBar().setValue(end)
