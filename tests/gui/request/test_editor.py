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
