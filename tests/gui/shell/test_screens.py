import pytest

from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.project import Project

pytestmark = pytest.mark.screens


def test_the_workbench(showcase: Project, launch: Launch, camera: Camera):
    person = launch(showcase.root)
    person.click_in_tree("Log in")
    person.wait_for(lambda: "Log in" in person.tabs())
    person.click("Send")
    person.sees("200 OK")

    camera.shoot(person, "workbench")
