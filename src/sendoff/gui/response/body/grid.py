"""A table to read, which asks its model only for the rows in view."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QHeaderView, QTableView

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.rows import Index

_Role = Qt.ItemDataRole
_TOP = QModelIndex()
_ROW_HEIGHT = 26
_CELL_PADDING = 24


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QObject, titles: Sequence[str]) -> None:
        super().__init__(parent)
        self.titles = titles

    def height(self) -> int:
        raise NotImplementedError

    def cell(self, row: int, column: int) -> tuple[str, Token]:
        raise NotImplementedError

    def row_title(self, row: int) -> str:
        return ""

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else self.height()

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return self.cell(index.row(), index.column())[0]
        return (
            theme.colour(self.cell(index.row(), index.column())[1]) if role == _Role.ForegroundRole else None
        )

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole:
            return None
        return self.titles[section] if orientation == Qt.Orientation.Horizontal else self.row_title(section)


class Grid(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "grid")
        self.setFont(theme.data_font())
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

        columns, rows = self.horizontalHeader(), self.verticalHeader()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.setStretchLastSection(True)
        rows.setDefaultSectionSize(_ROW_HEIGHT)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (columns, rows):
            header.setHighlightSections(False)
            header.setSectionsClickable(False)
            header.setTextElideMode(Qt.TextElideMode.ElideRight)

    def room_for(self, characters: int) -> int:
        return QFontMetrics(theme.data_font()).horizontalAdvance("0" * characters) + _CELL_PADDING
