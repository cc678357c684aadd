import pytest
from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.tree.hands import BOTTOM, CTRL, Hands
from tests.support.process import sendoff
from tests.support.project import Project

pytestmark = pytest.mark.screens


def test_the_tree(showcase: Project, launch: Launch, camera: Camera):
    showcase.write({"collections/shop/refund.yaml": "url: x\nmethd: POST"})
    person = launch(showcase.root)
    person.find("Address")
    person.focus_window()
    hands = Hands(person)

    menu = hands.open_menu("Orders")
    camera.shoot(person, "tree-menu")
    (review,) = (action for action in menu.actions() if action.text() == "Review")
    menu.setActiveAction(review)
    assert "Tidy" in [action.text() for action in QApplication.activePopupWidget().actions()]
    assert len({menu.actionGeometry(it).left() for it in menu.actions() if it.text()}) == 1  # one column
    review.menu().close()
    menu.close()

    hands.pick("Create order", "Rename")
    camera.shoot(person, "tree-rename")
    person.press("Esc")

    hands.click(hands.point("Log in"), CTRL)
    for name, target in (("tree-drag", hands.point("Health", BOTTOM)), ("tree-drop", hands.point("Orders"))):
        hands.lift("Log in", target)
        camera.shoot(person, name)
        person.press("Esc")
        hands.let_go(target)

    person.command(Command.MOVE_TO)
    person.find("Places")
    camera.shoot(person, "tree-move-to")


def test_recently_deleted(showcase: Project, launch: Launch, camera: Camera):
    sendoff("item", "delete", "Staging", "-w", showcase.root)
    person = launch(showcase.root)
    person.find("Address")
    hands = Hands(person)
    for name in ("Create order", "Health", "Orders"):
        hands.pick(name, "Delete")
        person.wait_for(lambda name=name: name not in person.tree_rows())

    person.command(Command.SHOW_TRASH)
    person.find("Deleted items")
    camera.shoot(person, "recently-deleted")

    person.click("Empty")
    person.answer("Go ahead")
    person.sees("Nothing has been deleted")
    camera.shoot(person, "recently-deleted-empty")
