"""A row with a field, which opens above some content and closes with Esc."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from sendoff.gui.widgets.controls import IconButton, Label, text_field
from sendoff.gui.widgets.layouts import row


class ToolRow(QFrame):
    closed = Signal()

    def __init__(self, name: str, example: str, closing: str, *buttons: QWidget) -> None:
        super().__init__()
        self.field = text_field(name, example)
        self.tally = Label(tone="muted", role="note")
        close = IconButton("x", closing, size=24, icon_size=14)
        self.setProperty("role", "tool-row")
        self.setLayout(
            row(
                self.field,
                row(self.tally, margins=(4, 0, 4, 0)),
                *buttons,
                close,
                spacing=4,
                margins=(12, 4, 8, 4),
            )
        )
        self.hide()
        close.clicked.connect(self.shut)

    def open(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def shut(self) -> None:
        self.hide()
        self.closed.emit()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.key() != Qt.Key.Key_Escape:
            return super().event(event)
        event.accept()  # as a shortcut, it would cancel a send
        if event.type() == QEvent.Type.KeyPress:
            self.shut()
        return True
