"""The Generate section."""

import pytest

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import click_row
from tests.support.project import Project


@pytest.mark.screens
def test_flows_a_chain_and_a_dataset_are_generated(showcase: Project, launch: Launch, camera: Camera):
    person = launch(showcase.root)
    person.find("Send")
    person.press("Ctrl+9")
    click_row(person, "APIs", "Shop")
    person.open_tab("Parts of the API", "Generate")
    person.sees("Nothing is sent.")

    person.click("Tests…")
    person.answer("Preview")
    person.sees("it would write 3 files")
    assert not (showcase.root / "tests/shop").exists()

    person.click("Flows…")
    person.answer("Generate")
    person.sees("Wrote 2 files")
    assert "See it cancelled" in showcase.read("tests/shop/flows/orders.yaml")

    person.click("Prerequisites…")
    person.choose("Endpoint", "GET /orders/{id}")
    person.answer("Generate")
    person.sees("needs id in the path")
    camera.shoot(person, "api-generate")

    person.click("Dataset…")
    person.choose("Rows for", "POST /orders")
    person.type("Rows", "7")
    camera.shoot(person, "api-generate-dataset")
    person.answer("Generate")
    person.sees("7 rows")
    assert len(showcase.read("datasets/create-order.jsonl").splitlines()) == 7

    person.command(Command.GENERATE_FLOWS)
    person.answer("Preview")
    person.sees("tests/shop/flows/orders.yaml: unchanged")
    person.answer("Close")
