"""The results of a run, as a list that can be narrowed."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QPainter

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import OUTCOME_MARKS, status_tone
from sendoff.gui.runner.record import RunRecord
from sendoff.gui.runner.table import RowTable
from sendoff.gui.widgets.rows import METHOD_WIDTH, SUBJECT, Index, Line, RowDelegate
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.wording import duration_text
from sendoff.reports.report import messages_of, title_of

_TOP = QModelIndex()
_LONGEST_LINE = 300


def label_of(result: RequestResult, record: RunRecord) -> str:
    return title_of(result) + (f"  #{result.iteration}" if record.is_repeated else "")


def _complaint(result: RequestResult) -> str:
    """The first thing that went wrong, if anything did."""
    doubt = result.reason if result.outcome is Outcome.UNVERIFIED else None
    return next(iter(messages_of(result)), doubt or "")[:_LONGEST_LINE].partition("\n")[0]


class _ResultModel(QAbstractListModel):
    def __init__(self, record: RunRecord) -> None:
        super().__init__()
        self.positions: list[int] = []
        """Where in the run each row's result is."""

        self._record = record
        self._considered = 0
        self._only_failures = False
        self._words: Sequence[str] = ()

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.positions)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        result = self._record.results[self.positions[index.row()]]
        if role == Qt.ItemDataRole.DisplayRole:
            return label_of(result, self._record)
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{label_of(result, self._record)}: {result.outcome}. {_complaint(result)}"
        return result if role == SUBJECT else None

    def narrow(self, *, only_failures: bool, words: Sequence[str]) -> None:
        self.beginResetModel()
        self._only_failures, self._words = only_failures, words
        self.positions, self._considered = [], 0
        self.endResetModel()
        self.catch_up()

    def catch_up(self) -> None:
        results = self._record.results
        new = [place for place in range(self._considered, len(results)) if self._is_wanted(results[place])]
        self._considered = len(results)
        if new:
            self.beginInsertRows(_TOP, len(self.positions), len(self.positions) + len(new) - 1)
            self.positions += new
            self.endInsertRows()

    def _is_wanted(self, result: RequestResult) -> bool:
        if self._only_failures and result.outcome not in BAD_OUTCOMES:
            return False
        if not self._words:
            return True
        text = (
            f"{result.method} {label_of(result, self._record)} {result.url} {result.status or ''}".casefold()
        )
        return all(word in text for word in self._words)


class _ResultDelegate(RowDelegate):
    height = 44

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        result: RequestResult = index.data(SUBJECT)
        first = Line(painter, area.adjusted(0, 4, 0, -20))
        first.icon(*OUTCOME_MARKS[result.outcome])
        first.method(result.method)
        if result.status is not None:
            first.text(duration_text(result.duration_ms), "muted", theme.data_font(11), width=56, at_end=True)
            first.text(str(result.status), status_tone(result.status), theme.data_font(11), at_end=True)
        elif result.outcome is Outcome.SKIPPED:
            first.text("skipped", "muted", theme.data_font(11), at_end=True)
        first.text(index.data())

        second = Line(painter, area.adjusted(32 + METHOD_WIDTH, 23, 0, -4))
        if complaint := _complaint(result):
            second.text(complaint, OUTCOME_MARKS[result.outcome][1], theme.text_font(12))
        else:
            second.text(result.url[:_LONGEST_LINE], "muted", theme.data_font(11))


class ResultList(RowTable):
    """While a run goes on, it keeps the newest result in view, until the person picks one or scrolls up."""

    selected = Signal(int)
    """Carries the result's position in the run."""

    def __init__(self, record: RunRecord) -> None:
        self._results = _ResultModel(record)
        super().__init__("Results", self._results, _ResultDelegate)
        self._record = record
        self._last_end = 0
        self.selectionModel().selectionChanged.connect(self._announce)
        self.verticalScrollBar().rangeChanged.connect(self._follow_the_end)

    @property
    def is_empty(self) -> bool:
        return not self._results.positions

    @property
    def position(self) -> int | None:
        chosen = self.selectedIndexes()
        return self._results.positions[chosen[0].row()] if chosen else None

    def catch_up(self) -> None:
        self._results.catch_up()

    def narrow(self, *, only_failures: bool, text: str) -> None:
        position = self.position
        self._results.narrow(only_failures=only_failures, words=text.casefold().split())
        if position is not None:
            self.select(position)

    def select(self, position: int) -> bool:
        """False if that result is filtered out."""
        is_listed = position in self._results.positions
        if is_listed:
            self.go_to_row(self._results.positions.index(position))
        return is_listed

    def _announce(self) -> None:
        if self.position is not None:
            self.selected.emit(self.position)

    def _follow_the_end(self, _: int, end: int) -> None:
        bar = self.verticalScrollBar()
        if self._record.is_going and self.position is None and bar.value() >= self._last_end:
            bar.setValue(end)
        self._last_end = end
