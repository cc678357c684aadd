"""Rare options, folded away under a title."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import PADDING, STRETCH, column, frame, row


class _Handle(Button):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            caret = theme.icon("caret-down" if self.isChecked() else "caret-right")
            caret.paint(painter, QRect(2, (self.height() - 12) // 2, 12, 12))


class Fold(QWidget):
    def __init__(self, title: str, *fields: QWidget) -> None:
        super().__init__()
        self._handle = _Handle(title, kind="link")
        self._handle.setProperty("role", "fold")
        self._handle.setCheckable(True)
        content = frame(column(*fields, spacing=PADDING))
        self.setLayout(column(row(self._handle, STRETCH), content, spacing=12))
        content.hide()
        self._handle.toggled.connect(content.setVisible)

    def unfold(self) -> None:
        self._handle.setChecked(True)
