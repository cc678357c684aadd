import pytest
from PySide6.QtWidgets import QPushButton

from sendoff.gui.actions import Command
from sendoff.gui.environments.overview import OverviewPage
from tests.gui.environments.hands import click_cell, fill_in, press_in
from tests.gui.person import Person
from tests.support.api import Api
from tests.support.project import Project

GRID = "Variables by environment"


def test_gaps_are_shown_filtered_and_filled(person: Person, shop: Project, api: Api):
    shop.write({"environments/live.yaml": shop.read("environments/live.yaml") + "secrets: [signer]\n"})
    person.command(Command.SHOW_MATRIX)
    person.sees(f"From the workspace | {api.url}\neu | Missing\nSecret with no value | Missing")
    person.sees("3 variables in 2 environments  ·  3 gaps")

    person.click("Only gaps")
    click_cell(person, GRID, 0, 1)
    press_in(person, GRID, "Return")
    fill_in(person, "Set", Value="us")
    person.sees("2 gaps")
    assert "region: us" in shop.read("environments/staging.yaml")

    person.click("Set the value…")
    fill_in(person, "Keep it", Value="not-for-the-file")
    person.sees("Secret with no value | Secret")
    assert "not-for-the-file" not in shop.read("environments/staging.yaml")

    person.type("Filter the variables by environment", "region")
    person.sees("Nothing matches")
    person.click("Only gaps")
    person.sees("eu | us")
    person.click("Open its environment")
    person.find("Environment name")


def test_a_broken_environment_is_named_and_left_out(person: Person, shop: Project):
    person.command(Command.SHOW_MATRIX)
    person.sees("in 2 environments")

    shop.write({"environments/live.yaml": "name: [\n"})

    person.sees("Left out, because the file is broken: live.")
    person.sees("1 variable in 1 environment  ·  no gaps")


@pytest.mark.parametrize(
    ("command", "button"), [(Command.SHOW_MATRIX, "Set the value…"), (Command.SHOW_COOKIES, "Edit…")]
)
def test_nothing_can_be_edited_before_it_has_been_read(person: Person, command: Command, button: str):
    person.command(command)

    (page,) = person.window.findChildren(OverviewPage)
    assert [it.isEnabled() for it in page.findChildren(QPushButton) if it.text() == button] == [False]
