from pathlib import Path

import pytest
from PySide6.QtGui import QColor, QImage

from sendoff.gui.actions import Command
from tests.gui.person import Launch, Person
from tests.support.api import Api, Reply, Seen
from tests.support.project import Project

COLLECTION = "collections/shop/_collection.yaml"
PARTS = "Parts of the collection"


@pytest.fixture(autouse=True)
def ping(shop: Project) -> None:
    shop.write({"collections/shop/orders/ping.yaml": 'url: "{{baseUrl}}/ping"'})


def open_page(launch: Launch, shop: Project, name: str = "Shop") -> Person:
    person = launch(shop.root)
    person.find("Address")
    person.click_in_tree(name)
    person.command(Command.OPEN_PLACE)
    person.find("New request here")
    return person


def save_and_send(person: Person, api: Api) -> Seen:
    person.press("Ctrl+S")
    person.wait_for(lambda: not person.tabs()[-1].endswith("unsaved"))
    person.open_tab("Open documents", "ping")
    person.click("Send")
    person.sees("200 OK")
    return api.received[-1]


def test_requests_inherit_what_is_set_on_their_collection(launch: Launch, shop: Project, api: Api):
    shop.write({COLLECTION: "# The shop's API\nname: Shop\n"})
    person = open_page(launch, shop)
    person.sees("Collection  ·  1 request")

    person.open_tab(PARTS, "Variables")
    person.type("Variable name", "tenant")
    person.type("Variable value", "acme")
    person.open_tab(PARTS, "Headers")
    person.type("Header name", "X-Tenant")
    person.find("Header value").insertPlainText("{{tenant}}")
    person.open_tab(PARTS, "Scripts")
    person.type("Pre-request script", 'pm.request.headers.add({key: "X-Script", value: "ran"})')

    seen = save_and_send(person, api)
    assert (seen.header("X-Tenant"), seen.header("X-Script")) == ("acme", "ran")
    assert shop.read(COLLECTION).startswith("# The shop's API\nname: Shop\n")
    assert "not trusted" not in person.everything_shown()


def test_a_bare_folder_gets_its_auth_with_the_credential_kept_out_of_its_file(
    launch: Launch, shop: Project, api: Api
):
    person = open_page(launch, shop, "orders")
    person.open_tab("Parts of the folder", "Auth")
    person.choose("Auth type", "Bearer token")
    person.type("Token", "tok-0123456789")

    person.click("Make it a secret")
    person.wait_for(lambda: person.find("Token").text == "{{token}}")

    assert save_and_send(person, api).header("Authorization") == "Bearer tok-0123456789"
    assert "{{token}}" in shop.read("collections/shop/orders/_folder.yaml")


def test_a_token_got_for_a_collection_serves_its_requests(launch: Launch, shop: Project, api: Api):
    api.on("/token", Reply({"access_token": "issued-token"}))
    auth = {"type": "oauth2", "grant": "client_credentials", "tokenUrl": "{{baseUrl}}/token"}
    shop.write({COLLECTION: {"name": "Shop", "auth": auth}})
    person = open_page(launch, shop)
    person.open_tab(PARTS, "Auth")
    person.type("Client ID", "app")

    person.click("Get token")
    person.sees("Has a token")

    assert save_and_send(person, api).header("Authorization") == "Bearer issued-token"
    assert [seen.path for seen in api.received] == ["/token", "/ping"]


def test_docs_are_written_in_markdown_and_rendered_without_loading_anything(
    launch: Launch, shop: Project, api: Api, tmp_path: Path
):
    picture = QImage(64, 64, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    picture.save(str(red := tmp_path / "red.png"))
    person = open_page(launch, shop)

    person.click("Write docs")
    person.paste("Description", f'# Orders\n\n![chart]({red}) ![pixel]({api.url}/pixel)\n\n<img src="{red}">')
    person.click("Preview")

    docs = person.find("Docs")
    assert docs.toPlainText() == f'Orders\n[chart] [pixel]\n<img src="{red}">'
    drawn = docs.grab().toImage()
    assert all(drawn.pixelColor(x, y) != QColor("red") for x in range(0, 200, 4) for y in range(0, 200, 4))
    assert not api.received


def test_the_page_follows_its_file_and_asks_before_dropping_edits(launch: Launch, shop: Project):
    person = open_page(launch, shop)
    shop.write({COLLECTION: "name: Store\ndocs: Written by an agent"})
    person.sees("Written by an agent")
    assert person.tabs()[-1] == "Store"

    person.click("Edit")
    person.type("Description", "Mine")
    shop.write({COLLECTION: "name: Store\ndocs: Written again"})
    person.click("Take the new version")

    assert (person.find("Description").text, person.tabs()[-1]) == ("Written again", "Store")


def test_the_scripts_of_an_empty_folder_are_reviewed_and_trusted(launch: Launch, shop: Project):
    shop.write({"collections/shop/spare/_folder.yaml": "testScript: fromAFile()"})
    person = open_page(launch, shop, "spare")
    person.sees("1 script is not trusted")

    person.click("Review…")
    person.sees("fromAFile()")
    person.answer("Trust")

    person.wait_for(lambda: not person.all_named("Review…"))
