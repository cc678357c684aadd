"""What a person does in the response pane."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTableView, QTextEdit, QWidget

from sendoff.gui.widgets.reader.reader import Reader
from tests.gui.person import Person
from tests.support.api import Api, Reply

PARTS = "Parts of the response"
PING = 'url: "{{baseUrl}}/ping"\n'

Receive = Callable[..., Person]


def send_again(person: Person, api: Api, reply: Reply) -> None:
    count = len(api.received)
    api.on("/ping", reply)
    person.click("Send")
    person.wait_for(lambda: len(api.received) > count)
    person.find("Send")


def place_of(view: QWidget, text: str) -> QPoint:
    """A point on `text`, which is in view."""
    if isinstance(view, QTextEdit):
        return view.cursorRect(view.document().find(text)).center() - QPoint(4, 0)
    assert isinstance(view, Reader)
    offset = view.rows.text.slice(0, view.rows.text.size).index(text)
    return view.place_of(offset + 1).toPoint() - QPoint(0, 8)


def right_click(person: Person, view: QWidget, place: QPoint) -> QMenu:
    viewport = view.viewport()
    QTest.mouseClick(viewport, Qt.MouseButton.RightButton, pos=place)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, viewport.mapToGlobal(place))
    QApplication.sendEvent(viewport, event)
    return person.wait_for(QApplication.activePopupWidget)


def menu_at(person: Person, name: str, text: str) -> QMenu:
    person.sees(text)
    view = person.find(name)
    return right_click(person, view, place_of(view, text))


def titles(menu: QMenu) -> list[str]:
    return [action.text() for action in menu.actions() if action.text()]


def pick(menu: QMenu, title: str) -> None:
    (action,) = (action for action in menu.actions() if action.text() == title)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def rows_of(grid: QTableView) -> list[list[str]]:
    model = grid.model()
    columns = [at for at in range(model.columnCount() if model else 0) if not grid.isColumnHidden(at)]
    return [
        [model.index(row, at).data() for at in columns] for row in range(model.rowCount() if model else 0)
    ]


def cell_place(grid: QTableView, row: int, column: int) -> QPoint:
    return grid.visualRect(grid.model().index(row, column)).center()


def png(colour: str, width: int = 64, height: int = 48) -> bytes:
    image, buffer = QImage(width, height, QImage.Format.Format_RGB32), QBuffer()
    image.fill(QColor(colour))
    image.save(buffer, "PNG")
    return buffer.data().data()


def shows_colour(widget: QWidget, colour: str) -> bool:
    drawn, wanted = widget.grab().toImage(), QColor(colour)
    points = ((x, y) for x in range(0, drawn.width(), 8) for y in range(0, drawn.height(), 8))
    return any(drawn.pixelColor(x, y) == wanted for x, y in points)
