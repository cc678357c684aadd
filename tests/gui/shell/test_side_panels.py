from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from sendoff.model.links import read_link
from tests.gui.person import OpenRequest
from tests.support.api import Api, Reply
from tests.support.project import Project


def test_the_console_lists_sends_with_what_their_scripts_said(open_request: OpenRequest, api: Api):
    person = open_request('url: "{{baseUrl}}/ping"\ntestScript: console.warn("<i>low stock")')
    person.click("Send")
    person.sees("200 OK")

    person.press("Ctrl+J")
    assert person.rows_of("Console lines") == [f"200 GET {api.url}/ping", "warn <i>low stock"]

    person.type("Filter the lines", "stock")
    assert person.rows_of("Console lines") == ["warn <i>low stock"]

    person.click("Clear the console")
    person.sees("Nothing yet")


def test_problems_lead_to_their_items_and_go_once_mended(open_request: OpenRequest, shop: Project, api: Api):
    api.on("/ping", Reply(status=500))
    shop.write({"collections/shop/typo.yaml": "url: x\nmethd: GET"})
    person = open_request('url: "{{baseUrl}}/ping"\nassertions: [{type: status, expected: 200}]')
    person.click("Send")
    person.wait_for(lambda: person.find("Problems").text() == "2 problems")

    person.click("Problems")
    assert person.rows_of("Problems found") == [
        'Shop / typo: collections/shop/typo.yaml:2: Unknown key "methd".',
        "Shop / ping: Its last send was answered with 500, and a check failed.",
    ]
    person.click_in_list("Problems found", 0)
    person.wait_for(lambda: person.tabs() == ["ping", "typo"])

    shop.write({"collections/shop/typo.yaml": "url: x"})
    api.on("/ping", Reply())
    person.open_tab("Open documents", "ping")
    person.click("Send")
    person.sees("No problems")


def test_info_tells_of_the_current_item(open_request: OpenRequest):
    person = open_request('url: "{{baseUrl}}/ping"\nheaders: [{name: X, value: "{{gone}}", enabled: false}]')

    person.command(Command.TOGGLE_INFO)
    person.sees("It has not been sent yet.")
    assert "baseUrl\nworkspace" in person.everything_shown()

    person.click("Copy link")
    link = read_link(QApplication.clipboard().text())
    assert (link.ref.kind, link.workspace_id) == ("request", "test")

    person.click("Send")
    person.click_in_list("Latest sends", 0)
    person.sees("Sent from the app")
