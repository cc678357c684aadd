"""The MCP area's auto test and mocks."""

import pytest

from sendoff.gui.actions import Command
from sendoff.gui.widgets.rows import SUBJECT
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import click_row, rows
from tests.support.mcp_servers import write_servers
from tests.support.planted import Planted, over_http
from tests.support.project import Project

AREA = "MCP servers"


def open_area(launch: Launch, project: Project):
    person = launch(project.root)
    person.sees("Nothing is open")
    person.command(Command.SHOW_MCP)
    return person


@pytest.mark.screens
def test_a_servers_faults_are_found_and_it_is_recorded(project: Project, launch: Launch, camera: Camera):
    with over_http(Planted(is_faulty=True)) as server:
        server.tools = {name: server.tools[name] for name in ("status", "paint", "echo", "get_order", "wipe")}
        write_servers(project, planted={"url": server.url})
        person = open_area(launch, project)
        click_row(person, AREA, "planted")
        person.open_tab("Parts of the server", "Auto test")
        person.sees("Not tested yet")
        person.click("Options…")
        person.type("Leave out", "echo")
        camera.shoot(person, "mcp-auto-test-options")
        person.answer("Keep")
        person.click("Start testing")
        person.sees("2 findings in 2 tools")
        person.sees("It is marked destructive")
        camera.shoot(person, "mcp-auto-test")
        person.click("Save snapshot")
        person.sees("Saved mcp-snapshots/planted.json")
        person.click("Save as a test")
        person.sees("status: Internal error")

        person.command(Command.SHOW_MCP)
        person.find(AREA).item(1).data(SUBJECT).actions["Record a mock…"]()
        person.answer("Record")
        person.sees("Invalid order 1.")
        assert any(it.startswith("planted-mock") for it in rows(person, AREA))


@pytest.mark.screens
def test_a_mock_is_written_and_served(project: Project, launch: Launch, camera: Camera):
    person = open_area(launch, project)
    person.click("New MCP mock")
    person.type("Name", "Greeter")
    person.answer("Create")
    person.sees("There is no one to greet.")
    person.click("Serve")
    person.sees("http://127.0.0.1:")
    camera.shoot(person, "mcp-mock")

    person.open_tab("Parts of the mock", "Source")
    camera.shoot(person, "mcp-mock-source")
    person.type("Text of the mock", "tool: x")
    person.click("Save")
    person.sees('Did you mean "tools"?')
    person.type("Text of the mock", "name: Changed")
    person.click("Save")
    person.wait_for(lambda: "Changed" in person.tabs())
    assert project.read("mocks/greeter.mcp-mock.yaml") == "name: Changed"
    person.click("Stop serving")
    person.find("Serve")
