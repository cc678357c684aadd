"""What a person does to the tree alone."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTreeWidget

from tests.gui.person import Person

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
TOP, MIDDLE, BOTTOM = 0.1, 0.5, 0.9


class Hands:
    def __init__(self, person: Person) -> None:
        self.person = person
        self.tree = next(
            tree for tree in person.visible(QTreeWidget) if tree.accessibleName() == "Collections"
        )

    def rows(self) -> list[str]:
        """What is on screen, with a space for each level."""
        rows, row = [], self.tree.topLevelItem(0)
        while row:
            rows.append(" " * row.depth + row.text(0))
            row = self.tree.itemBelow(row)
        return rows

    def sees_rows(self, *rows: str) -> None:
        self.person.wait_for(lambda: self.rows() == list(rows))

    def selected(self) -> list[str]:
        return sorted(row.text(0) for row in self.tree.selectedItems())

    def point(self, name: str, height: float = MIDDLE) -> QPoint:
        area = self.tree.visualItemRect(self.person.wait_for(lambda: self.person.tree_rows().get(name)))
        return QPoint(area.center().x(), area.top() + int(area.height() * height))

    def click(self, point: QPoint, held: Qt.KeyboardModifier = PLAIN) -> None:
        self.tree.setFocus()
        QTest.mouseClick(self.tree.viewport(), LEFT, held, point)

    def open(self, name: str) -> None:
        self.person.click_in_tree(name)
        self.person.wait_for(lambda: name in self.person.tabs())

    def fold(self, name: str) -> None:
        self.click(QPoint(20, self.point(name).y()))

    def lift(self, name: str, to: QPoint) -> None:
        self.tree.setFocus()
        QTest.mousePress(self.tree.viewport(), LEFT, PLAIN, self.point(name))
        self.move(to + QPoint(20, 0))
        self.move(to)

    def move(self, to: QPoint) -> None:
        QTest.mouseMove(self.tree.viewport(), to)

    def let_go(self, at: QPoint) -> None:
        QTest.mouseRelease(self.tree.viewport(), LEFT, PLAIN, at)

    def drag(self, name: str, onto: str, height: float = MIDDLE) -> None:
        target = self.point(onto, height)
        self.lift(name, target)
        self.let_go(target)

    def open_menu(self, name: str) -> QMenu:
        self.click(QPoint(self.tree.viewport().width() - 20, self.point(name).y()))
        QApplication.processEvents()
        return self.person.wait_for(QApplication.activePopupWidget)

    def pick(self, name: str, title: str) -> None:
        menu = self.open_menu(name)
        (action,) = (action for action in menu.actions() if action.text() == title)
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        if not QApplication.activeModalWidget():
            self.person.focus_window()  # off screen, a menu takes the focus and does not give it back
