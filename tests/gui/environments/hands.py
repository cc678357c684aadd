"""Working the list of environments and the grids."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from tests.gui.person import Person

LIST = "Environment list"


def open_environment(person: Person, row: int, section: str = "Variables") -> None:
    person.click_in_list(LIST, row)
    person.find("Kinds of variables")
    person.open_tab("Kinds of variables", section)


def press_in(person: Person, name: str, keys: str) -> None:
    person.focus_window()
    person.find(name).setFocus()
    person.press(keys)


def click_cell(person: Person, name: str, row: int, column: int = 0) -> None:
    grid = person.find(name)
    assert isinstance(grid, QTableView)
    centre = grid.visualRect(grid.model().index(row, column)).center()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=centre)


def fill_in(person: Person, button: str, **fields: str) -> None:
    person.find(button)
    for name, text in fields.items():
        person.type(name, text)
    person.answer(button)
