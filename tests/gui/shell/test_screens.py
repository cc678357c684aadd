from pathlib import Path

import pytest

from sendoff.gui.actions import Command
from sendoff.operations.opening import create_workspace
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.process import sendoff
from tests.support.project import Project

pytestmark = pytest.mark.screens


async def test_the_start(launch: Launch, camera: Camera, tmp_path: Path):
    for name in ("Payments", "Mobile backend", "Partner integrations"):
        await create_workspace(tmp_path / name.lower(), name).close()
    person = launch(None)
    person.find("Recent workspaces")
    camera.shoot(person, "start")

    person.click("New workspace")
    person.type("Workspace name", "Billing API")
    camera.shoot(person, "start-new")

    person.click("Cancel")
    person.click("Send a request")
    person.find("Address")
    camera.shoot(person, "scratch")

    person.press("Ctrl+W")
    person.sees("Nothing is open")
    camera.shoot(person, "empty")


def test_the_workbench(showcase: Project, launch: Launch, camera: Camera):
    sendoff("run-collection", "Shop", "-w", str(showcase.root))
    person = launch(showcase.root)
    for name, status in (("Log in", "200 OK"), ("Create order", "201 Created")):
        person.click_in_tree(name)
        person.wait_for(lambda name=name: name in person.tabs())
        person.click("Send")
        person.sees(status)
    camera.shoot(person, "workbench")

    person.press("Ctrl+P")
    person.type("Search", "ord")
    camera.shoot(person, "quick-open")
    person.press("Esc")
    person.press("Ctrl+K")
    camera.shoot(person, "palette")
    person.press("Esc")

    person.command(Command.TOGGLE_CONSOLE)
    person.command(Command.TOGGLE_INFO)
    person.sees("Latest sends")
    camera.shoot(person, "console-and-info")

    person.command(Command.TOGGLE_INFO)
    showcase.write({"collections/shop/refund.yaml": "url: x\nmethd: POST"})
    person.command(Command.TOGGLE_PROBLEMS)
    person.find("Problems found")
    person.command(Command.SHOW_HISTORY)
    person.click_in_list("History entries", 2)
    person.sees("Sent from the app")
    camera.shoot(person, "history-and-problems")

    person.command(Command.TOGGLE_PROBLEMS)
    person.command(Command.TOGGLE_STACKING)
    person.open_tab("Open documents", "Create order")
    person.choose("Environment", "Production")
    person.sees("Production environment")
    camera.shoot(person, "production-stacked")
