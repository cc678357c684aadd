"""A painted table to read and to pick from, which stays quick with thousands of rows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import plain_tooltip
from sendoff.gui.widgets.rows import Index, Line
from sendoff.gui.widgets.tables import ROW_HEIGHT
from sendoff.model.wording import duration_text

HIDDEN = "••••••••"

_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_LONGEST_TEXT = 400
_NARROWEST_COLUMN = 140
_WIDEST_TITLE = 280


class Cell(NamedTuple):
    text: str
    tone: Token = "text"
    icon: str = ""
    is_data: bool = False
    wash: Token | None = None


NOTHING = Cell("—", "faint")


def time_cell(milliseconds: float | None) -> Cell:
    return Cell(duration_text(milliseconds), is_data=True) if milliseconds else NOTHING


class GridRow(NamedTuple):
    key: str
    """By which it stays selected when the rows are shown anew."""

    cells: Sequence[Cell]
    """One alone is a heading, across the whole row."""


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.heads: Sequence[Cell] = ()
        self.rows: Sequence[GridRow] = ()

    def replace(self, heads: Sequence[Cell], rows: Sequence[GridRow]) -> None:
        self.beginResetModel()
        self.heads, self.rows = heads, rows
        self.endResetModel()

    def shift(self, dropped: int, added: Sequence[GridRow]) -> None:
        if dropped:
            self.beginRemoveRows(_TOP, 0, dropped - 1)
            self.rows = self.rows[dropped:]
            self.endRemoveRows()
        if added:
            self.beginInsertRows(_TOP, len(self.rows), len(self.rows) + len(added) - 1)
            self.rows = [*self.rows, *added]
            self.endInsertRows()

    def is_heading(self, row: int) -> bool:
        return len(self.rows[row].cells) < len(self.heads)

    def cell_at(self, index: Index) -> Cell:
        cell = self.rows[index.row()].cells[0 if self.is_heading(index.row()) else index.column()]
        return cell._replace(text=cell.text[:_LONGEST_TEXT])

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.heads)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.ToolTipRole:
            return plain_tooltip(self.cell_at(index).text)
        return self.cell_at(index).text if role == _Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            if role == _Role.FontRole:
                return theme.data_font()
            return self.rows[section].key if role == _Role.DisplayRole else None
        head = self.heads[section]
        if role == _Role.DecorationRole and head.icon:
            return theme.icon(head.icon, head.tone)
        return head.text if role == _Role.DisplayRole else None


class _CellDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, area, flags = cast(_Model, index.model()), option.rect, QStyle.StateFlag
        cell, is_heading = model.cell_at(index), model.is_heading(index.row())
        painter.save()
        if wash := "selected" if option.state & flags.State_Selected else cell.wash:
            painter.fillRect(area, theme.colour(wash))
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme.colour("border"))
        if option.state & flags.State_HasFocus and option.state & flags.State_KeyboardFocusChange:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("accent"))
            painter.drawRoundedRect(QRectF(area).adjusted(1.5, 1.5, -1.5, -2.5), 4, 4)

        line = Line(painter, area.adjusted(12, 0, -8, 0), gap=6)
        if cell.icon:
            line.icon(cell.icon, cell.tone, size=14)
        font = theme.text_font(13, QFont.Weight.DemiBold if is_heading else QFont.Weight.Normal)
        line.text(cell.text.replace("\n", "↵"), cell.tone, theme.data_font() if cell.is_data else font)
        painter.restore()


class Grid(QTableView):
    opened = Signal()
    """Enter or a double click, on the current cell."""

    selection_changed = Signal()

    def __init__(self, name: str, *, is_by_cell: bool = False) -> None:
        """By cell, single cells are selected, and each row's key is its title, which does not scroll away."""
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_CellDelegate(self))
        self.setAccessibleName(name)
        self.setProperty("role", "environment-grid")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self._set_up_headers(is_by_cell)
        if not is_by_cell:
            self.setSelectionBehavior(self.SelectionBehavior.SelectRows)

        self.doubleClicked.connect(self.opened)
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    @property
    def selected_keys(self) -> list[str]:
        selection = self.selectionModel().selection()
        spans = (selection.at(number) for number in range(selection.count()))
        rows = sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})
        return [self._model.rows[row].key for row in rows]

    def show_rows(self, heads: Sequence[Cell], rows: Sequence[GridRow]) -> None:
        if (heads, rows) == (self._model.heads, self._model.rows):
            return
        keys, current, scroll = self.selected_keys, self.currentIndex(), self.verticalScrollBar().value()
        self.clearSpans()
        self._model.replace(heads, rows)
        for number in filter(self._model.is_heading, range(len(rows))):
            self.setSpan(number, 0, 1, len(heads))

        nearest = min(max(current.row(), 0), len(rows) - 1)
        self._go_to(self._row_of(keys[0], nearest) if keys else nearest, max(current.column(), 0))
        self.verticalScrollBar().setValue(scroll)
        self.selection_changed.emit()

    def show_table(self, columns: Mapping[str, int], rows: Sequence[GridRow]) -> None:
        """Each column is a title and a width."""
        self.show_rows(list(map(Cell, columns)), rows)
        self.size_columns(list(columns.values()))

    def shift_rows(self, dropped: int, added: Sequence[GridRow]) -> None:
        """For a log: the first rows go, and new ones come last. It follows its end while that is in view."""
        bar = self.verticalScrollBar()
        place, is_following = bar.value(), bar.value() == bar.maximum()
        self._model.shift(dropped, added)
        self.updateGeometries()
        bar.setValue(bar.maximum() if is_following else place - dropped)

    def size_columns(self, widths: Sequence[int]) -> None:
        """Zero takes the rest."""
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setMinimumSectionSize(0)
        for number, width in enumerate(widths):
            header.setSectionResizeMode(number, modes.Fixed if width else modes.Stretch)
            if width:
                header.resizeSection(number, width)

    def select(self, key: str) -> None:
        self._go_to(self._row_of(key, self.currentIndex().row()), 0)

    def visible_text(self) -> str:
        return "\n".join(" | ".join(cell.text for cell in line.cells) for line in self._model.rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def _set_up_headers(self, has_titles: bool) -> None:
        heads, titles = self.horizontalHeader(), self.verticalHeader()
        heads.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        heads.setMinimumSectionSize(_NARROWEST_COLUMN)
        # With the view's, each paint would ask about every selected row, to see if a whole column is.
        heads.setSelectionModel(QItemSelectionModel(self._model, self))
        titles.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        titles.setDefaultSectionSize(ROW_HEIGHT)
        titles.setMaximumWidth(_WIDEST_TITLE)
        titles.setVisible(has_titles)
        heads.setFont(theme.text_font(12, QFont.Weight.Medium))
        for header in (heads, titles):
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
            header.setHighlightSections(False)
            header.setSectionsClickable(False)

    def _row_of(self, key: str, otherwise: int) -> int:
        return next((number for number, line in enumerate(self._model.rows) if line.key == key), otherwise)

    def _go_to(self, row: int, column: int) -> None:
        """Not through the view, to which a Ctrl that is still held would mean "add to the selection"."""
        flags = QItemSelectionModel.SelectionFlag
        reach = (
            flags.Rows if self.selectionBehavior() == self.SelectionBehavior.SelectRows else flags.NoUpdate
        )
        index = self._model.index(row, min(column, self._model.columnCount() - 1))
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | reach)
