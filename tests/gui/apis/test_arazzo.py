"""Arazzo in the app."""

from pathlib import Path

import pytest

from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import click_row
from tests.support.project import Project


@pytest.mark.screens
def test_a_flow_goes_out_as_arazzo_and_comes_back(
    showcase: Project, launch: Launch, camera: Camera, tmp_path: Path
):
    person = launch(showcase.root)
    person.find("Send")
    person.press("Ctrl+7")
    person.click_in_tree("Order round trip")

    person.find("Deploy").menu().aboutToShow.emit()
    person.pick_from_menu("Deploy", "Export as Arazzo…")
    person.pick_file(tmp_path / "orders.arazzo.yaml")
    person.sees("runs once and in its turn, without: finally")
    camera.shoot(person, "arazzo-exported")
    person.answer("Close")

    person.pick_from_menu("Add to the tests", "Import Arazzo…")
    person.pick_file(tmp_path / "orders.arazzo.yaml")
    person.sees('The source "shop" is specs/shop.yaml.')
    camera.shoot(person, "arazzo-import")
    person.answer("Import")

    person.sees("tests/arazzo/order-round-trip.yaml")
    assert "/orders/:id" in showcase.read("tests/arazzo/order-round-trip.yaml")

    person.press("Ctrl+9")
    click_row(person, "APIs", "Shop")
    person.open_tab("Parts of the API", "Generate")
    person.pick_from_menu("Arazzo", "Export as Arazzo…")
    person.choose("Flow", "Order round trip")
    camera.shoot(person, "arazzo-choice")
    person.answer("Export…")
    person.pick_file(tmp_path / "again.arazzo.yaml")
    person.wait_for((tmp_path / "again.arazzo.yaml").exists)
