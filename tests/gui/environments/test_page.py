from pathlib import Path

import pytest

from sendoff.gui.actions import Command
from sendoff.operations.areas.secrets import set_secret
from tests.gui.environments.hands import click_cell, fill_in, open_environment, press_in
from tests.gui.person import Launch, Person
from tests.support.api import Api, Reply
from tests.support.project import Project

LIVE, STAGING = 0, 1
FILE = "environments/staging.yaml"


def add_variable(person: Person, name: str, value: str) -> None:
    row = len(person.wait_for(lambda: person.all_named("Variable name"))) - 1
    person.type("Variable name", name, row)
    person.type("Variable value", value, row)


def send_ping(person: Person, api: Api, address: str) -> str:
    sent = len(api.received)
    person.open_tab("Open documents", next(tab for tab in person.tabs() if tab.startswith("Ping")))
    person.type("Address", address)
    person.click("Send")
    person.wait_for(lambda: len(api.received) > sent)
    person.sees("200 OK")
    return api.received[-1].target


def test_a_save_keeps_comments_and_renames_the_file(person: Person, shop: Project):
    open_environment(person, STAGING)
    add_variable(person, "region", "us")
    person.type("Environment name", "live")
    person.press("Ctrl+S")
    person.sees('There is already an environment called "live"')
    assert "region" not in shop.read(FILE)

    person.type("Environment name", "QA")
    person.press("Ctrl+S")
    person.wait_for(lambda: "QA" in person.tabs())

    assert shop.read("environments/qa.yaml").endswith("# ours\n  region: us\n")
    assert not (shop.root / FILE).exists()


def test_clearing_the_production_flag_asks(person: Person, shop: Project):
    open_environment(person, LIVE)
    person.click("Production")
    person.click("Save")
    person.sees('take the production guard off "Live"')
    person.answer("Cancel")
    person.sees("Nothing was saved.")
    assert "production: true" in shop.read("environments/live.yaml")
    assert "Live, unsaved" in person.tabs()

    person.click("Save")
    person.answer("Go ahead")
    person.wait_for(lambda: "production" not in shop.read("environments/live.yaml"))


def test_a_secret_is_bound_to_unsaved_origins_and_is_never_shown_or_drafted(
    person: Person, shop: Project, api: Api
):
    open_environment(person, STAGING)
    add_variable(person, "authUrl", "https://login.example")
    person.open_tab("Kinds of variables", "Secrets")
    person.click("New secret…")
    fill_in(person, "Keep it", Name="apiKey", Value="hunter2-hunter2")
    person.sees(f"apiKey | In your keyring | {api.url}, https://login.example")

    assert "hunter2" not in person.everything_shown()
    assert not person.all_named("Keep mine")
    person.click("Make active")
    assert send_ping(person, api, "{{baseUrl}}/?k={{apiKey}}") == "/?k=hunter2-hunter2"
    person.window.shut_down()
    assert not [file for file in shop.root.rglob("*.*") if file.is_file() and b"hunter2" in file.read_bytes()]


async def test_origins_come_and_go_and_then_the_secret(
    person: Person, shop: Project, api: Api, tmp_path: Path
):
    await shop.run(set_secret, environment="Staging", name="apiKey", value="first-value")
    await shop.close()
    open_environment(person, STAGING, "Secrets")
    person.type("Origin to allow", "not an origin")
    person.click("Allow")
    person.sees('"not an origin" is not an origin')
    person.type("Origin to allow", "localhost:*")
    person.press("Return")
    person.find("Disallow localhost:*")
    person.click(f"Disallow {api.url}")
    person.sees("apiKey | In your keyring | localhost:*")

    person.click("Replace the value…")
    person.paste("Value", "line one\nline two" + "x" * 40_000 + "\n")
    person.answer("Keep it")
    keyring = tmp_path / "keyring.json"
    person.wait_for(lambda: '"line one\\nline two' + "x" * 40_000 + '"' in keyring.read_text())

    press_in(person, "Secrets", "Del")
    person.answer("Remove it")
    person.sees("No secrets yet")
    assert "line one" not in keyring.read_text()
    assert "apiKey" not in shop.read(FILE)


def test_one_click_moves_a_credential_from_the_file_to_the_keyring(person: Person, shop: Project, api: Api):
    shop.write({FILE: shop.read(FILE) + "  apiKey: typed-in-plain\n"})
    open_environment(person, STAGING)
    add_variable(person, "region", "us")
    person.click("Make it a secret")
    person.sees("Your keyring now holds {{apiKey}}")

    assert "typed-in-plain" not in shop.read(FILE) + person.everything_shown()
    person.click("Save")
    person.wait_for(lambda: "region: us" in shop.read(FILE))
    person.click("Make active")
    assert send_ping(person, api, "{{baseUrl}}/?k={{apiKey}}") == "/?k=typed-in-plain"


def test_any_variable_can_be_moved_to_the_keyring(person: Person, shop: Project, api: Api):
    open_environment(person, STAGING)
    person.find("Move one to the keyring…").menu().aboutToShow.emit()
    person.pick_from_menu("Move one to the keyring…", "baseUrl")
    person.sees("Your keyring now holds {{baseUrl}}")

    assert api.url not in shop.read(FILE)
    person.click("Make active")
    assert send_ping(person, api, "{{baseUrl}}/still") == "/still"


def test_saving_a_credential_asks_first(person: Person, shop: Project):
    open_environment(person, STAGING)
    add_variable(person, "password", "typed-in-plain")
    person.click("Save")
    person.sees("git would keep it")
    person.answer("Make it a secret")
    person.wait_for(lambda: "Staging" in person.tabs())

    assert "password" in shop.read(FILE)
    assert "typed-in-plain" not in shop.read(FILE)


@pytest.mark.usefixtures("no_keyring")
def test_without_a_keyring_it_says_so_and_loses_nothing(person: Person, shop: Project):
    shop.write({FILE: "id: stg\nname: Staging\nvariables: {token: typed-in-plain}\nsecrets: [apiKey]\n"})
    open_environment(person, STAGING)
    person.click("Make it a secret")
    person.sees("This machine has no keyring")
    assert "typed-in-plain" in shop.read(FILE)

    person.open_tab("Kinds of variables", "Secrets")
    person.sees("supply it in SENDOFF_SECRET_STAGING_APIKEY")
    assert person.everything_shown().count("This machine has no keyring") == 2


def test_current_values_are_seen_overridden_and_cleared(person: Person, shop: Project, api: Api):
    api.on("/login", Reply({"id": 7, "token": "issued-token"}))
    shop.write(
        {"collections/shop/ping.yaml": "name: Ping\nurl: x\nextract: {orderId: $.id, token: $.token}\n"}
    )
    person.wait_for(lambda: person.find("Address").toPlainText() == "x")
    person.choose("Environment", "Staging")
    send_ping(person, api, "{{baseUrl}}/login")
    open_environment(person, STAGING, "Current values")
    person.sees("orderId | 7 | Every file\ntoken | ••••••••")

    press_in(person, "Current values", "Return")
    fill_in(person, "Set", Value="8")
    person.sees("orderId | 8")
    click_cell(person, "Current values", 1)
    press_in(person, "Current values", "Del")
    person.wait_for(lambda: "token |" not in person.everything_shown())
    person.click("Clear all")
    person.sees("No current values")


def test_a_draft_outlasts_a_restart_and_meets_a_changed_file(person: Person, shop: Project, launch: Launch):
    open_environment(person, STAGING)
    person.type("Variable value", "https://mine.example")
    person.window.shut_down()
    shop.write({FILE: "id: stg\nname: Staging\nvariables: {baseUrl: https://theirs.example, tier: gold}\n"})

    person = launch(shop.root)
    person.click("Keep mine")
    person.click("Save")

    person.wait_for(lambda: "mine.example" in shop.read(FILE))
    assert "tier: gold" in shop.read(FILE)


def test_the_workspace_has_variables_and_secrets_and_the_person_globals(
    person: Person, shop: Project, api: Api, home: Path
):
    person.command(Command.SHOW_SHARED_VARIABLES)
    add_variable(person, "shop", "north")
    person.open_tab("Kinds of variables", "Secrets")
    person.click("New secret…")
    fill_in(person, "Keep it", Name="apiKey", Value="for-everything")
    person.sees("In your keyring")
    person.open_tab("Kinds of variables", "Your globals")
    person.type("Global name", "me")
    person.type("Global value", "ada")
    person.press("Ctrl+S")
    person.wait_for(lambda: "Workspace variables" in person.tabs())

    assert "me: ada" in (home / "settings.yaml").read_text()
    assert "ada" not in shop.read("workspace.json")
    assert send_ping(person, api, "{{baseUrl}}/{{shop}}/{{me}}/{{apiKey}}") == "/north/ada/for-everything"
