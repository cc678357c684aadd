import shutil
from collections.abc import Callable

import pytest

from sendoff.gui.actions import Command
from tests.gui.person import Launch, OpenRequest, Person
from tests.support.api import Api
from tests.support.project import Project

FILE = "collections/shop/ping.yaml"
EVERYTHING = """\
# Kept by hand.
name: Ping
method: post
url: '{{baseUrl}}/ping/:id'   # the address
params:
  - {name: page, value: 010, enabled: false, description: Which page}
headers: { X-Note: "a\\u00a0b", X-Lines: "one\\ntwo" }
auth: { type: digest, realm: shop, retries: 2 }
extract: { id: $.id }
assertions:
  - { type: equals, path: $.price, expected: 1.10, match: any }
  - { type: snapshot, ignore: [$.time] }
testScript: |
  pm.test("ok", () => {});
settings: { timeout: 5s }
"""
BODIES = {
    "json": "json: { price: 1.10, big: 12345678901234567890, ok: True }\n",
    "bare": 'body: "one\\r\\ntwo"\n',
    "form": "body: { type: form, fields: { a: 1 } }\n",
    "multipart": "body: { type: multipart, parts: [{ name: a, file: a.png, contentType: image/png }] }\n",
    "file": "body: { type: file, path: a.png }\n",
    "graphql": "body: { type: graphql, query: '{ me }', operationName: Me }\n",
}


def save(person: Person) -> None:
    person.press("Ctrl+S")
    wait_until_saved(person)


def wait_until_saved(person: Person) -> None:
    person.wait_for(lambda: not person.tabs()[-1].endswith("unsaved"))


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_looking_and_saving_changes_no_byte_and_an_edit_changes_only_its_field(
    open_request: OpenRequest, shop: Project, body: str
):
    original = (EVERYTHING + body).replace("\n", "\r\n")
    person = open_request(original.encode())
    for section in person.tabs("Parts of the request"):
        person.open_section(section)
    assert person.tabs() == ["Ping"]

    shop.write({"collections/shop/witness.yaml": "url: x"})
    person.click("Save")
    person.wait_for(lambda: "witness" in person.tree_rows())  # a save ends by reading the tree again
    assert shop.read(FILE) == original

    person.open_section("Extract")
    person.type("Extract value", "$.key")
    assert person.tabs() == ["Ping, unsaved"]
    save(person)
    assert shop.read(FILE) == original.replace("$.id", "$.key")


@pytest.mark.parametrize(
    ("body", "typed", "expected"),
    [
        ("json: { price: 1.10 }", '{"price": 2.50}', "json: { price: 2.50 }"),
        ("json: { price: 1.10 }", '{"price": unquoted}', "type: json"),
        ("body: hello", "goodbye", "body: goodbye"),
    ],
)
def test_a_body_keeps_its_spelling_while_that_can_express_it(
    open_request: OpenRequest, shop: Project, body: str, typed: str, expected: str
):
    person = open_request(f"url: x\n{body}\n")

    person.type("Request body", typed)
    save(person)

    assert expected in shop.read(FILE)
    assert ("json:" in shop.read(FILE)) == expected.startswith("json:")


def test_a_change_on_disk_to_another_field_is_merged(open_request: OpenRequest, shop: Project):
    person = open_request("url: first\n")
    person.type("Address", "mine")
    shop.write({FILE: "url: first\nmethod: HEAD\n"})

    save(person)

    assert shop.read(FILE) == "url: mine\nmethod: HEAD\n"
    assert person.find("Method").currentText() == "HEAD"


def test_a_request_whose_file_was_removed_is_saved_anew(open_request: OpenRequest, shop: Project):
    person = open_request("url: first\n")
    person.type("Address", "mine")
    (shop.root / FILE).unlink()

    person.press("Ctrl+S")
    person.answer("Save")

    wait_until_saved(person)
    assert "url: mine" in shop.read(FILE)


def test_a_new_request_is_given_a_name_and_a_place(shop: Project, launch: Launch):
    shop.write({"collections/shop/orders/_folder.yaml": "name: Orders"})
    person = launch(shop.root)
    person.click("New request")
    person.type("Address", "example.test/refunds")

    person.press("Ctrl+S")
    person.type("Name", "List refunds")
    person.choose("Save in", "Shop / Orders")
    person.answer("Save")

    person.wait_for(lambda: "List refunds" in person.tree_rows())
    assert "url: example.test/refunds" in shop.read("collections/shop/orders/list-refunds.yaml")
    assert person.tabs() == ["List refunds"]


def type_a_token_and_save(open_request: OpenRequest) -> Person:
    person = open_request('url: "{{baseUrl}}/ping"\nauth: { type: bearer }\n')
    person.open_section("Auth")
    person.type("Token", "tok-0123456789")
    person.press("Ctrl+S")
    return person


def test_a_typed_credential_moves_to_the_keyring_and_still_works(
    open_request: OpenRequest, shop: Project, api: Api
):
    person = type_a_token_and_save(open_request)

    person.answer("Move to secrets")

    wait_until_saved(person)
    assert "tok-0123456789" not in shop.read(FILE) + person.find("Token").text
    person.click("Send")
    person.sees("200 OK")
    assert api.received[0].header("Authorization") == "Bearer tok-0123456789"


@pytest.mark.usefixtures("no_keyring")
def test_without_a_keyring_the_move_fails_and_loses_nothing(open_request: OpenRequest, shop: Project):
    person = type_a_token_and_save(open_request)

    person.answer("Move to secrets")

    person.sees("SENDOFF_SECRET_")
    person.press("Ctrl+S")
    person.answer("Save as typed")
    wait_until_saved(person)
    assert "tok-0123456789" in shop.read(FILE)


def test_a_secret_goes_to_a_new_origin_only_once_allowed(
    open_request: OpenRequest, start_api: Callable[[], Api]
):
    person, elsewhere = type_a_token_and_save(open_request), start_api()
    person.answer("Move to secrets")
    wait_until_saved(person)
    person.type("Address", elsewhere.url)

    person.click("Send")
    person.answer("Cancel")
    person.find("Send")
    assert not elsewhere.received

    person.click("Send")
    person.answer("Allow")
    person.sees("200 OK")


def test_one_click_makes_a_secret_of_a_typed_credential_and_binds_it_where_the_request_goes(
    open_request: OpenRequest, shop: Project, start_api: Callable[[], Api]
):
    api = start_api()
    shop.write({"collections/shop/_collection.yaml": {"name": "Shop", "variables": {"host": api.url}}})
    person = open_request('url: "{{host}}/ping"\nheaders: { X-API-Key: "" }\n')
    person.open_section("Headers")
    person.type("Header value", "key-0123456789")
    person.sees("A credential is typed into a header of ping.")

    person.click("Make it a secret")

    person.wait_for(lambda: person.find("Header value").text == "{{apiKey}}")
    person.wait_for(lambda: not person.all_named("Make it a secret"))
    person.click("Send")
    person.sees("200 OK")
    assert api.received[0].header("X-API-Key") == "key-0123456789"


def test_a_credential_that_the_file_already_has_does_not_hold_up_a_save(
    open_request: OpenRequest, shop: Project
):
    person = open_request("url: first\nauth: { type: bearer, token: tok-0123456789 }\n")
    person.click("Leave it as typed")
    person.wait_for(lambda: not person.all_named("Make it a secret"))

    person.type("Address", "second")
    save(person)

    assert shop.read(FILE).startswith("url: second")


def test_a_request_whose_file_is_gone_is_sent_with_what_it_inherited(
    open_request: OpenRequest, shop: Project, api: Api
):
    shop.write({"collections/shop/_collection.yaml": "name: Shop\nheaders: {X-Shop: open}"})
    person = open_request('url: "{{baseUrl}}/ping"')
    (shop.root / FILE).unlink()
    person.sees("file is gone")

    person.click("Send")

    assert person.wait_for(lambda: api.received)[0].header("X-Shop") == "open"


def test_a_new_request_outlives_the_collection_that_it_was_begun_in(
    open_request: OpenRequest, shop: Project, api: Api
):
    person = open_request("url: x")
    person.command(Command.NEW_REQUEST_HERE)
    person.sees("Shop / Untitled")
    person.type("Address", "{{baseUrl}}/new")
    shutil.rmtree(shop.root / "collections/shop")
    person.sees("inherits nothing now")

    person.click("Send")

    assert person.wait_for(lambda: api.received)[0].path == "/new"


def test_a_tab_without_a_name_goes_by_its_address(open_request: OpenRequest):
    person = open_request("url: x")
    person.press("Ctrl+N")
    person.wait_for(lambda: person.tabs() == ["ping", "Untitled"])

    person.type("Address", "https://ann:pass@shop.test/orders?key=a@b")

    assert person.tabs() == ["ping", "shop.test/orders, unsaved"]


def test_a_tab_may_close_while_its_save_is_under_way(open_request: OpenRequest, shop: Project):
    person = open_request("url: x")

    person.command(Command.SAVE)
    person.command(Command.CLOSE_TAB)
    person.sees("Nothing is open")
    person.click_in_tree("ping")

    person.wait_for(lambda: person.tabs() == ["ping"])
