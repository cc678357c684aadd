"""A line of small print under a part of the response."""

from PySide6.QtWidgets import QFrame, QWidget

from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import PADDING, row


class Footnote(QFrame):
    def __init__(self, text: str = "", *controls: QWidget) -> None:
        super().__init__()
        self._label = Label(tone="muted", role="note", wraps=True)
        self.setProperty("role", "footer")
        self.setMinimumHeight(28)
        self.setLayout(row(self._label, *controls, spacing=8, margins=(PADDING, 2, 8, 2), grows=self._label))
        self.say(text)

    def say(self, text: str) -> None:
        """With nothing to say, it takes no room."""
        self._label.setText(text)
        if not text or self.parent():  # without a parent, showing it would open a window
            self.setVisible(bool(text))
