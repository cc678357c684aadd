import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.response.reading import Receive, menu_at, pick, place_of

ORDER = '{"id":12345678901234567890,"customer":{"name":"Zoë","city":"Köln"},"total":1.10}'
LEFT = Qt.MouseButton.LeftButton


def test_pretty_changes_only_white_space_and_raw_nothing(receive: Receive):
    person = receive(ORDER)
    person.sees('{\n  "id": 12345678901234567890,\n  "customer": {\n    "name": "Zoë",')
    person.sees('"total": 1.10\n}')

    person.click("Raw")

    person.sees(ORDER)


@pytest.mark.parametrize(
    ("body", "declared", "shown"),
    [
        ("<a><b>1</b><c/></a>", "application/soap+xml", "<a>\n  <b>1</b>\n  <c/>\n</a>"),
        ("<a><b>1</a>", "text/xml", "<a><b>1</a>"),
        ('{"a":1}\n{"a":2}', "application/x-ndjson", '{"a":1}\n{"a":2}'),
        ('{"a":"é"}'.encode("utf-16"), "application/json; charset=utf-16", '{\n  "a": "é"\n}'),
    ],
    ids=["XML", "broken XML", "JSON Lines", "UTF-16"],
)
def test_a_body_is_indented_only_if_it_is_well_formed(receive: Receive, body: str, declared: str, shown: str):
    person = receive(body, {"Content-Type": declared})

    person.wait_for(lambda: person.find("Response body").visible_text() == shown)


def test_a_section_folds_by_mouse_or_key_and_opens_for_a_match(receive: Receive):
    person = receive(ORDER)
    body = person.find("Response body")
    mark = QPoint(int(body.margin) - 8, place_of(body, '"customer"').y())

    QTest.mouseClick(body.viewport(), LEFT, pos=mark)
    person.sees('"customer": {\n  },')
    QTest.mouseClick(body.viewport(), LEFT, pos=mark)
    QTest.mouseClick(body.viewport(), LEFT, pos=place_of(body, "Köln"))
    person.press("Space")
    assert "Köln" not in body.visible_text()

    person.press("Ctrl+F")
    person.type("Find in the text", "CITY")
    person.sees("1 of 1")
    assert body.selected_text() == "city"
    assert "Köln" in body.visible_text()

    pick(menu_at(person, "Response body", '"total"'), "Fold the top level")
    assert "Köln" not in body.visible_text()


def test_text_is_selected_by_mouse_and_keys_and_copied(receive: Receive):
    person = receive("one 😀 two\nthree\tfour")
    body = person.find("Response body")

    QTest.mouseDClick(body.viewport(), LEFT, pos=place_of(body, "two"))
    body.setFocus()
    person.press("Ctrl+C")
    assert QApplication.clipboard().text() == "two"

    for keys in ("Home", "Ctrl+Right", "Shift+Down", "Shift+End", "Ctrl+C"):
        person.press(keys)
    assert QApplication.clipboard().text() == " 😀 two\nthree\tfour"


def test_a_search_steps_through_its_matches_and_goes_on_in_the_next_response(receive: Receive):
    person = receive([{"name": f"item {number}"} for number in range(1200)])
    body = person.find("Response body")
    person.click("Search the body")

    person.type("Find in the text", "item 11")
    person.sees("1 of 111")
    person.press("Shift+Return")
    person.sees("111 of 111")
    assert "item 1199" in body.visible_text()

    person.click("Send")
    person.sees("\n1 of 111")
    person.type("Find in the text", "(absent")
    person.sees("No matches")
    person.press("Esc")
    assert not person.all_named("Find in the text")


@pytest.mark.parametrize(
    "body", [json.dumps([*range(200_000), "the end"]), "x" * 9_000_000 + "the end"], ids=["JSON", "one line"]
)
def test_a_body_too_large_for_history_is_all_there_and_copied_whole(receive: Receive, body: str):
    person = receive(body, more="assertions: [{type: contains, expected: the end}]")
    person.sees("1 check passed")
    text = person.find("Response body")
    person.wait_for(lambda: text.rows.text.is_complete)

    text.verticalScrollBar().setValue(text.verticalScrollBar().maximum())
    person.sees("the end")
    person.click("Copy the body as it arrived")

    person.wait_for(lambda: QApplication.clipboard().text() == body)
