import pytest

from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.tests_area.hands import pick
from tests.support.project import Project

pytestmark = pytest.mark.screens


async def test_the_area_and_a_suite(showcase: Project, launch: Launch, camera: Camera):
    health = "url: '{{baseUrl}}/health'\nassertions: [{ type: status, expected: 204 }]"
    showcase.write(
        {
            "tests/smoke/health.yaml": f"name: Health answers\nexpose: {{ tool: health }}\n{health}",
            "tests/smoke/refund.yaml": "url: x\nmethd: POST",
            "tests/nightly.suite.yaml": "name: Nightly\nsetup: order-round-trip.yaml\ntests: [smoke, pay/*]",
        }
    )
    await showcase.call("run_tests", paths=["order-round-trip", "smoke/health"], environment="Local")
    person = launch(showcase.root)
    pick(person, "Orders", "Save as test…")
    person.find("Folder")
    camera.shoot(person, "save-as-test")
    person.answer("Cancel")

    person.press("Ctrl+7")
    person.click_in_tree("Nightly")
    person.tree_rows()["Order round trip"].setExpanded(True)
    person.sees("No test file")
    person.type("Add to Teardown", "smo")
    camera.shoot(person, "suite")
