"""The Capture page."""

import os
import subprocess

import pytest

from sendoff.gui.actions import Command
from sendoff.gui.shell.workbench import Workbench
from sendoff.model.refs import Ref
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.api import Reply
from tests.support.capture import entry, har, needs_mitmproxy
from tests.support.project import Project

LIST = "Captured exchanges"


def open_page(launch: Launch, project: Project):
    person = launch(project.root)
    person.sees("Nothing is open")
    person.command(Command.SHOW_TRAFFIC)
    person.click_in_list("Traffic pages", 0)
    person.sees("No traffic yet")
    return person


@pytest.mark.screens
def test_traffic_is_watched_and_changed_by_a_rule(project: Project, launch: Launch, camera: Camera, api):
    needs_mitmproxy()
    api.on("/orders", Reply({"id": 7, "token": "tok_4f9a1c77e2b04d35"}, 201))
    person = open_page(launch, project)
    camera.shoot(person, "capture-empty")
    person.type("Port", "0")
    person.click("Start")
    person.sees("Waiting for traffic")
    proxied = os.environ | {"http_proxy": f"http://127.0.0.1:{person.find('Port').text()}"}

    person.open_tab("Parts of the capture", "Rules")
    person.pick_from_menu("Presets", "Highlight errors")
    person.click("New rule…")
    person.type("URL contains", "/stock")
    person.type("Response's status", "503")
    person.type("Condition", "status = 200")
    person.answer("Save")
    person.sees("too late to change anything")
    person.type("Condition", "")
    camera.shoot(person, "capture-rule")
    person.answer("Save")
    person.sees("Answer 503 | /stock | You | 0")
    urls = [f"{api.url}/{path}" for path in ("orders", "stock", "orders/7/pay")]
    subprocess.run(
        ["curl", "-qs", "--json", '{"sku": "A-1"}', *urls], env=proxied, check=True, capture_output=True
    )
    person.sees("Answer 503 | /stock | You | 1")
    camera.shoot(person, "capture-rules")

    person.open_tab("Parts of the capture", "Traffic")
    person.sees("orders/7/pay")
    person.find(LIST).select("c1")
    person.sees('"token": "***"')
    person.sees("curl, process")
    camera.shoot(person, "capture-traffic")
    person.click("Stop")
    person.sees("Not listening")
    person.open_tab("Parts of the capture", "Summary")
    person.sees("All traffic | 3 | 1")
    camera.shoot(person, "capture-summary")


@pytest.mark.screens
def test_a_har_is_searched_and_a_selection_is_saved(project: Project, launch: Launch, camera: Camera, home):
    (home / "settings.yaml").write_text("limits: { capturedExchanges: 450 }")
    entries = (
        entry("GET", f"https://shop.example/pages/{number}", {"n": f"n{number}"}) for number in range(500)
    )
    project.write({"in.har": har(*entries)})
    person = open_page(launch, project)

    person.click("Open a HAR file")
    person.pick_file(project.root / "in.har")
    person.sees("pages/499")
    assert person.find(LIST).model().rowCount() == 450
    person.window.findChild(Workbench).backend.go_to(Ref(kind="capture", path="c300"))
    person.sees('"n299"')

    person.type("Search the traffic", "pages/12")
    person.wait_for(lambda: person.find(LIST).model().rowCount() == 10)
    person.pick_from_menu("Save as", "Requests in a collection…")
    person.sees("From 10 exchanges")
    camera.shoot(person, "capture-save")
    person.answer("Save")
    person.sees("Saved 10 requests")

    person.command(Command.SHOW_TRAFFIC)
    person.click_in_list("Traffic pages", 0)
    person.click("The certificate for HTTPS")
    person.sees("To install it")
    camera.shoot(person, "capture-authority")
    person.answer("Cancel")
    person.type("Search the traffic", "pages/33")
    person.sees("pages/339")
    person.find(LIST).selectAll()
    person.pick_from_menu("Save as", "A flow…")
    person.answer("Save")
    person.wait_for(lambda: "Recorded" in person.tabs())
    assert project.read("tests/recorded/recorded.yaml").count("url:") == 10
