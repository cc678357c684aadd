from sendoff.gui.actions import Command
from tests.gui.tree.hands import Hands
from tests.support.process import sendoff
from tests.support.project import Project


def listed(hands: Hands) -> list[str]:
    lists = hands.person.all_named("Deleted items")
    return [rows.item(index).text() for rows in lists for index in range(rows.count())]


def test_what_anybody_deletes_is_listed_and_can_be_restored(hands: Hands, shop: Project):
    person = hands.person
    shop.write({"environments/local.yaml": "name: Local\n"})
    person.pick_from_menu("More for the collections", "Recently deleted")
    person.sees("Nothing has been deleted")

    hands.pick("Orders", "Delete")
    person.wait_for(lambda: listed(hands))
    sendoff("item", "delete", "Local", "-w", shop.root)
    person.wait_for(lambda: listed(hands) == ["Local, Environment", "Orders, Folder with 1 request in Shop"])

    person.click_in_list("Deleted items", 0)
    person.click("Restore")
    person.sees('Restored "Local".')
    person.wait_for(lambda: len(listed(hands)) == 1)
    person.find("Deleted items").setFocus()
    person.press("Return")

    person.sees("Nothing has been deleted")
    person.wait_for(lambda: "Orders" in person.tree_rows())
    assert shop.read("environments/local.yaml") == "name: Local\n"


def test_deleting_for_good_asks_first_and_cannot_be_undone(hands: Hands):
    person = hands.person
    person.press("Del")
    person.sees('Deleted "A".')
    person.command(Command.SHOW_TRASH)

    person.click("Delete for good")
    person.sees('This will delete the request "A" for good.')
    person.answer("Cancel")
    assert listed(hands) == ["A, Request in Shop"]

    person.click("Empty")
    person.answer("Go ahead")
    person.sees("Nothing has been deleted")
    person.command(Command.UNDO_DELETE)
    person.sees("There is no deletion to undo.")
