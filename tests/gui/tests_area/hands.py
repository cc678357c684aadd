"""Getting to the Tests area, and using the menu of a row in whichever tree is shown."""

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from tests.gui.person import Launch, Person
from tests.support.project import Project


def in_the_area(launch: Launch, project: Project) -> Person:
    person = launch(project.root)
    person.find("Collections")
    person.press("Ctrl+7")
    person.find("Filter the tests")
    return person


def open_menu(person: Person, name: str) -> QMenu:
    row = person.wait_for(lambda: person.tree_rows().get(name))
    tree = row.treeWidget()
    point = tree.visualItemRect(row).center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, tree.viewport().mapToGlobal(point))
    QApplication.sendEvent(tree.viewport(), event)
    return person.wait_for(QApplication.activePopupWidget)


def pick(person: Person, name: str, title: str) -> None:
    menu = open_menu(person, name)
    offered = (action for part in (menu, *menu.findChildren(QMenu)) for action in part.actions())
    (action,) = (action for action in offered if action.text() == title)
    action.trigger()
    menu.close()
