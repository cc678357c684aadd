"""An API's section Tools, and its line in the settings."""

import pytest

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import click_row
from tests.support.project import Project

SWITCH = "Publish to my agents"


@pytest.mark.screens
def test_a_provider_is_published_in_a_scope_and_taken_back(showcase: Project, launch: Launch, camera: Camera):
    person = launch(showcase.root)
    person.find("Send")
    person.press("Ctrl+9")
    click_row(person, "APIs", "Shop")
    person.open_tab("Parts of the API", "Tools")
    person.sees("6 of 6 endpoints would be tools")

    person.choose("Methods", "Read-only methods")
    person.sees("Only read-only methods are in scope.")
    assert "shop_get_order" not in showcase.dispatcher.tools

    person.click(SWITCH)
    person.choose("Tag", "Orders")
    person.sees("your agents have 2 of 6 endpoints")
    assert "shop_get_order" in showcase.dispatcher.tools
    camera.shoot(person, "api-tools")

    person.command(Command.CONNECT_AGENT)
    person.sees("shop_list_orders, shop_get_order")
    person.click("Edit the tools of Shop")
    person.click(SWITCH)
    person.sees("Not published.")
    assert "shop_get_order" not in showcase.dispatcher.tools
