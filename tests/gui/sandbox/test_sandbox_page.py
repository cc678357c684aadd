"""The Sandbox page, with a real client beside it."""

import re

import httpx
import pytest

from sendoff.gui.actions import Command
from tests.support.sandboxes import AUTH, TILL

SECTIONS = "Sandbox sections"


def open_page(launch, root):
    person = launch(root)
    person.command(Command.SHOW_TRAFFIC)
    person.click_in_list("Traffic pages", 2)
    person.sees("Nothing is running")
    return person


def address(person):
    return person.wait_for(lambda: re.search(r"(http://127\.0\.0\.1:\d+)  ·", person.everything_shown()))[1]


@pytest.mark.screens
def test_a_sandbox_is_started_failed_verified_and_stopped(project, api, launch, camera):
    project.write({"specs/till.json": TILL})
    person = open_page(launch, project.root)
    camera.shoot(person, "sandbox-empty")
    person.pick_from_menu("Start", "A sandbox of an OpenAPI document…")
    person.type("Webhook URL", api.url)
    camera.shoot(person, "sandbox-start")
    person.answer("Start")
    person.sees("state_transitions")

    person.find("Rows").select("decline")
    person.click("Check on a copy")
    person.sees("Passed")
    person.click("Set as mode")
    person.sees("in the mode decline")
    camera.shoot(person, "sandbox-scenarios")
    with httpx.Client(base_url=address(person), headers=AUTH) as client:
        assert [client.post("/orders", json={"sku": "Z-9", "amount": 5}).status_code for _ in "12"] == [
            402,
            201,
        ]
        person.open_tab(SECTIONS, "Mode")
        person.click("Verify")
        person.sees("is the same as #1")
        camera.shoot(person, "sandbox-mode")

        person.open_tab(SECTIONS, "Faults")
        person.click("Arm a fault…")
        person.type("Status", "503")
        camera.shoot(person, "sandbox-arm")
        person.answer("Arm")
        person.sees("status 503")
        camera.shoot(person, "sandbox-faults")
        assert client.get("/orders?limit=2").status_code == 503

    for section, text in (("Journal", "/orders?limit=2"), ("State", "Z-9"), ("Webhooks", "order.created")):
        person.open_tab(SECTIONS, section)
        person.sees(text)
        camera.shoot(person, f"sandbox-{section.lower()}")
    person.click("Emit a webhook…")
    person.choose("Event", "order.paid")
    person.answer("Emit")
    person.sees("msg_000002")
    assert b"order.paid" in api.received[-1].body

    person.click("Reset")
    person.sees("No webhook has gone out")
    person.click("Stop")
    person.sees("Nothing is running")


def test_a_mock_is_served(project, launch):
    project.write(
        {
            "collections/shop/_collection.yaml": "name: Shop",
            "collections/shop/ping.yaml": "url: https://shop.example/ping",
            "collections/shop/ping.examples.yaml": "examples: [{ name: Alive, body: pong }]",
        }
    )
    person = open_page(launch, project.root)
    person.pick_from_menu("Start", "A mock of saved examples…")
    person.answer("Serve")
    person.sees("No request has come")

    assert httpx.get(f"{address(person)}/ping").text == "pong"
    person.sees("Alive")
