"""The manual's first job, in the window: from an OpenAPI document to a report, a pipeline and a commit."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from sendoff.demo import server as demo_server
from sendoff.demo.shop import PASSWORD
from tests.gui.camera import Camera
from tests.gui.designer.hands import Hands
from tests.gui.person import Launch, Person
from tests.gui.tests_area.hands import pick
from tests.support.git import Team, git

pytestmark = pytest.mark.screens


def test_from_a_document_to_a_commit(team: Team, launch: Launch, camera: Camera, tmp_path: Path):
    (root := tmp_path / "job").mkdir()
    person = launch(None)
    person.click("New workspace")
    person.type("Workspace name", "Job")
    person.click("Change…")
    person.pick_file(root)
    person.click("Create")
    person.find("New request")

    with demo_server.serving(port=0) as base_url:
        import_the_api(person, camera, base_url)
        log_in(person, camera)
        add_a_check(person, camera)
        build_a_flow(person, camera)
        (root / "datasets").mkdir()
        (root / "datasets/orders.csv").write_text("sku,quantity\nA-1,2\nB-2,1\n")
        run_it_on_data(person, camera)
    export_for_ci(person, camera, tmp_path / "junit.xml")
    commit(person, camera)

    junit = ElementTree.parse(tmp_path / "junit.xml")
    assert (len(junit.findall(".//testsuite")), junit.findall(".//failure")) == (2 * 2, [])
    assert git(root, "status", "--porcelain") == ""
    assert "datasets/orders.csv" in next(root.glob(".github/workflows/*.yml")).read_text()
    assert PASSWORD not in git(root, "show")


def save(person: Person) -> None:
    person.press("Ctrl+S")
    person.wait_for(lambda: not any("unsaved" in tab for tab in person.tabs()))


def import_the_api(person: Person, camera: Camera, base_url: str) -> None:
    person.press("Ctrl+I")
    person.type("Link or path to import", f"{base_url}/openapi.json")
    person.press("Return")
    person.sees("6 requests")
    person.click("Import")
    person.sees("Added 6 requests")
    camera.shoot(person, "job-imported")


def log_in(person: Person, camera: Camera) -> None:
    person.click_in_tree("Log in")
    person.click("Send")
    person.sees("401 Unauthorized")
    camera.shoot(person, "job-refused")

    person.open_section("Body")
    person.type("Request body", f'{{"username": "demo", "password": "{PASSWORD}"}}')
    person.click("Make it a secret")
    person.sees("{{password}}")
    person.open_section("Extract")
    person.type("Extract name", "shopToken")
    person.type("Extract value", "$.accessToken")
    save(person)
    person.click("Send")
    person.sees("200 OK")
    camera.shoot(person, "job-logged-in")


def add_a_check(person: Person, camera: Camera) -> None:
    person.click_in_tree("Create an order")
    person.wait_for(lambda: "Create an order" in person.tabs())
    person.click("Send")
    person.sees("201 Created")
    person.open_section("Checks")
    person.choose("Check type", "status", 1)
    person.type("Check expected", "201")
    save(person)
    person.click("Send")
    person.sees("2 checks passed")
    camera.shoot(person, "job-checked")


def build_a_flow(person: Person, camera: Camera) -> None:
    person.press("Ctrl+7")
    person.pick_from_menu("Add to the tests", "New flow")
    person.type("Name", "Order")
    person.answer("Create")
    hands = Hands(person, "tests/order.yaml")
    person.press("Ctrl+1")
    hands.drag_from_tree("Log in", hands.at(60, 60))
    hands.sees_step("log-in")
    hands.drag_from_tree("Create an order", hands.card("log-in"))
    hands.sees_step("create-an-order")
    person.open_section("Body")
    person.choose("Body type", "JSON")
    person.type("Request body", '{"sku": "{{sku}}", "quantity": {{quantity}}}')
    hands.save()
    camera.shoot(person, "job-flow")


def run_it_on_data(person: Person, camera: Camera) -> None:
    person.press("Ctrl+7")
    pick(person, "Order", "Run…")
    person.wait_for(lambda: person.find("Data").findText("datasets/orders.csv") >= 0)
    person.choose("Data", "datasets/orders.csv")
    person.sees("for each of 2 rows")
    camera.shoot(person, "job-data")
    person.click("Run")
    person.sees("Clean")
    camera.shoot(person, "job-run")


def export_for_ci(person: Person, camera: Camera, report: Path) -> None:
    person.pick_from_menu("Export", "JUnit")
    person.pick_file(report)
    person.wait_for(report.exists)
    person.pick_from_menu("Export", "A CI pipeline…")
    person.sees("SENDOFF_SECRET_PASSWORD")
    camera.shoot(person, "job-pipeline")
    person.answer("Write the file")


def commit(person: Person, camera: Camera) -> None:
    person.press("Ctrl+6")
    person.click("Start a repository")
    person.type("Commit message", "Test the shop")
    camera.shoot(person, "job-commit")
    person.press("Ctrl+Return")
    person.sees("Nothing to commit")
