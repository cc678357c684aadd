from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from tests.gui.person import OpenRequest
from tests.support.api import Api, Reply
from tests.support.project import Project

PING = 'url: "{{baseUrl}}/ping"\n'
RESPONSE = "Parts of the response"


def test_clicking_send_shows_the_response_with_its_numbers_as_they_arrived(
    open_request: OpenRequest, api: Api
):
    api.on("/ping", Reply('{"price":1.10,"id":12345678901234567890}', 201, {"X-Served-By": "tests"}))
    person = open_request(PING + "assertions: [{type: status, expected: 200}]")

    person.click("Send")

    person.sees('{\n  "price": 1.10,\n  "id": 12345678901234567890\n}')
    assert person.find("Status").text() == "201 Created"
    assert person.find("Outcome").text() == "1 of 1 check failed"
    for tab, text in {"Headers": "X-Served-By", "Timeline": f"{api.url}/ping", "Checks": "Got: 201"}.items():
        person.open_tab(RESPONSE, tab)
        person.sees(text)


def test_the_keys_send_what_is_in_the_editor_and_leave_the_file_alone(
    open_request: OpenRequest, api: Api, shop: Project
):
    person = open_request(PING)
    person.choose("Method", "PUT")
    person.type("Address", f"{api.url}/orders/:id")
    person.type("Path variable value", "7")
    person.type("Parameter name", "draft")
    person.open_section("Auth")
    person.choose("Auth type", "Bearer token")
    person.type("Token", "abc")

    person.press("Ctrl+Return")

    person.sees("200 OK")
    (seen,) = api.received
    assert (seen.method, seen.target, seen.header("Authorization")) == (
        "PUT",
        "/orders/7?draft=",
        "Bearer abc",
    )
    assert shop.read("collections/shop/ping.yaml") == PING


def test_cancel_gives_up_on_a_server_that_does_not_answer(open_request: OpenRequest, api: Api):
    arrived = api.stall("/ping")
    person = open_request(PING)
    person.click("Send")
    person.wait_for(arrived.is_set)

    person.click("Cancel")

    person.sees("Cancelled")
    api.on("/ping", Reply("pong"))
    person.click("Send")
    person.sees("pong")


def test_a_tab_can_be_closed_while_it_is_sending(open_request: OpenRequest, api: Api):
    arrived = api.stall("/ping")
    person = open_request(PING)
    person.click("Send")
    person.wait_for(arrived.is_set)

    person.click("Close tab")

    person.sees("Nothing is open")
    person.click_in_tree("ping")
    person.find("Send")


def test_an_error_appears_in_place_with_its_hint(open_request: OpenRequest):
    person = open_request('url: "{{baseUlr}}/ping"')

    person.click("Send")

    person.sees("{{baseUlr}} is not defined")
    person.sees("baseUrl")
    assert QApplication.activeModalWidget() is None


def test_markup_from_a_file_or_a_server_stays_text(open_request: OpenRequest, api: Api):
    api.on("/ping", Reply("<h1>Hello</h1>", headers={"X-Note": "<i>note</i>"}))
    person = open_request(PING + "name: <b>R&D</b>")

    person.click("Send")

    person.sees("<h1>Hello</h1>")
    person.open_tab(RESPONSE, "Headers")
    person.sees("<i>note</i>")
    assert "&lt;b&gt;R&amp;D" in person.tree_rows()["<b>R&D</b>"].toolTip(0)
    assert {label.textFormat() for label in person.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_production_turns_red_and_asks_before_a_write(
    open_request: OpenRequest, shop: Project, api: Api, start_api: Callable[[], Api]
):
    live = start_api()
    environment = {"name": "Live", "production": True, "variables": {"baseUrl": live.url}}
    shop.write({"environments/live.yaml": environment})
    person = open_request(PING + "method: POST")

    person.choose("Environment", "Live")
    person.sees("Production environment")
    face = person.find("Environment").grab().toImage().pixelColor(4, 14)
    assert face.red() > 2 * face.green()

    person.click("Send")
    person.answer("Cancel")
    person.sees("Nothing was sent")
    assert not live.received

    person.click("Send")
    person.answer("Send to production")
    person.sees("200 OK")
    assert (len(live.received), len(api.received)) == (1, 0)
