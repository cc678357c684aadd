"""A request beside its response, or above it."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

_WHOLE = 10_000


class Arrangement(QObject):
    """How every pair of panes is laid out. Dragging one divider moves them all."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_stacked = False
        self.first_share = 0.5

    def choose(self, *, is_stacked: bool, first_share: float) -> None:
        self.is_stacked, self.first_share = is_stacked, first_share
        self.changed.emit()


class Panes(QSplitter):
    def __init__(self, arrangement: Arrangement, first: QWidget, second: QWidget) -> None:
        super().__init__()
        self._arrangement = arrangement
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.addWidget(first)
        self.addWidget(second)
        self.splitterMoved.connect(self._announce)
        arrangement.changed.connect(self._follow)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        is_stacked, first = self._arrangement.is_stacked, round(self._arrangement.first_share * _WHOLE)
        self.setOrientation(Qt.Orientation.Vertical if is_stacked else Qt.Orientation.Horizontal)
        self.setSizes([first, _WHOLE - first])

    def _announce(self) -> None:
        first, second = self.sizes()
        self._arrangement.choose(
            is_stacked=self._arrangement.is_stacked, first_share=first / (first + second)
        )
