"""A row of the tree: what it holds, how it is painted, and the field that renames it."""

from typing import cast

from PySide6.QtCore import QAbstractItemModel, QRect, Qt, Signal
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem, QWidget

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import plain_tooltip, text_field
from sendoff.gui.widgets.rows import METHOD_WIDTH, Index, Line, RowDelegate
from sendoff.operations.areas.collections import TreeItem

_INDENT = 16
_PADDING = 8
_GAP = 6
_CARET_SIZE = 12
_MENU_WIDTH = 24


class Row(QTreeWidgetItem):
    """It answers from its item when it is asked, so that thousands cost little to make."""

    def __init__(self, item: TreeItem) -> None:
        super().__init__()
        self.item = item
        self.depth = 0
        if self.is_place:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)

    @property
    def is_place(self) -> bool:
        return self.item.ref.kind != "request"

    @property
    def name_left(self) -> int:
        """Anything further left on a folder's row counts as its caret."""
        return indent_of(self.depth) + (_CARET_SIZE if self.is_place else METHOD_WIDTH) + _GAP

    def data(self, column: int, role: int) -> object:
        item = self.item
        match role:
            case Qt.ItemDataRole.DisplayRole | Qt.ItemDataRole.EditRole:
                return item.name
            case Qt.ItemDataRole.ToolTipRole:
                return plain_tooltip(f"{item.name}\n{self._detail}".strip())
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return self._detail or item.ref.kind
            case Qt.ItemDataRole.SizeHintRole:
                return RowDelegate.row_size()
        return None

    @property
    def _detail(self) -> str:
        item = self.item
        return (
            f"{item.problem.message}\n{item.problem.hint}"
            if item.problem
            else f"{item.method} {item.url}".strip()
        )


def indent_of(depth: int) -> int:
    return RowDelegate.inset + _PADDING + depth * _INDENT


def menu_button_of(row_area: QRect) -> QRect:
    return QRect(
        row_area.right() - RowDelegate.inset - _MENU_WIDTH, row_area.top(), _MENU_WIDTH, row_area.height()
    )


class TreeDelegate(RowDelegate):
    named = Signal(object, str)
    """Carries a row, and the other name that was typed for it."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._is_hovered = bool(option.state & QStyle.StateFlag.State_MouseOver)
        super().paint(painter, option, index)

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        row = self._row_at(index)
        for level in range(row.depth):
            painter.fillRect(indent_of(level) + 5, area.top(), 1, area.height(), theme.colour("border"))
        if self._is_hovered:
            area = area.adjusted(0, 0, _PADDING - _MENU_WIDTH, 0)
            Line(painter, QRect(area.right() + 4, area.top(), 16, area.height())).icon("dots-three-bold")
        _paint_name(Line(painter, area.adjusted(row.depth * _INDENT, 0, 0, 0), _GAP), row)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = text_field("New name")
        field.setParent(parent)
        field.setProperty("role", "rename")
        return field

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(self._row_at(index).name_left - 5, 1, -self.inset - 1, -1))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        row = self._row_at(index)
        if isinstance(editor, QLineEdit) and (name := editor.text().strip()) not in ("", row.item.name):
            self.named.emit(row, name)

    def _row_at(self, index: Index) -> Row:
        return cast(Row, cast(QTreeWidget, self.parent()).itemFromIndex(index))


def _paint_name(line: Line, row: Row) -> None:
    item = row.item
    if row.is_place:
        line.icon("caret-down" if row.isExpanded() else "caret-right", size=_CARET_SIZE)
    if item.problem:
        line.icon("warning", "bad", size=14, width=0 if row.is_place else METHOD_WIDTH)
    elif not row.is_place:
        line.method(item.method)
    line.text(
        item.name, font=theme.text_font(13, QFont.Weight.Normal if row.depth else QFont.Weight.DemiBold)
    )
    if item.problem:
        cause = item.problem.message.partition(": ")[2] or item.problem.message  # the tooltip has the path
        line.text(cause, "bad", theme.text_font(11))
