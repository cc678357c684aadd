from pathlib import Path

import pytest

from tests.gui.person import Launch, OpenRequest
from tests.support.project import Project


def test_a_first_request_is_saved_in_a_workspace_made_from_the_welcome(launch: Launch, tmp_path: Path):
    (folder := tmp_path / "fresh").mkdir()
    person = launch(None)

    person.click("Create a workspace…")
    person.pick_file(folder)
    person.click("New request")
    person.type("Address", "example.test")
    person.press("Ctrl+S")
    person.type("Name", "First")
    person.answer("Save")

    person.wait_for(lambda: "First" in person.tree_rows())
    assert (folder / "collections/my-api/first.yaml").exists()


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


def test_a_workspace_that_cannot_be_read_says_why_on_the_welcome(shop: Project, launch: Launch):
    shop.write({"workspace.json": {"format": 99}})

    person = launch(shop.root)

    person.sees("Upgrade Sendoff")
    person.find("Open a workspace…")


@pytest.mark.parametrize(("choice", "url"), [("Save", "edited"), ("Discard changes", "first")])
def test_closing_with_unsaved_changes_asks(open_request: OpenRequest, shop: Project, choice: str, url: str):
    person = open_request("url: first\n")
    person.type("Address", "edited")

    person.window.close()
    person.answer("Cancel")
    assert person.window.isVisible()

    person.window.close()
    person.answer(choice)
    person.wait_for(person.window.isHidden)
    assert shop.read("collections/shop/ping.yaml") == f"url: {url}\n"
