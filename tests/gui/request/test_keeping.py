import yaml

from sendoff.gui.response.live import LiveResponse
from sendoff.model.documents import Check
from tests.gui.person import OpenRequest, Person
from tests.support.api import Api, Reply
from tests.support.project import Project

PING = 'url: "{{baseUrl}}/ping"\n'
EXAMPLES = "collections/shop/ping.examples.yaml"
TWO_EXAMPLES = """\
examples:
  - { name: Found, status: 200, body: first body, headers: { X-Page: 1 } }
  - { name: Gone, status: 410, body: second body, request: { url: /orders/9, method: DELETE } }
"""


def names_in_file(shop: Project) -> list[str]:
    return [example["name"] for example in yaml.safe_load(shop.read(EXAMPLES))["examples"]]


def open_examples(open_request: OpenRequest, shop: Project, examples: str = TWO_EXAMPLES) -> Person:
    shop.write({EXAMPLES: examples})
    person = open_request(PING)
    person.open_section("Examples")
    return person


def test_checks_and_extracts_from_the_response_become_rows_and_replace_none(open_request: OpenRequest):
    person = open_request(PING + "extract: { id: $.id }")
    response = person.window.findChild(LiveResponse)

    response.check_wanted.emit(Check(type="equals", path="$.total", expected=7))
    assert (person.find("Check path").text, person.find("Check expected").text) == ("$.total", "7")

    response.extract_wanted.emit("id", "$.customer.id")
    person.wait_for(lambda: [field.text for field in person.all_named("Extract name")] == ["id", "id2", ""])
    assert person.tabs() == ["ping, unsaved"]


def test_a_response_is_kept_masked_with_the_request_as_it_was_sent(
    open_request: OpenRequest, api: Api, shop: Project
):
    api.on("/ping", Reply('{"price":1.10,"accessToken":"tok-0123456789"}'))
    person = open_request(PING)
    person.type("Address", f"{api.url}/ping?sent")
    person.click("Send")
    person.sees("200 OK")
    person.type("Address", "typed-since")

    person.click("Save as an example")

    assert person.find("Example").currentText() == "200 OK"
    written = shop.read(EXAMPLES)
    assert "1.10" in written
    assert "/ping?sent" in written
    assert "tok-0123456789" not in written


def test_an_example_is_read_and_its_request_put_in_the_editor(open_request: OpenRequest, shop: Project):
    person = open_examples(open_request, shop)
    person.sees("first body")
    person.choose("Part of the example", "Headers")
    person.sees("X-Page: 1")

    person.choose("Example", "Gone")
    person.click("Use its request")
    assert (person.find("Method").currentText(), person.find("Address").text) == ("DELETE", "/orders/9")

    person.click("Undo")
    assert person.tabs() == ["ping"]


def test_an_example_is_renamed_deleted_and_put_back(open_request: OpenRequest, shop: Project):
    person = open_examples(open_request, shop)
    person.click("Rename the example")
    person.type("Example name", "In stock")
    person.answer("Rename")
    person.wait_for(lambda: person.find("Example").currentText() == "In stock")

    person.click("Delete the example")
    person.sees("second body")
    assert names_in_file(shop) == ["Gone"]

    person.click("Undo")
    person.sees("first body")
    assert names_in_file(shop) == ["In stock", "Gone"]


def test_a_broken_file_of_examples_is_named(open_request: OpenRequest, shop: Project):
    person = open_examples(open_request, shop, "exampels: []")

    person.sees('ping.examples.yaml:1: Unknown key "exampels"')
