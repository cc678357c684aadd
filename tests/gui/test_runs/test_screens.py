import pytest

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.project import Project

pytestmark = pytest.mark.screens

ROWS = "sku\n" + "A-1\nB-2\nZ-9\n" * 3


async def test_the_test_runner(showcase: Project, launch: Launch, camera: Camera):
    flow = "tests/order-round-trip.yaml"
    sound = showcase.read(flow)
    for text in (sound.replace("201", "202"), sound) * 2:
        showcase.write({flow: text})
        await showcase.call("run_tests", environment="Local")
    await showcase.close()
    local = showcase.read("environments/local.yaml").replace("id: local\n", "")
    showcase.write(
        {"datasets/skus.csv": ROWS, "environments/staging.yaml": local.replace("Local", "Staging") + "\n"}
    )
    person = launch(showcase.root)
    person.find("Send")
    person.command(Command.SHOW_TEST_RUNNER)
    person.wait_for(lambda: person.find("Data").findText("datasets/skus.csv") >= 0)
    person.choose("Data", "datasets/skus.csv")
    person.sees("for each of 9 rows")
    camera.shoot(person, "test-runner-setup")

    person.click("Run")
    person.find("Export")
    person.sees("Log in")
    camera.shoot(person, "test-runner-results")

    person.open_tab("Parts of the run", "Set up")
    person.choose("Data", "No data")
    person.click("Local")
    person.click("Staging")
    person.click("Run")
    person.sees("It failed in Staging")
    camera.shoot(person, "test-runner-comparison")

    person.click("Flaky tests")
    person.sees("✗✓")
    camera.shoot(person, "flaky-tests")

    person.click("Show its history")
    person.sees("flips")
    camera.shoot(person, "test-history")
