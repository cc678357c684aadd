"""Load tests in the window."""

import pytest

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.api import Api, Reply
from tests.support.project import Project


def test_a_request_is_loaded_stopped_kept_saved_and_exported(
    shop: Project, api: Api, launch: Launch, tmp_path
):
    shop.write({"collections/shop/pay.yaml": {"name": "<i>Pay</i>", "url": "{{baseUrl}}/pay"}})
    api.on("/pay", Reply(status=503))
    person = launch(shop.root)
    person.click_in_tree("<i>Pay</i>")
    person.command(Command.LOAD_TEST)
    person.type("Virtual users", "1")
    person.type("Duration", "4m")
    person.type("Think time", "20ms")
    person.type("Thresholds", "p95<60s, erors<1%")
    person.click("Run")
    person.sees("Did you mean errors?")

    person.type("Thresholds", "p95<60s, errors<1%")
    person.click("Run")
    person.sees("status_503")
    assert "failed" in person.find("Latency").accessibleDescription()
    person.click("Stop")
    person.sees("Not met")
    assert f"<i>Pay</i> | {len(api.received)} | " in person.find("Steps").visible_text()

    person.pick_from_menu("Share", "Save as a preset…")
    person.answer("Save")
    person.sees("Saved presets/")
    assert "errors<1%" in next((shop.root / "presets").iterdir()).read_text()
    person.pick_from_menu("Share", "Export for Locust…")
    person.pick_file(tmp_path / "locustfile.py")
    person.sees("Saved locustfile.py")

    person.open_tab("Parts of the load test", "History")
    person.sees("1 user, thinking 20ms for 4m")
    person.find("Load tests").setFocus()
    person.press("Return")
    person.click("Set up again")
    person.wait_for(lambda: len(person.tabs()) == 4)
    assert person.find("Duration").text() == "4m"


def test_a_url_takes_a_method_and_a_body(shop: Project, launch: Launch, tmp_path):
    person = launch(shop.root)
    person.command(Command.SHOW_RUNS)
    person.pick_from_menu("New run", "Load test of a URL…")
    person.type("URL", "http://127.0.0.1:9/orders")
    person.choose("Method", "PUT")
    person.click("Headers and body")
    person.type("Body", "seven")
    person.pick_from_menu("Share", "Export for Locust…")
    person.pick_file(tmp_path / "locustfile.py")
    person.sees("Saved locustfile.py")

    assert all(part in (tmp_path / "locustfile.py").read_text() for part in ("'PUT'", "data=('seven')"))


@pytest.mark.screens
def test_screens(showcase: Project, launch: Launch, camera: Camera):
    load = {"vus": 4, "duration": 1.5, "warmUp": 0.5, "rampUp": 2, "thresholds": ["p95<500", "rps>9000"]}
    showcase.write({"presets/busy.yaml": {"name": "Busy", "collection": "Shop", "load": load}})
    person = launch(showcase.root)
    person.command(Command.SHOW_RUNS)
    person.wait_for(lambda: len(person.rows_of("Runs and presets")) > 1)
    person.click_in_list("Runs and presets", 1)
    person.find("Thresholds")
    camera.shoot(person, "load-set-up")

    person.click("Run")
    person.sees("Not met")
    camera.shoot(person, "load-results")
    person.open_tab("Parts of the load test", "History")
    person.sees("4 users for 1.5s")
    camera.shoot(person, "load-history")
