from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from tests.gui.person import Launch
from tests.gui.tree.hands import CTRL, Hands
from tests.support.project import Project


def test_a_caret_only_folds_and_a_name_opens_the_page(hands: Hands):
    hands.fold("Orders")
    assert "  List" not in hands.rows()
    assert hands.selected() == ["A"]

    hands.person.click_in_tree("Orders")

    assert "  List" in hands.rows()
    hands.person.wait_for(lambda: len(hands.person.tabs()) == 2)


def test_the_keyboard_folds_walks_opens_and_asks_for_the_menu(hands: Hands):
    for keys in ("Down", "Down", "Down", "Left"):
        hands.person.press(keys)
    assert "  List" not in hands.rows()

    for keys in ("Right", "Down", "Return"):
        hands.person.press(keys)
    hands.person.wait_for(lambda: hands.person.tabs() == ["A", "List"])

    menu_key = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
    QApplication.sendEvent(hands.tree, menu_key)
    menu = QApplication.activePopupWidget()
    assert "Duplicate" in [action.text() for action in menu.actions()]
    assert hands.selected() == ["List"]
    menu.close()


def test_the_filter_looks_into_closed_folders_and_leaves_them_closed(hands: Hands):
    hands.fold("Orders")
    hands.person.press("Ctrl+F")
    assert hands.person.find("Filter the collections").hasFocus()

    hands.person.type("Filter the collections", "get /v2")
    assert hands.rows() == ["Shop", " Orders", "  List"]

    hands.person.press("Esc")
    assert hands.rows() == ["Shop", " A", " B", " C", " Orders", "Staff"]
    assert hands.selected() == ["A"]


def test_a_match_is_opened_from_the_filter(hands: Hands):
    hands.person.type("Filter the collections", "list")

    hands.person.press("Down")
    hands.person.press("Return")

    hands.person.wait_for(lambda: "List" in hands.person.tabs())


def test_a_change_on_disk_keeps_selection_scroll_and_open_folders(shop: Project, launch: Launch):
    files = ("a", "closed/x", *(f"open/{number}" for number in range(100, 200)))
    shop.write({f"collections/shop/{file}.yaml": "url: x" for file in files})
    person = launch(shop.root)
    person.find("Address")
    hands = Hands(person)
    hands.fold("open")
    hands.tree.scrollToItem(person.tree_rows()["150"], hands.tree.ScrollHint.PositionAtCenter)
    for name in ("150", "152"):
        hands.click(hands.point(name), CTRL)
    was_at = hands.point("150").y()

    shop.write({"collections/shop/open/000.yaml": "url: x", "collections/shop/b.yaml": "url: x"})

    person.wait_for(lambda: {"000", "b"} <= person.tree_rows().keys())
    assert hands.selected() == ["150", "152", "a"]
    assert hands.point("150").y() == was_at
    assert "x" not in person.tree_rows()


def test_open_folders_come_back_after_a_restart(hands: Hands, shop: Project, launch: Launch):
    hands.fold("Orders")
    hands.person.window.shut_down()

    person = launch(shop.root)
    person.find("Address")

    assert Hands(person).rows() == ["Shop", " A", " B", " C", " Orders", "Staff"]


def test_a_selection_that_is_out_of_sight_cannot_be_deleted(hands: Hands):
    def is_offered() -> bool:
        return next(action for action in hands.tree.actions() if action.text() == "Delete").isEnabled()

    assert is_offered()
    hands.person.command(Command.SHOW_HISTORY)
    assert not is_offered()
