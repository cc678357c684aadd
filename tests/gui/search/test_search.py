import pytest
from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from tests.gui.person import Launch, Person
from tests.support.process import sendoff
from tests.support.project import Project

RESULTS = "Search results"


@pytest.fixture
def person(shop: Project, launch: Launch) -> Person:
    shop.write(
        {
            "collections/shop/a.yaml": 'name: Health\nurl: "{{baseUrl}}/health"',
            "collections/shop/tea.yaml": "name: <b>Tea</b>\nurl: /drinks\ndescription: Served in the café",
            "collections/billing/invoice.yaml": "name: Invoice\nurl: /invoices\nheaders: { X-For: tea }",
            "datasets/guests.csv": "name\nAda\n",
            "presets/smoke.yaml": "name: Smoke\ncollection: Shop",
        }
    )
    person = launch(shop.root)
    person.find("Address")
    person.command(Command.SHOW_SEARCH)
    return person


def search(person: Person, text: str, expected: list[str]) -> None:
    person.type("Words to find", text)
    sees_results(person, expected)


def sees_results(person: Person, expected: list[str]) -> None:
    person.wait_for(lambda: person.all_named(RESULTS) and person.rows_of(RESULTS) == expected)


def test_results_follow_the_typing_and_a_click_opens_the_part_that_matched(person: Person):
    assert QApplication.focusWidget() is person.find("Words to find")
    search(person, "tea", ["<b>Tea</b>, Shop", "Invoice, billing, Headers: X-For: tea"])
    person.sees("2 results")

    search(person, "CAFE", ["<b>Tea</b>, Shop, Docs: Served in the café"])
    person.click_in_list(RESULTS, 0)

    person.wait_for(lambda: "<b>Tea</b>" in person.tabs())
    parts = person.find("Parts of the request")
    person.wait_for(lambda: parts.tabText(parts.currentIndex()) == "Docs")


def test_it_narrows_and_follows_the_files_and_history(person: Person, shop: Project):
    person.choose("In collection", "billing")
    search(person, "tea", ["Invoice, billing, Headers: X-For: tea"])
    shop.write({"collections/billing/invoice.yaml": "name: Invoice\nurl: /invoices"})
    person.sees("Nothing matches")

    person.choose("In collection", "Anywhere")
    person.choose("Kind of item", "History")
    person.type("Words to find", "health")
    sendoff("send", "Health", "-w", shop.root)
    person.wait_for(lambda: person.all_named(RESULTS) and "Health, Sent " in str(person.rows_of(RESULTS)))
    person.sees("1 result")
    assert person.rows_of(RESULTS)[0].startswith("Health, Sent ")


def test_the_keyboard_opens_a_dataset_and_a_preset(person: Person):
    search(person, "guests", ["guests.csv, Dataset"])
    person.press("Return")
    assert person.find("Rows of data").item(0, 0).text() == "Ada"

    search(person, "smoke", ["Smoke, Preset"])
    person.press("Down")
    person.press("Return")
    person.wait_for(lambda: "Shop" in person.tabs())
    person.find("Parts of the run")


def test_scrolling_brings_more(person: Person, shop: Project):
    shop.write({f"collections/many/item{number:02}.yaml": "url: /" for number in range(70)})
    person.type("Words to find", "item")
    person.sees("70 results")
    assert len(person.rows_of(RESULTS)) == 50

    person.find(RESULTS).scrollToBottom()

    sees_results(person, [f"item{number:02}, many" for number in range(70)])
