from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from tests.gui.person import Launch, Person
from tests.gui.response.reading import PARTS, Receive, menu_at, pick, png, send_again, titles
from tests.support.api import Api, Reply
from tests.support.project import Project


def recall(person: Person, index: int) -> None:
    person.click("Earlier responses")
    menu = person.wait_for(QApplication.activePopupWidget)
    (action,) = menu.actions()[index : index + 1]
    menu.close()
    action.trigger()


def test_a_response_is_compared_with_the_one_before_or_another(receive: Receive, api: Api):
    person = receive({"stock": 3, "old": True})
    person.open_tab(PARTS, "Compare")
    person.sees("There is no earlier response")

    send_again(person, api, Reply({"stock": 2, "old": True}))
    person.sees("@@ $.stock\n- 3\n+ 2")
    send_again(person, api, Reply({"stock": 2}, 201))
    person.sees("200 → 201")
    person.sees("1 field of the body changed")

    person.find("Response to compare with").setCurrentIndex(1)
    person.sees("@@ $.stock\n- 3\n+ 2\n@@ $.old\n- true")


def test_a_request_that_is_not_saved_compares_its_own_sends(shop: Project, launch: Launch, api: Api):
    person = launch(shop.root)
    person.sees("Nothing is open")
    person.press("Ctrl+N")
    person.type("Address", f"{api.url}/ping")
    send_again(person, api, Reply("one\ntwo"))
    send_again(person, api, Reply("one\nthree"))

    person.open_tab(PARTS, "Compare")

    person.sees(" one\n-two\n+three")


def test_an_earlier_response_is_masked_and_the_latest_is_not(receive: Receive, api: Api):
    person = receive(png("teal"))
    send_again(person, api, Reply({"token": "first-token-value"}))
    send_again(person, api, Reply({"token": "second-token-value"}))

    recall(person, 1)
    person.sees('"token": "***"')
    person.sees("from history")
    recall(person, 2)
    person.sees("History keeps only text")
    recall(person, 0)
    person.sees("second-token-value")
    assert "from history" not in person.everything_shown()


def test_in_history_a_value_can_only_be_copied(receive: Receive):
    person = receive({"city": "Köln"})
    person.command(Command.SHOW_HISTORY)
    person.click_in_list("History entries", 1)
    person.sees("Sent from the app")

    menu = menu_at(person, "Response body", "city")

    assert titles(menu)[:3] == ["$.city", "Copy the path", "Copy the value"]
    pick(menu, "Copy the value")
    assert QApplication.clipboard().text() == "Köln"


def test_every_line_of_a_long_log_is_shown(receive: Receive):
    person = receive("", more="testScript: for (let n = 1; n <= 300; n++) console.log(`line ${n}`)")

    person.open_tab(PARTS, "Console")

    person.sees("line 300")
    words = person.find("Script output").toPlainText().split()
    assert [int(word) for word in words if word.isdigit()] == list(range(1, 301))
