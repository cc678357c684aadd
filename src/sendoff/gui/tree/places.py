"""Asking for a collection or a folder, by typing part of its path."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from sendoff.gui.backend import Place
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.look import theme
from sendoff.gui.widgets.controls import FilterField
from sendoff.gui.widgets.rows import SUBJECT, Index, Line, RowDelegate, show_as_rows
from sendoff.model.tree import PATH_SEPARATOR

_MOVE = Option("Move", "primary")
_ROWS_IN_VIEW = 8
_STEPS: dict[int, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class _PlaceDelegate(RowDelegate):
    height = 28
    inset = 0

    def paint_content(self, painter: QPainter, area: QRect, index: Index) -> None:
        *above, name = index.data(SUBJECT)
        line = Line(painter, area)
        line.icon("folder" if above else "stack")
        line.text(name)
        line.text(PATH_SEPARATOR.join(above), "muted", theme.text_font(12))


class _PlaceDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, places: list[Place]) -> None:
        field, matches = FilterField("Filter the places"), QListWidget()
        show_as_rows(matches, "Places", _PlaceDelegate)
        matches.setFixedHeight(_ROWS_IN_VIEW * _PlaceDelegate.height)
        matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        super().__init__(parent, title, "", [CANCEL, _MOVE], [field, matches])
        self._places = places
        self._matching = places
        self._list = matches

        field.textChanged.connect(self._narrow)
        matches.itemDoubleClicked.connect(self._default.click)
        self._narrow("")
        field.setFocus()

    @property
    def place(self) -> Place:
        return self._matching[self._list.currentRow()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(event.key()):
            self._list.setCurrentRow((self._list.currentRow() + step) % max(self._list.count(), 1))
        else:
            super().keyPressEvent(event)

    def _narrow(self, text: str) -> None:
        words = text.casefold().split()
        paths = ((place, PATH_SEPARATOR.join(place.trail).casefold()) for place in self._places)
        self._matching = [place for place, path in paths if all(word in path for word in words)]

        self._list.clear()
        for place in self._matching:
            item = QListWidgetItem(PATH_SEPARATOR.join(place.trail), self._list)
            item.setData(SUBJECT, place.trail)
            item.setSizeHint(_PlaceDelegate.row_size())
        self._list.setCurrentRow(0)
        self._default.setEnabled(bool(self._matching))


async def ask_place(parent: QWidget, title: str, places: list[Place]) -> Place:
    dialog = _PlaceDialog(parent, title, places)
    await dialog.choice()
    return dialog.place
