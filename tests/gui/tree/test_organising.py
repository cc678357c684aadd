import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from sendoff.model.links import read_link
from tests.gui.person import Launch
from tests.gui.tree.hands import BOTTOM, CTRL, MIDDLE, SHIFT, TOP, Hands
from tests.support.project import Project

AT_FIRST = ("Shop", " A", " B", " C", " Orders", "  List", "Staff")


def test_a_request_is_renamed_in_place_with_its_file(hands: Hands, shop: Project):
    hands.open("B")

    hands.person.press("F2")
    hands.person.type("New name", "Basket")
    hands.person.press("Return")

    hands.person.wait_for((shop.root / "collections/shop/basket.yaml").exists)
    hands.person.wait_for(lambda: hands.selected() == ["Basket"] and hands.tree.hasFocus())
    assert "name: Basket" in shop.read("collections/shop/basket.yaml")


def test_a_renamed_folder_stays_as_open_as_it_was(hands: Hands, shop: Project):
    hands.fold("Orders")

    hands.pick("Orders", "Rename")
    hands.person.type("New name", "Sales")
    hands.person.press("Return")

    hands.person.wait_for(lambda: "/" not in hands.tree.current.ref.folder_id)
    assert hands.rows() == ["Shop", " A", " B", " C", " Sales", "Staff"]


def test_a_name_that_is_called_off_or_refused_changes_nothing(hands: Hands):
    hands.pick("Staff", "Rename")
    hands.person.type("New name", "People")
    hands.person.press("Esc")
    hands.person.press("F2")
    hands.person.type("New name", "shop")
    hands.person.press("Return")

    hands.person.sees('There is already a collection called "shop"')
    hands.sees_rows(*AT_FIRST)


def test_a_change_on_disk_does_not_disturb_a_name_being_typed(hands: Hands, shop: Project, qtbot):
    hands.pick("C", "Rename")
    hands.person.type("New name", "Cart")

    with qtbot.waitSignal(hands.person.window.centralWidget().backend.refreshed, timeout=20_000):
        shop.write({"collections/shop/d.yaml": "name: D\nurl: x\n"})
    assert hands.person.find("New name").text() == "Cart"
    hands.person.press("Return")

    hands.sees_rows("Shop", " A", " B", " Cart", " D", " Orders", "  List", "Staff")


def test_several_are_duplicated_at_once(hands: Hands):
    hands.click(hands.point("Orders"), CTRL)

    hands.person.press("Ctrl+D")

    hands.person.wait_for(lambda: hands.selected() == ["A copy", "Orders copy"])
    assert hands.rows().count("  List") == 2


@pytest.mark.parametrize(
    ("name", "onto", "height", "rows"),
    [
        ("C", "A", TOP, ["Shop", " C", " A", " B", " Orders", "  List", "Staff"]),
        ("A", "B", BOTTOM, ["Shop", " B", " A", " C", " Orders", "  List", "Staff"]),
        ("B", "List", TOP, ["Shop", " A", " C", " Orders", "  B", "  List", "Staff"]),
        ("A", "Orders", MIDDLE, ["Shop", " B", " C", " Orders", "  List", "  A", "Staff"]),
        ("Orders", "Staff", MIDDLE, ["Shop", " A", " B", " C", "Staff", " Orders", "  List"]),
        ("Staff", "Shop", TOP, ["Staff", "Shop", " A", " B", " C", " Orders", "  List"]),
    ],
)
def test_a_drag_reorders_or_moves(hands: Hands, name: str, onto: str, height: float, rows: list[str]):
    hands.drag(name, onto, height)

    hands.sees_rows(*rows)
    assert hands.selected() == [name]


def test_a_whole_selection_is_dragged(hands: Hands, shop: Project):
    hands.click(hands.point("C"), SHIFT)

    hands.drag("B", "Staff")

    hands.sees_rows("Shop", " Orders", "  List", "Staff", " A", " B", " C")
    hands.person.sees('Moved 3 items to "Staff".')
    assert (shop.root / "collections/staff/b.yaml").exists()


def test_a_drag_into_itself_or_called_off_does_nothing(hands: Hands):
    hands.drag("Orders", "List", TOP)
    hands.lift("B", hands.point("Staff"))
    hands.person.press("Esc")
    hands.let_go(hands.point("Staff"))

    hands.person.press("Ctrl+D")  # it would wait its turn behind any move

    hands.person.wait_for(lambda: hands.selected() == ["B copy"])
    assert [row for row in hands.rows() if row != " B copy"] == list(AT_FIRST)
    assert hands.person.tabs() == ["A"]


def test_a_drag_opens_a_folder_that_it_rests_on_and_scrolls_at_the_edge(shop: Project, launch: Launch):
    files = ("a", *(f"orders/{number}" for number in range(100, 160)))
    shop.write({f"collections/shop/{file}.yaml": "url: x" for file in files})
    person = launch(shop.root)
    person.find("Address")
    hands, bar = Hands(person), Hands(person).tree.verticalScrollBar()

    hands.lift("a", hands.point("orders"))
    person.wait_for(lambda: "100" in person.tree_rows())
    edge = QPoint(100, hands.tree.viewport().height() - 1)
    hands.move(edge)
    person.wait_for(lambda: bar.value() == bar.maximum() > 0)
    hands.let_go(edge)

    person.wait_for(lambda: hands.rows()[-2:] == ["  159", "  a"])


def test_each_press_of_a_key_moves_one_place_further(hands: Hands):
    for keys in ("Alt+Up", "Alt+Down", "Alt+Down", "Alt+Down", "Alt+Down", "Alt+Up"):
        hands.person.press(keys)

    hands.person.press("Ctrl+D")

    hands.sees_rows("Shop", " B", " C", " A", " A copy", " Orders", "  List", "Staff")


def test_a_place_to_move_to_is_chosen_by_keyboard(hands: Hands):
    hands.pick("B", "Move to…")
    hands.person.type("Filter the places", "sho")
    assert hands.person.find("Places").count() == 2
    hands.person.wait_for(hands.person.find("Filter the places").hasFocus)

    hands.person.press("Down")
    hands.person.press("Return")

    hands.sees_rows("Shop", " A", " C", " Orders", "  List", "  B", "Staff")


def test_a_deletion_closes_the_tab_and_is_undone_from_its_remark(hands: Hands, shop: Project):
    hands.person.press("Del")

    hands.person.sees('Deleted "A".')
    hands.person.wait_for(lambda: hands.selected() == ["B"])
    assert hands.person.tabs() == []
    assert not (shop.root / "collections/shop/a.yaml").exists()

    hands.person.click("Undo")
    hands.sees_rows(*AT_FIRST)
    assert shop.read("collections/shop/a.yaml") == "name: A\nurl: x\n"


def test_what_is_selected_while_a_deletion_goes_on_stays_selected(hands: Hands):
    hands.person.press("Del")
    hands.click(hands.point("C"), CTRL)

    hands.person.sees('Deleted "A".')
    hands.person.wait_for(lambda: " A" not in hands.rows())
    hands.person.press("Ctrl+D")

    hands.sees_rows("Shop", " B", " C", " C copy", " Orders", "  List", "Staff")


def test_deletions_are_undone_in_turn_even_after_the_last_collection(hands: Hands):
    person = hands.person
    hands.pick("Orders", "Delete")
    hands.sees_rows("Shop", " A", " B", " C", "Staff")
    person.press("Ctrl+A")
    person.press("Del")
    person.sees("No collections yet")

    person.press("Ctrl+Z")
    hands.sees_rows("Shop", " A", " B", " C", "Staff")
    person.press("Ctrl+Z")
    hands.sees_rows(*AT_FIRST)
    person.press("Ctrl+Z")
    person.sees("There is no deletion to undo.")


def test_a_link_is_copied(hands: Hands):
    hands.pick("List", "Copy link")

    link = read_link(QApplication.clipboard().text())
    assert (link.ref.request_id, link.workspace_id) == ("collections/shop/orders/list.yaml", "test")
