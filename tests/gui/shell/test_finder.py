import pytest
from PySide6.QtWidgets import QApplication

from sendoff.gui.shell.offers import Offer, ranked
from tests.gui.person import OpenRequest, Person
from tests.support.api import Api, Reply
from tests.support.project import Project


def matches(person: Person) -> list[str]:
    rows = person.find("Matches")
    return [rows.item(number).text() for number in range(rows.count())]


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("", ["Reorder", "Create order", "Orders"]),
        ("ORD", ["Orders", "Create order", "Reorder"]),
        ("post order", ["Create order"]),
        ("/v2/again", ["Reorder"]),
        ("co", ["Create order"]),
        ("order nothing", []),
    ],
)
def test_the_closest_titles_come_first(query: str, titles: list[str]):
    offers = [
        Offer("Reorder", print, keywords="{{baseUrl}}/v2/again"),
        Offer("Create order", print, method="POST"),
        Offer("Orders", print),
    ]

    assert [offer.title for offer in ranked(offers, query)] == titles


def test_quick_open_goes_to_a_request_and_a_quick_send_is_meant_for_it(
    open_request: OpenRequest, shop: Project, api: Api
):
    api.on("/refunds", Reply("refunded"))
    shop.write({"collections/shop/x/a.yaml": 'name: <b>Refund</b>\nurl: "{{baseUrl}}/refunds"'})
    person = open_request('url: "{{baseUrl}}/ping"')

    person.press("Ctrl+P")
    person.type("Search", "refund")
    assert matches(person) == ["<b>Refund</b>"]
    person.press("Return")
    person.press("Ctrl+Return")

    person.sees("refunded")
    assert [seen.path for seen in api.received] == ["/refunds"]


def test_the_finder_lies_inside_the_window_and_gives_the_focus_back(open_request: OpenRequest, api: Api):
    person = open_request('url: "{{baseUrl}}/ping"')
    person.press("Ctrl+L")

    person.press("Ctrl+K")
    assert person.find("Search").window() is person.window
    person.type("Search", "no such command")
    person.sees("Nothing matches.")
    person.press("Ctrl+Return")
    person.press("Esc")

    assert QApplication.focusWidget() is person.find("Address")
    assert api.received == []


@pytest.mark.parametrize(("keys", "query"), [("Ctrl+K", "hide console"), ("Ctrl+P", "> hide console")])
def test_the_palette_runs_a_command(open_request: OpenRequest, keys: str, query: str):
    person = open_request("url: x")

    person.press(keys)
    person.type("Search", query)
    person.press("Return")

    person.find("Clear the console")


def test_the_environment_is_chosen_by_keyboard(open_request: OpenRequest, shop: Project):
    shop.write({"environments/live.yaml": "name: Live\nproduction: true"})
    person = open_request("url: x")

    person.press("Ctrl+E")
    person.type("Search", "li")
    person.press("Return")

    person.sees("Production environment")
