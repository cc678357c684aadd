"""An API's problems and its changes."""

import pytest

from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import click_row
from tests.support.project import Project

SECTIONS = "Parts of the API"


@pytest.mark.screens
async def test_a_changed_document_is_linted_reviewed_and_compared(
    showcase: Project, launch: Launch, camera: Camera
):
    described = showcase.read("specs/shop.yaml")
    await showcase.call("get_spec_changes")
    changed = described.replace("  /health:", "  /healthz:").replace("[status, orders]", "[status, ordres]")
    changed = changed.replace("minimum: 1", "minimum: 2").replace("summary:", "sumary:", 1)
    showcase.write({"specs/shop.yaml": changed, "specs/first.yaml": described})
    await showcase.close()
    person = launch(showcase.root)
    person.find("Send")
    person.wait_for(lambda: person.find("Problems").text() == "1 problem")
    person.click("Home")
    person.wait_for(lambda: person.rows_of("What needs attention"))
    person.click_in_list("What needs attention", 0)
    person.find("Mark as reviewed")

    person.open_tab(SECTIONS, "Lint")
    click_row(person, "Mistakes", "Warning", x=40)
    person.wait_for(lambda: person.find("The document").selected_text().startswith("ordres]"))
    camera.shoot(person, "api-lint")

    person.click("Problems")
    person.click_in_list("Problems found", 0)
    person.find("Mark as reviewed")
    person.click("Problems")
    click_row(person, "Differences", "Error", x=40)
    person.sees("The endpoint was removed")
    person.sees("Shop / Health")
    camera.shoot(person, "api-changes")
    person.click("Mark as reviewed")
    person.sees("No changes")
    person.wait_for(lambda: person.find("Problems").text() != "1 problem")

    person.click("Compare with…")
    person.type("Other document", "specs/first.yaml")
    camera.shoot(person, "api-compare")
    person.answer("Compare")
    person.sees("in specs/first.yaml")
    person.click("Back to unreviewed")
    person.sees("No changes")

    showcase.write({"specs/shop.yaml": "openapi: 3.1.0\ninfo: a: b\n"})
    person.open_tab(SECTIONS, "Lint")
    person.sees("line 2, column 8")
