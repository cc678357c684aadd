from pathlib import Path

import pytest

from sendoff.gui.actions import Command
from sendoff.operations.start import recent_workspaces
from tests.gui.person import Launch, OpenRequest, Person
from tests.support.api import Api, Reply
from tests.support.project import Project


def close(person: Person) -> None:
    person.window.close()
    person.wait_for(person.window.isHidden)
    person.window.shut_down()


def test_a_first_request_is_saved_in_a_workspace_made_at_the_start(launch: Launch, tmp_path: Path):
    (folder := tmp_path / "fresh").mkdir()
    person = launch(None)

    person.click("New workspace")
    person.type("Workspace name", "Billing")
    person.click("Change…")
    person.pick_file(folder)
    person.click("Create")
    person.click("New request")
    person.type("Address", "example.test")
    person.press("Ctrl+S")
    person.type("Name", "First")
    person.answer("Save")

    person.wait_for(lambda: "First" in person.tree_rows())
    assert person.window.windowTitle() == "Billing - Sendoff"
    assert (folder / "collections/my-api/first.yaml").exists()


def test_a_scratch_request_needs_no_workspace(launch: Launch, api: Api):
    api.on("/ping", Reply("pong"))
    person = launch(None)

    person.press("Ctrl+N")
    person.type("Address", f"{api.url}/ping")
    person.press("Ctrl+Return")

    person.sees("pong")


def test_the_sample_answers_with_no_set_up(launch: Launch, monkeypatch: pytest.MonkeyPatch):
    monkeypatch.setenv("SENDOFF_SECRET_PASSWORD", "")  # so that what the sample sets is undone
    person = launch(None)

    person.click("Try the sample")
    person.click("Send")

    person.sees("200 OK")


def test_an_import_from_the_start_needs_no_workspace(launch: Launch, tmp_path: Path):
    file = tmp_path / "billing.json"
    file.write_text('{"info": {"name": "Billing"}, "item": [{"name": "Invoice", "request": "x.test"}]}')
    person = launch(None)

    person.click("Import")
    person.click("Choose a file…")
    person.pick_file(file)
    person.sees("1 request to add")
    person.click("Import")

    person.wait_for(lambda: list(tmp_path.glob("home/scratch/collections/billing/invoice.yaml")))


def test_a_recent_workspace_opens_with_a_click_or_leaves_the_list(open_request: OpenRequest, shop: Project):
    person = open_request("url: x")

    person.command(Command.SHOW_START)
    person.click_in_list("Recent workspaces", 0)
    person.wait_for(lambda: person.tabs() == ["ping"])

    person.command(Command.SHOW_START)
    person.find("Recent workspaces").setCurrentRow(0)
    person.find("Recent workspaces").setFocus()
    person.press("Del")
    assert recent_workspaces() == []
    assert (shop.root / "workspace.json").exists()


def test_another_workspace_opens_only_if_it_is_one(open_request: OpenRequest, tmp_path: Path):
    Project(tmp_path / "other").write({"collections/billing/invoice.yaml": "url: x"})
    person = open_request("url: x")

    person.press("Ctrl+O")
    person.pick_file(tmp_path)
    person.sees("workspace.json")
    person.answer("Close")
    assert person.tabs() == ["ping"]

    person.press("Ctrl+O")
    person.pick_file(tmp_path / "other")
    person.wait_for(lambda: person.tabs() == ["invoice"])

    person.press("Ctrl+Shift+O")
    person.press("Return")
    person.wait_for(lambda: person.tabs() == ["ping"])


def test_a_workspace_that_cannot_be_read_says_why_at_the_start(shop: Project, launch: Launch):
    shop.write({"workspace.json": {"format": 99}})

    person = launch(shop.root)

    person.sees("Upgrade Sendoff")
    person.find("Open a workspace")


def test_layout_and_tabs_come_back(open_request: OpenRequest, shop: Project, launch: Launch):
    shop.write({"collections/shop/pong.yaml": "url: second", "collections/shop/zap.yaml": "url: third"})
    person = open_request("url: first")
    for name in ("pong", "zap"):
        person.click_in_tree(name)
        person.wait_for(lambda name=name: name in person.tabs())
    person.open_tab("Open documents", "pong")
    person.command(Command.TOGGLE_CONSOLE)
    person.command(Command.SHOW_HISTORY)
    close(person)
    (shop.root / "collections/shop/zap.yaml").unlink()

    person = launch(shop.root)

    person.wait_for(lambda: person.tabs() == ["ping", "pong"])
    person.sees("second")
    person.find("Clear the console")
    person.find("Clear history")
    person.open_tab("Open documents", "ping")
    person.sees("first")


def test_closing_keeps_unsaved_changes_for_next_time(
    open_request: OpenRequest, shop: Project, launch: Launch
):
    person = open_request("url: first\n")
    person.type("Address", "edited")
    close(person)
    assert shop.read("collections/shop/ping.yaml") == "url: first\n"

    person = launch(shop.root)
    person.sees("edited")
    person.press("Ctrl+S")

    person.wait_for(lambda: shop.read("collections/shop/ping.yaml") == "url: edited\n")


@pytest.mark.parametrize(("choice", "url"), [("Save", "edited"), ("Discard changes", "first")])
def test_closing_a_tab_with_unsaved_changes_asks(
    open_request: OpenRequest, shop: Project, choice: str, url: str
):
    person = open_request("url: first\n")
    person.type("Address", "edited")

    person.press("Ctrl+W")
    person.answer("Cancel")
    assert len(person.tabs()) == 1

    person.press("Ctrl+W")
    person.answer(choice)
    person.sees("Nothing is open")
    assert shop.read("collections/shop/ping.yaml") == f"url: {url}\n"

    person.press("Ctrl+Shift+T")
    person.sees(url)


def test_a_damaged_record_of_the_window_is_a_first_visit(
    open_request: OpenRequest, shop: Project, launch: Launch, home: Path
):
    close(open_request("url: first"))
    (state,) = home.glob("workspaces/*/window/state.json")
    state.write_text('{"tabs": [{"destination"')

    launch(shop.root).sees("first")


def test_the_scratch_pad_opens_in_one_window_only(launch: Launch):
    first = launch(None)
    first.click("Send a request")
    first.find("Address")

    second = launch(None)
    second.click("Send a request")

    second.sees("open in another window")


def test_a_draft_waits_for_its_broken_file_and_says_so(
    open_request: OpenRequest, shop: Project, launch: Launch
):
    person = open_request("url: first")
    person.type("Address", "edited")
    close(person)
    shop.write({"collections/shop/ping.yaml": "url: ["})

    person = launch(shop.root)
    person.sees("Your unsaved edits are kept")
    person.press("Ctrl+S")
    person.sees("Nothing was saved")
    person.answer("Close")

    shop.write({"collections/shop/ping.yaml": "url: first"})
    person.sees("edited")


def test_damaged_local_state_is_set_aside_and_the_workspace_opens(shop, launch):
    shop.write({".sendoff/state.sqlite": b"not a database" * 100, "collections/shop/ping.yaml": "url: /ping"})

    person = launch(shop.root)

    person.sees("state.sqlite was damaged, and is set aside")
    person.find("Address")
    person.click("Dismiss")
    assert "is set aside" not in person.everything_shown()
