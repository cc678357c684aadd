import pytest

from sendoff.gui.actions import Command
from sendoff.gui.request.page import RequestPage
from tests.gui.person import Launch, OpenRequest, Person
from tests.support.project import Project

FILE = "collections/shop/ping.yaml"
CHANGED = "changed on disk while you were editing it"


def save(person: Person) -> None:
    person.press("Ctrl+S")
    person.wait_for(lambda: not person.tabs()[-1].endswith("unsaved"))


@pytest.mark.parametrize(("choice", "url"), [("Keep mine", "mine"), ("Take the new version", "theirs")])
def test_a_change_under_unsaved_edits_lets_the_person_choose(
    open_request: OpenRequest, shop: Project, choice: str, url: str
):
    person = open_request("url: first\n")
    person.type("Address", "mine")

    shop.write({FILE: "url: theirs\nmethod: HEAD\n"})
    person.sees(CHANGED)
    assert person.find("Address").text == "mine"
    person.click(choice)

    assert (person.find("Address").text, person.find("Method").currentText()) == (url, "HEAD")
    save(person)
    assert shop.read(FILE) == f"url: {url}\nmethod: HEAD\n"


def test_a_save_never_writes_over_a_clash_unasked(open_request: OpenRequest, shop: Project):
    person = open_request("url: first\n")
    person.type("Address", "mine")
    shop.write({FILE: "url: theirs\n"})

    person.press("Ctrl+S")

    person.sees("Nothing was saved")
    assert shop.read(FILE) == "url: theirs\n"
    person.click("Keep mine")
    save(person)
    assert shop.read(FILE) == "url: mine\n"


def test_the_question_goes_when_the_file_changes_back(open_request: OpenRequest, shop: Project):
    person = open_request("url: first\n")
    person.type("Address", "mine")
    shop.write({FILE: "url: theirs\n"})
    person.sees(CHANGED)

    shop.write({FILE: "url: first\n"})

    person.wait_for(lambda: not person.all_named("Keep mine"))
    assert person.find("Address").text == "mine"


def test_edits_outlast_a_broken_file(open_request: OpenRequest, shop: Project):
    person = open_request("url: first\n")
    person.type("Address", "mine")

    shop.write({FILE: "url: first\nmethd: GET\n"})
    person.sees('Unknown key "methd"')
    shop.write({FILE: "url: first\n"})

    person.wait_for(lambda: "methd" not in person.everything_shown())
    save(person)
    assert shop.read(FILE) == "url: mine\n"


def test_edits_follow_a_request_that_is_moved_in_the_tree(open_request: OpenRequest, shop: Project):
    shop.write({"collections/staff/_collection.yaml": "name: Staff\n"})
    person = open_request("url: first\n")
    person.type("Address", "mine")

    person.click_in_tree("ping")
    person.command(Command.MOVE_TO)
    person.type("Filter the places", "staff")
    person.wait_for(person.find("Filter the places").hasFocus)
    person.press("Return")

    person.sees("Staff / ping")
    assert not person.all_named("Keep mine")
    save(person)
    assert "url: mine" in shop.read("collections/staff/ping.yaml")


def restart(person: Person, launch: Launch, shop: Project) -> Person:
    person.window.shut_down()
    person.window.hide()
    return launch(shop.root)


def test_a_draft_comes_back_with_its_numbers_as_typed(
    open_request: OpenRequest, shop: Project, launch: Launch
):
    person = open_request("url: first\njson: { price: 1.10 }\n")
    person.type("Request body", '{"price": 2.50, "id": 12345678901234567890}')

    person = restart(person, launch, shop)

    person.wait_for(lambda: person.tabs() == ["ping, unsaved"])
    assert not person.all_named("Keep mine")
    save(person)
    assert "price: 2.50, id: 12345678901234567890" in shop.read(FILE)


def test_a_draft_that_comes_back_to_a_changed_file_asks(
    open_request: OpenRequest, shop: Project, launch: Launch
):
    person = open_request("url: first\n")
    person.type("Address", "mine")
    person.window.shut_down()
    shop.write({FILE: "url: theirs\n"})

    person = restart(person, launch, shop)

    person.sees(CHANGED)
    assert person.find("Address").text == "mine"


def test_a_draft_outlives_its_file_as_a_new_request(open_request: OpenRequest, shop: Project, launch: Launch):
    person = open_request("url: first\n")
    person.type("Address", "mine")
    person.window.shut_down()
    (shop.root / FILE).unlink()

    person = restart(person, launch, shop)

    assert person.find("Address").text == "mine"
    person.press("Ctrl+S")
    person.answer("Save")
    person.wait_for(lambda: person.tabs() == ["ping"])
    assert "url: mine" in shop.read(FILE)


@pytest.mark.parametrize("kept", ['[{"url": "a"}, {"url": "b", "colour": 1}]', '[{"url": ', "7"])
def test_a_draft_that_cannot_be_read_leaves_the_saved_request(open_request: OpenRequest, kept: str):
    person = open_request("url: first\n")

    person.window.findChild(RequestPage).recover(kept)

    person.sees("could not be read")
    assert (person.find("Address").text, person.tabs()) == ("first", ["ping"])
