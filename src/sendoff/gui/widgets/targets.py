"""A place outside the tree that its items can be dragged to."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from sendoff.model.refs import Ref


class DropTarget(QWidget):
    """Points are in its own coordinates."""

    @staticmethod
    def under(source: QWidget, point: QPoint) -> "DropTarget | None":
        """`point` is in the coordinates of `source`, which holds the mouse while it is dragged."""
        window = source.window()
        found = window.childAt(source.mapTo(window, point))
        return found if isinstance(found, DropTarget) else None

    def point_from(self, source: QWidget, point: QPoint) -> QPoint:
        return self.mapFromGlobal(source.mapToGlobal(point))

    def show_landing(self, label: str, point: QPoint) -> None:
        raise NotImplementedError

    def hide_landing(self) -> None:
        raise NotImplementedError

    def take_items(self, refs: list[Ref], point: QPoint) -> None:
        raise NotImplementedError
