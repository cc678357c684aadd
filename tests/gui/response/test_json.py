from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.person import Person
from tests.gui.response.reading import (
    PARTS,
    Receive,
    cell_place,
    menu_at,
    pick,
    place_of,
    right_click,
    rows_of,
    titles,
)
from tests.support.api import Api, Reply
from tests.support.project import Project

ORDERS = (
    '{"tags":["a"],"token":"very-secret-value","orders":'
    '[{"id":1,"total":1.10},{"id":2,"total":20,"note":"caf\\u00e9 <b>&</b>"}]}'
)


def saved(person: Person, shop: Project, *texts: str) -> str:
    person.press("Ctrl+S")
    person.wait_for(lambda: all(text in shop.read("collections/shop/ping.yaml") for text in texts))
    return shop.read("collections/shop/ping.yaml")


def test_the_tree_opens_by_mouse_and_keys_and_copies_a_value(receive: Receive):
    person = receive(ORDERS)
    person.click("Tree")

    person.click_in_tree("orders")
    for keys in ("Down", "Down", "Right", "End", "Ctrl+C"):
        person.press(keys)

    assert {"id: 2", "total: 20", 'note: "café <b>&</b>"'} <= person.tree_rows().keys()
    assert QApplication.clipboard().text() == "café <b>&</b>"

    person.press("Ctrl+F")
    person.type("Find in the text", "total")
    person.sees("1 of 2")


def test_a_long_list_in_the_tree_goes_on_as_its_end_is_reached(receive: Receive):
    person = receive(list(range(1000, 1450)))
    person.click("Tree")
    tree = person.find("Response tree")
    tree.setFocus()
    assert tree.topLevelItemCount() == 201

    for _ in range(3):
        person.press("End")

    assert [tree.topLevelItem(n).text(0) for n in range(450)] == [f"{n}: {1000 + n}" for n in range(450)]
    assert tree.currentItem().text(0) == "449: 1449"


def test_the_table_starts_with_the_list_of_objects_and_offers_the_others(receive: Receive):
    person = receive(ORDERS)
    person.click("Table")
    person.sees("2 rows")
    table = person.find("Response table")
    assert rows_of(table) == [["1", "1.10", ""], ["2", "20", '"café <b>&</b>"']]

    pick(right_click(person, table, cell_place(table, 1, 1)), "Copy the path")
    assert QApplication.clipboard().text() == "$.orders[1].total"

    person.choose("List to show", "$.tags")
    person.wait_for(lambda: rows_of(table) == [['"a"']])


def test_a_filter_narrows_what_is_shown_and_saved_and_stays_for_the_next_response(
    receive: Receive, api: Api, tmp_path: Path
):
    person = receive(ORDERS)
    person.click("Filter by JSONPath")

    person.type("JSONPath", "$.orders[")
    person.sees("is not a usable JSONPath")
    person.type("JSONPath", "$.orders[*].total")
    person.sees("[\n  1.10,\n  20\n]")
    assert "JSONPath:" not in person.everything_shown()
    pick(menu_at(person, "Response body", "20"), "Copy the path")
    assert QApplication.clipboard().text() == "$.orders[1].total"
    person.click("Save the matches to a file")
    person.pick_file(tmp_path / "totals.json")
    person.sees("Saved 9 B")
    assert (tmp_path / "totals.json").read_text() == "[1.10,20]"

    api.on("/ping", Reply({"orders": [{"total": 7}], "more": True}))
    person.click("Send")
    person.sees("1 match")
    assert person.find("Response body").visible_text() == "7"
    person.click("Close the filter")
    person.sees('"more": true')


def test_a_value_becomes_a_check_that_passes_and_an_extract(receive: Receive, shop: Project):
    person = receive(ORDERS)

    pick(menu_at(person, "Response body", "1.10"), "Check that it equals 1.10")
    pick(menu_at(person, "Response body", '"orders"'), "Check that it has 2 items")
    pick(menu_at(person, "Response body", '"id": 2'), "Extract as {{id}}")
    saved(person, shop, "1.10", "$.orders[0].total", "$.orders[1].id")
    person.click("Send")

    person.sees("2 checks passed")
    person.open_tab(PARTS, "Checks")
    person.sees("Extracted\nid\n2")


def test_a_credential_is_shown_but_not_offered_for_a_check(receive: Receive):
    person = receive(ORDERS)
    body = person.find("Response body")
    person.sees("very-secret-value")
    offset = body.rows.text.slice(0, 200).index("very")
    body.select(offset, offset)

    QApplication.sendEvent(body, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint()))

    menu = person.wait_for(QApplication.activePopupWidget)
    assert titles(menu)[:4] == [
        "$.token",
        "Check that it exists",
        "Check that its type is string",
        "Extract as {{token}}",
    ]
    menu.close()


@pytest.mark.parametrize(
    ("tab", "sheet", "text", "claim"),
    [
        ("Headers", "Response headers", "eu-west", 'Check that it equals "eu-west"'),
        ("Cookies", "Response cookies", "HttpOnly", "Check that it exists"),
    ],
)
def test_a_header_or_a_cookie_becomes_a_check(receive: Receive, tab: str, sheet: str, text: str, claim: str):
    person = receive("", {"X-Region": "eu-west", "Set-Cookie": "session=abc123def; HttpOnly"})
    person.open_tab(PARTS, tab)

    pick(menu_at(person, sheet, text), claim)
    person.click("Send")

    person.sees("1 check passed")


def test_the_status_and_selected_text_become_checks(receive: Receive):
    person = receive("All systems operational")
    body = person.find("Response body")
    QTest.mouseDClick(body.viewport(), Qt.MouseButton.LeftButton, pos=place_of(body, "operational"))

    pick(menu_at(person, "Response body", "rational"), 'Check that the body contains "operational"')
    person.open_tab(PARTS, "Checks")
    person.click("Check that the status is 200")
    person.click("Send")

    person.sees("2 checks passed")
