"""The APIs area: fuzzing and the access matrix."""

import pytest

from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import AREA, RESULTS, click_row
from tests.support.library import serving_library
from tests.support.project import Project
from tests.support.senders import give_senders

SECTIONS = "Parts of the API"


@pytest.mark.screens
@pytest.mark.usefixtures("character_tables")
def test_planted_faults_are_found_and_opened(project: Project, launch: Launch, camera: Camera):
    with serving_library("boundary", "role") as library:
        project.write({"specs/library.json": library.document})
        give_senders(project, library.url, "specs/library.json")
        person = launch(project.root)
        person.find("Send")
        person.press("Ctrl+9")
        click_row(person, "APIs", "Staffed")

        person.open_tab(SECTIONS, "Access")
        click_row(person, "Access matrix", "GET", x=40)
        person.click("Who may…")
        person.click("reader")
        camera.shoot(person, "api-access-rule")
        person.answer("Save")
        person.sees("Allow | Refuse")
        person.click("Test access")
        person.sees("200 let in")
        person.find("Access matrix").setFocus()
        for _ in range(4):
            person.press("Right")
        person.sees("It got 200, and should have been refused.")
        camera.shoot(person, "api-access")
        person.click("Response")
        person.sees(f"{library.url}/admin/users")

        person.press("Ctrl+9")
        click_row(person, "APIs", "Staffed")
        person.open_tab(SECTIONS, "Fuzz")
        person.sees("Not fuzzed yet")
        person.click("Options…")
        person.type("Random cases for each endpoint", "0")
        camera.shoot(person, "api-fuzz-options")
        person.answer("Keep")
        person.choose("Endpoints to send", "POST /books")
        person.click("Start fuzzing")
        person.sees('"pages": 5000')
        camera.shoot(person, "api-fuzz")
        person.click("Save as a request")
        person.click("Send")
        person.sees("1 of 1 check failed")

        person.press("Ctrl+3")
        click_row(person, AREA, "Fuzz Staffed")
        click_row(person, RESULTS, "POST /books")
        person.sees("No response is kept")
        person.sees("Server error: Answered with 500")
        camera.shoot(person, "api-fuzz-run")
