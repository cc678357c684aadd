"""A list of painted rows that stays quick with tens of thousands of them."""

from PySide6.QtCore import QAbstractItemModel
from PySide6.QtWidgets import QHeaderView, QTableView

from sendoff.gui.widgets.rows import RowDelegate, show_as_rows


class RowTable(QTableView):
    """A table of one column. A list view would ask its model about every row each time that one is added."""

    def __init__(self, name: str, model: QAbstractItemModel, delegate: type[RowDelegate]) -> None:
        super().__init__()
        model.setParent(self)
        self.setModel(model)
        show_as_rows(self, name, delegate)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(delegate.height)

    def go_to_row(self, row: int) -> None:
        self.setCurrentIndex(self.model().index(row, 0))
