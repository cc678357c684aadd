from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.person import OpenRequest, Person
from tests.support.api import Api, Reply, Seen
from tests.support.project import Project

PING = 'url: "{{baseUrl}}/ping"\nmethod: POST\n'


def send(person: Person, api: Api) -> Seen:
    person.click("Send")
    person.sees("200 OK")
    return api.received[-1]


def test_rows_are_added_turned_off_and_deleted(open_request: OpenRequest, api: Api):
    person = open_request(PING + "params: { a: 1, b: 2, c: 3 }")

    person.type("Parameter name", "d", 3)
    person.type("Parameter value", "4", 3)
    person.click("Use this parameter", 0)
    person.click("Delete this parameter", 1)

    assert send(person, api).target == "/ping?c=3&d=4"


def test_a_table_is_edited_as_text(open_request: OpenRequest, api: Api):
    person = open_request(PING + 'params: { "a:b": "one\\ntwo" }')
    person.click("Bulk edit the parameters")

    person.find("All parameters as text").appendPlainText("# off: 1\nat: 12:30")
    person.click("Bulk edit the parameters")

    assert send(person, api).target == "/ping?a:b=one%0Atwo&at=12:30"
    assert [field.text for field in person.all_named("Parameter name")] == ["a:b", "off", "at", ""]


def test_a_body_comes_back_after_a_look_at_another_kind(open_request: OpenRequest, api: Api):
    person = open_request(PING + "json: { price: 1.10 }")

    person.choose("Body type", "Form")
    person.type("Field name", "size")
    assert send(person, api).body == b"size="

    person.choose("Body type", "JSON")
    assert person.tabs() == ["ping"]


def test_a_chosen_file_is_named_from_the_workspace_and_sent(
    open_request: OpenRequest, api: Api, shop: Project
):
    shop.write({"files/note.txt": "hello from a file"})
    person = open_request(PING + "body: { type: multipart }")
    person.type("Part name", "note")
    person.choose("Part kind", "File")

    person.click("Choose a file")
    person.pick_file(shop.root / "files/note.txt")

    assert person.find("Part value").text == "files/note.txt"
    assert b"hello from a file" in send(person, api).body


def test_a_check_tells_a_number_from_text(open_request: OpenRequest, api: Api):
    api.on("/ping", Reply({"id": 7}))
    person = open_request(PING)
    person.open_section("Checks")
    person.choose("Check type", "equals")
    person.type("Check path", "$.id")

    for expected, outcome in (("7", "1 check passed"), ('"7"', "1 of 1 check failed")):
        person.type("Check expected", expected)
        person.click("Send")
        person.sees(outcome)


def test_a_snapshot_is_typed_as_json(open_request: OpenRequest, api: Api):
    api.on("/ping", Reply({"id": 7}))
    person = open_request(PING)
    person.open_section("Checks")
    person.choose("Check type", "snapshot")
    person.type("Check expected", '{"id": 7}')

    person.click("Send")

    person.sees("1 check passed")


def texts(person: Person, name: str) -> list[str]:
    return [field.text for field in person.all_named(name)]


def test_the_address_and_the_parameters_keep_in_step(open_request: OpenRequest, api: Api, shop: Project):
    person = open_request(PING + "params: [{name: page, value: 1, description: Which page}]\n")
    address = person.find("Address")
    assert address.text == "{{baseUrl}}/ping?page=1"

    QTest.keyClick(address, Qt.Key.Key_End)
    QTest.keyClicks(address, "0&sort=name")
    person.wait_for(lambda: texts(person, "Parameter value") == ["10", "name", ""])
    assert address.text == "{{baseUrl}}/ping?page=10&sort=name"

    person.type("Parameter value", "a&b", 1)
    person.click("Use this parameter", 0)
    assert address.text == "{{baseUrl}}/ping?sort=a%26b"
    assert send(person, api).target == "/ping?sort=a%26b"
    person.press("Ctrl+S")
    person.wait_for(lambda: person.tabs() == ["ping"])
    assert "Which page" in shop.read("collections/shop/ping.yaml")


def test_headers_are_completed_and_inherited_ones_show_until_overridden(
    open_request: OpenRequest, api: Api, shop: Project
):
    shop.write({"collections/shop/_collection.yaml": "name: Shop\nheaders: { Accept-Language: fr-CH }"})
    person = open_request(PING)
    person.open_section("Headers")
    person.sees("fr-CH")

    person.type("Header name", "accept-l")
    QTest.keyClick(person.wait_for(QApplication.activePopupWidget), Qt.Key.Key_Return)
    person.type("Header value", "de")
    person.type("Cookie name", "theme")
    person.type("Cookie value", "dark")

    assert "fr-CH" not in person.everything_shown()
    seen = send(person, api)
    assert (seen.header("Accept-Language"), seen.header("Cookie")) == ("de", "theme=dark")


def test_any_method_can_be_named(open_request: OpenRequest, api: Api):
    person = open_request(PING)

    person.choose("Method", "Other…")
    person.type("Method name", "propfind")
    person.answer("Use it")

    assert send(person, api).method == "PROPFIND"


def test_a_part_can_have_a_content_type(open_request: OpenRequest, api: Api):
    person = open_request(PING + "body: { type: multipart, parts: [{name: meta, value: '[1]'}] }")

    person.choose("Part kind", "JSON")

    assert b"Content-Type: application/json\r\n\r\n[1]" in send(person, api).body


def test_variables_and_settings_of_the_request_are_used(open_request: OpenRequest, api: Api):
    api.on("/moved", Reply("", 302, {"Location": "/ping"}))
    person = open_request('url: "{{baseUrl}}/{{where}}"')
    person.open_section("Variables")
    person.type("Variable name", "where")
    person.type("Variable value", "moved")
    person.open_section("Settings")
    person.choose("Follow redirects", "Off")

    person.click("Send")

    person.sees("302 Found")


def test_tabs_that_do_not_fit_go_into_a_menu(open_request: OpenRequest):
    person = open_request(PING + "params: {a: 1}\nheaders: {b: 2}\njson: {}\nextract: {c: $.c}")
    person.window.resize(1280, 720)
    bar = person.find("Parts of the request")

    for title in person.tabs("Parts of the request"):
        person.open_section(title)

        assert bar.accessibleTabName(bar.currentIndex()) == title
        person.wait_for(
            lambda: all(bar.tabRect(index).right() <= bar.width() for index in range(bar.count()))
        )
    assert bar.width() <= 500


def test_a_body_too_long_to_edit_quickly_is_shown_and_sent_whole(open_request: OpenRequest, api: Api):
    person = open_request(PING + f"body: {'x' * 60_000}")

    person.find("Edit anyway")

    assert len(send(person, api).body) == 60_000


def test_every_row_of_a_long_table_is_kept_by_an_edit_made_while_it_fills(
    open_request: OpenRequest, api: Api
):
    person = open_request(PING + f"params: {{ {', '.join(f'p{number}: 1' for number in range(60))} }}")

    person.click("Delete this parameter")

    assert send(person, api).target == "/ping?" + "&".join(f"p{number}=1" for number in range(1, 60))
    person.wait_for(lambda: len(person.all_named("Parameter name")) == 60)


def test_a_saved_check_is_given_another_type_and_keeps_the_options_that_fit(open_request: OpenRequest):
    person = open_request(PING + "assertions: [{type: equals, path: $.id, expected: 7}]")

    person.click("Check type")
    person.wait_for(QApplication.activePopupWidget).close()
    person.choose("Check type", "exists")

    assert person.find("Check path").text == "$.id"
    assert not person.all_named("Check expected")


def test_the_body_is_formatted_and_searched_by_keys_beside_a_response(open_request: OpenRequest, api: Api):
    person = open_request(PING + """body: '{"price":1.10}'""")
    send(person, api)
    person.focus_window()
    person.find("Request body").setFocus()

    person.press("Ctrl+Shift+F")
    person.press("Ctrl+F")

    assert person.find("Request body").text == '{\n  "price": 1.10\n}'
    assert person.find("Find in the editor").hasFocus()
