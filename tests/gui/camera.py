"""Looks a screen over, and takes its pictures when `scripts/screenshots.py` asks for them."""

from itertools import product
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import DARK, LIGHT
from tests.gui.person import Person, name_of

_SMALL, _LARGE = QSize(1280, 720), QSize(1920, 1080)
_SETTLING_MS = 150


class Camera:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def shoot(self, person: Person, name: str) -> None:
        """Fails if the screen does not fit a small window, has an unnamed control, or could show markup."""
        window = person.window
        controls = [widget for widget in person.visible() if widget.focusPolicy() & Qt.FocusPolicy.TabFocus]
        assert _SMALL.expandedTo(window.minimumSizeHint()) == _SMALL
        assert [type(control).__name__ for control in controls if not name_of(control)] == []
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in person.visible(QLabel))
        window.grab()  # so that a fault in painting is met, also when no picture is wanted

        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            for (look, colours), size in product((("dark", DARK), ("light", LIGHT)), (_LARGE, _SMALL)):
                theme.apply(QApplication.instance(), colours)
                window.resize(size)
                QTest.qWait(_SETTLING_MS)
                _picture(window).save(str(self._folder / f"{name}-{look}-{size.width()}.png"))


def _picture(window: QWidget) -> QPixmap:
    """The window, with any dialog or menu that is open over it."""
    picture = window.grab()
    with QPainter(picture) as painter:
        if dialog := QApplication.activeModalWidget():
            painter.fillRect(window.rect(), QColor(0, 0, 0, 96))  # in place of the system's frame
            painter.drawPixmap(window.rect().center() - dialog.rect().center(), dialog.grab())
        if popup := QApplication.activePopupWidget():
            painter.drawPixmap(window.mapFromGlobal(popup.mapToGlobal(QPoint())), popup.grab())
    return picture
