"""Two panes, such as a request and its response, side by side or stacked."""

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

_WHOLE = 10_000


class Arrangement(QObject):
    """How the pairs of panes that share it are laid out. Dragging one divider moves them all."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_stacked = False
        self.first_share = 0.5

    def choose(self, *, is_stacked: bool, first_share: float) -> None:
        self.is_stacked, self.first_share = is_stacked, first_share
        self.changed.emit()


class Panes(QSplitter):
    """Where there is no room for them side by side, they are stacked whatever the arrangement."""

    def __init__(self, arrangement: Arrangement, first: QWidget, second: QWidget) -> None:
        super().__init__()
        self._arrangement = arrangement
        self._least_widths = (first.minimumWidth(), second.minimumWidth())
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.addWidget(first)
        self.addWidget(second)
        self.splitterMoved.connect(self._announce)
        arrangement.changed.connect(self._follow)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.orientation() != self._fitting_orientation():
            self._follow()

    def minimumSizeHint(self) -> QSize:
        return QSize(max(self._least_widths), super().minimumSizeHint().height())

    def _fitting_orientation(self) -> Qt.Orientation:
        is_narrow = self.width() < sum(self._least_widths) + self.handleWidth()
        return (
            Qt.Orientation.Vertical
            if self._arrangement.is_stacked or is_narrow
            else Qt.Orientation.Horizontal
        )

    def _follow(self) -> None:
        first = round(self._arrangement.first_share * _WHOLE)
        self.setOrientation(self._fitting_orientation())
        self.setSizes([first, _WHOLE - first])

    def _announce(self) -> None:
        first, second = self.sizes()
        self._arrangement.choose(
            is_stacked=self._arrangement.is_stacked, first_share=first / (first + second)
        )
