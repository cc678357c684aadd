"""The APIs area: endpoints, conformance and coverage."""

import pytest

from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import click_row
from tests.support.project import Project

SECTIONS = "Parts of the API"


@pytest.mark.screens
async def test_an_endpoint_is_tried_and_its_response_is_judged(
    showcase: Project, launch: Launch, camera: Camera
):
    described = showcase.read("specs/shop.yaml")
    showcase.write({"specs/shop.yaml": described.replace("[status, orders]", "[status, uptime]")})
    showcase.write({"specs/next.yaml": described})
    await showcase.call("run_collection", collection="Shop", environment="Local")
    await showcase.close()
    person = launch(showcase.root)
    person.find("Send")

    person.press("Ctrl+9")
    click_row(person, "APIs", "Shop")
    click_row(person, "Endpoints", "DELETE", x=40)
    person.sees("The order stays, with the status cancelled.")
    camera.shoot(person, "api-endpoints")

    person.open_tab(SECTIONS, "Conformance")
    person.sees("$.uptime is missing")
    camera.shoot(person, "api-conformance")

    person.open_tab(SECTIONS, "Coverage")
    person.sees("Endpoints: 6 of 6")
    camera.shoot(person, "api-coverage")

    person.open_tab(SECTIONS, "Endpoints")
    person.type("Filter the endpoints", "health")
    click_row(person, "Endpoints", "GET", x=40)
    person.sees("It is up.")
    person.click("Try it")
    person.click("Send")
    person.sees("1 of 1 check failed")


def test_a_document_is_bound_to_a_new_collection(showcase: Project, launch: Launch):
    showcase.write({"specs/next.yaml": showcase.read("specs/shop.yaml")})
    person = launch(showcase.root)
    person.find("Send")
    person.press("Ctrl+9")
    click_row(person, "APIs", "next.yaml")

    person.click("Bind to a collection…")
    person.type("Name of the new collection", "Next")
    person.answer("Bind")

    person.find("Address and auth")
    assert "spec: specs/next.yaml" in showcase.read("collections/next/_collection.yaml")


@pytest.mark.screens
def test_a_page_follows_its_document_as_that_breaks_and_is_mended(
    showcase: Project, launch: Launch, camera: Camera
):
    described = showcase.read("specs/shop.yaml")
    person = launch(showcase.root)
    person.find("Send")
    person.press("Ctrl+P")
    person.type("Search", "delete /orders/{id} endpoint")
    person.wait_for(lambda: person.rows_of("Matches") == ["/orders/{id}"])
    person.press("Return")
    person.sees("The order stays")

    showcase.write({"specs/shop.yaml": described + "\n  broken: ["})
    person.come_back()
    person.wait_for(lambda: not person.all_named("Try it"))
    camera.shoot(person, "api-broken")

    showcase.write({"specs/shop.yaml": described})
    person.come_back()
    person.sees("The order stays")
