"""A remark that floats over the bottom of the window for a few seconds."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from sendoff.gui.backend import Remark
from sendoff.gui.widgets.controls import Button, IconButton, Label, without_mnemonic
from sendoff.gui.widgets.layouts import row

_READING_MS = 4000
_DECIDING_MS = 12_000
_WIDEST_TEXT = 520
_ABOVE_BOTTOM = 48


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._host = parent
        self._remark = Remark("")
        self._text = Label(wraps=True)
        self._action = Button("", kind="quiet")
        self._timer = QTimer(self, singleShot=True)
        dismiss = IconButton("x", "Dismiss", size=24, icon_size=12)

        self.setProperty("role", "toast")
        self.setLayout(row(self._text, self._action, dismiss, spacing=8, margins=(16, 6, 8, 6)))
        self.hide()

        self._action.clicked.connect(self._act)
        self._timer.timeout.connect(self._expire)
        dismiss.clicked.connect(self.hide)
        parent.installEventFilter(self)

    def say(self, remark: Remark) -> None:
        self._remark = remark
        self._text.setText(remark.text)
        self._text.setFixedWidth(
            min(self._text.fontMetrics().horizontalAdvance(remark.text) + 4, _WIDEST_TEXT)
        )
        self._action.setText(without_mnemonic(remark.action_title))
        self._action.setVisible(remark.action is not None)
        self._timer.start(_DECIDING_MS if remark.action else _READING_MS)
        self.show()
        self.raise_()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        self.adjustSize()
        room = self._host.size() - self.size()
        self.move(room.width() // 2, room.height() - _ABOVE_BOTTOM)

    def _act(self) -> None:
        self.hide()
        if self._remark.action:
            self._remark.action()

    def _expire(self) -> None:
        if self.underMouse() or self._action.hasFocus():
            self._timer.start(_READING_MS)
        else:
            self.hide()
