import json
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import DARK, LIGHT
from sendoff.operations.start import chosen_theme
from tests.gui.camera import Camera
from tests.gui.person import Launch, OpenRequest, Person
from tests.support.api import Api, Reply
from tests.support.project import Project


@pytest.fixture
def person(open_request: OpenRequest) -> Iterator[Person]:
    opened = open_request('url: "{{baseUrl}}/ping"')
    opened.press("Ctrl+,")
    opened.find("Theme")
    yield opened
    theme.choose("system")


def save(person: Person) -> None:
    person.press("Ctrl+S")
    person.wait_for(lambda: "Settings" in person.tabs())


def test_a_proxy_applies_to_the_next_send(person: Person, api: Api, start_api: Callable[[], Api]):
    proxy = start_api()
    proxy.on(f"{api.url}/ping", Reply("by way of the proxy"))

    person.choose("Proxy", "This proxy")
    person.type("Proxy address", proxy.url)
    save(person)
    person.open_tab("Open documents", "ping")
    person.click("Send")

    person.sees("by way of the proxy")
    assert api.received == []


def test_a_theme_is_tried_at_once_and_kept_only_when_saved(person: Person):
    person.choose("Theme", "Dark")
    assert theme.colour("canvas").name() == DARK["canvas"].lower()
    person.press("Ctrl+W")
    person.answer("Discard changes")
    person.wait_for(lambda: theme.colour("canvas").name() == LIGHT["canvas"].lower())

    person.press("Ctrl+,")
    person.choose("Theme", "Dark")
    save(person)
    assert chosen_theme() == "dark"


def test_the_workspaces_settings_go_to_its_file(person: Person, shop: Project, home: Path):
    person.open_tab("Kinds of settings", "This workspace")
    person.type("Workspace name", "Billing")
    person.type("Timeout", "5s")
    person.type("Name to mask", "iban")
    save(person)

    written = json.loads(shop.read("workspace.json"))
    assert (written["settings"], written["redact"]) == ({"timeout": 5000}, {"names": ["iban"]})
    person.wait_for(lambda: person.window.windowTitle() == "Billing - Sendoff")
    assert not (home / "settings.yaml").exists()


def test_a_password_is_kept_out_of_the_workspaces_file(person: Person, shop: Project):
    person.open_tab("Kinds of settings", "This workspace")
    person.choose("Proxy", "This proxy")
    person.type("Proxy address", "http://ada:hunter22@127.0.0.1:1")
    person.press("Ctrl+S")

    person.sees("cannot hold a password")
    assert "hunter22" not in shop.read("workspace.json")


def test_permissions_are_given_and_taken_back(person: Person, shop: Project):
    def allowed() -> list[str]:
        return shop.dispatcher.session.grants.read().environment_variables

    person.open_tab("Kinds of settings", "Permissions")
    person.type("Environment variable", "BUILD_NUMBER")
    assert allowed() == []
    save(person)
    assert allowed() == ["BUILD_NUMBER"]

    person.click("Delete this line")
    save(person)
    assert allowed() == []


@pytest.mark.screens
def test_the_screens(showcase: Project, launch: Launch, camera: Camera):
    person = launch(showcase.root)
    person.click("Settings")
    person.choose("Proxy", "This proxy")
    person.type("Proxy address", "http://proxy.shop.example:8080")
    for section in person.tabs("Kinds of settings"):
        person.open_tab("Kinds of settings", section)
        camera.shoot(person, f"settings-{section.split()[-1].lower()}")
