"""A row of the tree of tests: what it says, and how it is painted."""

from typing import cast

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from sendoff.gui.designer.blocks import BLOCKS
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import OUTCOME_MARKS, Token
from sendoff.gui.tree.rows import indent_of
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import METHOD_WIDTH, Index, Line, RowDelegate
from sendoff.model.results import Outcome
from sendoff.operations.areas.flow_organising import Twig

CARET_WIDTH = 18
ICONS = {"folder": "folder", "flow": "flow-arrow", "suite": "list-bullets"}

_MARK_SIZE = 14
_GAP = 6
_MARKS: dict[str, tuple[str, Token]] = {outcome.value: mark for outcome, mark in OUTCOME_MARKS.items()}


class Row(QTreeWidgetItem):
    def __init__(self, twig: Twig, depth: int) -> None:
        super().__init__()
        self.twig = twig
        self.depth = depth
        if twig.children:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)

    def data(self, column: int, role: int) -> object:
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return self.twig.name
            case Qt.ItemDataRole.ToolTipRole:
                return plain_tooltip(f"{self.twig.name}\n{self._description}")
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return self._description
            case Qt.ItemDataRole.SizeHintRole:
                return RowDelegate.row_size()
        return None

    @property
    def _description(self) -> str:
        twig = self.twig
        lines = (
            twig.detail or twig.kind,
            f"{twig.problem.message} {twig.problem.hint}".strip() if twig.problem else "",
            twig.tool and f"Offered to agents as {twig.tool}",
            twig.status and f"Latest run: {twig.status}",
        )
        return "\n".join(filter(None, lines))


class TwigDelegate(RowDelegate):
    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        row = cast(Row, cast(QTreeWidget, self.parent()).itemFromIndex(index))
        twig = row.twig
        for level in range(row.depth):
            painter.fillRect(indent_of(level) + 5, area.top(), 1, area.height(), theme.colour("border"))

        area = QRect(area)
        area.setLeft(indent_of(row.depth))
        for icon, tone in _marks_of(twig):
            place = QRect(area.right() - _MARK_SIZE, area.top(), _MARK_SIZE, area.height())
            Line(painter, place).icon(icon, tone, size=_MARK_SIZE)
            area.setRight(place.left() - _GAP)

        line = Line(painter, area, _GAP)
        if twig.kind == "step":
            _paint_step(line, twig)
            return
        if twig.children:
            line.icon("caret-down" if row.isExpanded() else "caret-right", size=CARET_WIDTH - _GAP)
        else:
            line.skip(CARET_WIDTH - _GAP)
        line.icon(ICONS[twig.kind])
        weight = QFont.Weight.DemiBold if twig.kind == "folder" else QFont.Weight.Normal
        line.text(twig.name, font=theme.text_font(13, weight))


def _paint_step(line: Line, twig: Twig) -> None:
    if twig.method:
        line.method(twig.method)
    else:
        line.icon(BLOCKS[twig.step_type].icon, size=_MARK_SIZE, width=METHOD_WIDTH)
    line.text(twig.name, "muted")


def _marks_of(twig: Twig) -> list[tuple[str, Token]]:
    """From the right."""
    marks: list[tuple[str, Token]] = []
    if twig.problem:
        marks.append(("warning", "bad"))
    elif twig.status:
        marks.append(_MARKS.get(twig.status, _MARKS[Outcome.SKIPPED]))  # a run may have been cancelled
    if twig.tool:
        marks.append(("robot", "accent"))
    return marks
