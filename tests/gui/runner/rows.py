"""The runner's lists, as a person reads and clicks them."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.person import Person
from tests.support.api import Api

LEFT = Qt.MouseButton.LeftButton
REQUESTS, RESULTS, AREA = "Requests to run", "Results", "Runs and presets"


def sent(api: Api) -> list[str]:
    return [seen.path for seen in api.received]


def rows(person: Person, name: str, role: Qt.ItemDataRole = Qt.ItemDataRole.DisplayRole) -> list:
    model = person.find(name).model()
    return [model.index(number, 0).data(role) for number in range(model.rowCount())]


def ticked(person: Person) -> list[str]:
    states = zip(rows(person, REQUESTS), rows(person, REQUESTS, Qt.ItemDataRole.CheckStateRole), strict=True)
    return [name for name, state in states if state == Qt.CheckState.Checked]


def point_of(person: Person, name: str, start: str, x: int = 120) -> QPoint:
    """In the first row whose text has this start. A negative `x` counts from the row's end."""
    found = person.wait_for(
        lambda: [n for n, text in enumerate(rows(person, name)) if text.startswith(start)]
    )
    view = person.find(name)
    area = view.visualRect(view.model().index(found[0], 0))
    return QPoint(x % area.width(), area.center().y())


def click_row(person: Person, name: str, start: str, x: int = 120) -> None:
    point, view = point_of(person, name, start, x), person.find(name)
    person.focus_window()
    view.setFocus()
    QTest.mouseClick(view.viewport(), LEFT, pos=point)


def tick(person: Person, request: str) -> None:
    click_row(person, REQUESTS, request, x=22)


def drag(person: Person, request: str, onto: str) -> None:
    start, end = point_of(person, REQUESTS, request), point_of(person, REQUESTS, onto)
    viewport = person.find(REQUESTS).viewport()
    QTest.mousePress(viewport, LEFT, pos=start)
    QTest.mouseMove(viewport, end)
    QTest.mouseRelease(viewport, LEFT, pos=end)


def choose_data(person: Person, path: str) -> None:
    person.press("Ctrl+Shift+R")
    person.wait_for(lambda: person.find("Data").findText(path) >= 0)
    person.choose("Data", path)
