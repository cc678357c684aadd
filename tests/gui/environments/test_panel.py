import json
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from sendoff.gui.actions import Command
from tests.gui.environments.hands import LIST, fill_in, open_environment, press_in
from tests.gui.person import Person
from tests.support.project import Project


def lists(person: Person, *rows: str) -> None:
    person.wait_for(lambda: person.rows_of(LIST) == list(rows))


def test_one_is_made_activated_renamed_and_duplicated(person: Person, shop: Project):
    person.command(Command.NEW_ENVIRONMENT)
    fill_in(person, "Create", Name="staging")
    person.sees("There is already an environment")
    fill_in(person, "Create", Name="Test <b>")
    person.wait_for(lambda: "Test <b>" in person.tabs())

    press_in(person, LIST, "Space")
    lists(person, "Live, production", "Staging", "Test <b>, active")
    assert person.find("Environment").currentText() == "Test <b>"

    press_in(person, LIST, "F2")
    fill_in(person, "Rename", Name="Trial")
    person.wait_for(lambda: "Trial" in person.tabs())
    press_in(person, LIST, "Ctrl+D")
    person.wait_for(lambda: "Trial copy" in person.tabs())
    assert "name: Trial copy" in shop.read("environments/trial-copy.yaml")


def test_a_click_on_its_circle_activates_one_without_opening_it(person: Person):
    QTest.mouseClick(person.find(LIST).viewport(), Qt.MouseButton.LeftButton, pos=QPoint(24, 14))

    lists(person, "Live, active, production", "Staging")
    person.sees("Production environment")
    assert person.tabs() == ["Ping"]


def test_the_order_reaches_the_header_and_the_filter_finds_variables(person: Person, shop: Project):
    shop.write({"environments/zone.yaml": "name: Zone\n", "environments/zz.yaml": "name: [\n"})
    lists(person, "Live, production", "Staging", "Zone", "zz, broken")
    person.click_in_list(LIST, 0)
    press_in(person, LIST, "Alt+Down")
    person.press("Alt+Down")

    picker = person.find("Environment")
    person.wait_for(lambda: [picker.itemText(row) for row in (1, 2, 3)] == ["Staging", "Zone", "Live"])
    person.type("Filter the environments", "REGION")
    lists(person, "Live, production")


def test_deletions_close_the_tab_and_are_undone(person: Person, shop: Project):
    before = shop.read("environments/staging.yaml")
    open_environment(person, 1)
    press_in(person, LIST, "Del")
    lists(person, "Live, production")
    assert person.tabs() == ["Ping"]
    person.press("Del")
    person.sees("no longer guarded")
    person.answer("Delete")
    person.sees("No environments yet")

    person.click("Undo")
    lists(person, "Live, production")
    press_in(person, LIST, "Ctrl+Z")
    lists(person, "Live, production", "Staging")
    assert shop.read("environments/staging.yaml") == before


def test_a_postman_environment_is_imported(person: Person, tmp_path: Path):
    file = tmp_path / "uat.postman_environment.json"
    file.write_text(json.dumps({"name": "UAT", "values": [{"key": "region", "value": "us"}]}))

    person.pick_from_menu("Add an environment", Command.IMPORT.title)
    person.type("Link or path to import", str(file))
    person.press("Return")
    person.sees("1 environment to add")
    person.click("Import")

    lists(person, "Live, production", "Staging", "UAT")
