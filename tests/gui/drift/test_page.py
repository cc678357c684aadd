"""The Drift page."""

import pytest

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch, Person
from tests.gui.runner.rows import click_row
from tests.support.drift import SHOP, order, orders, recorded, write_har
from tests.support.project import Project

FILE = "baselines/shop-example.yaml"
PATHS = {"/health": {"get": {"responses": {"200": {"description": "It is up"}}}}}


def learn(person: Person, project: Project, *exchanges) -> None:
    person.click("Learn from HAR…")
    person.pick_file(project.root / write_har(project, "traffic.har", exchanges))


@pytest.mark.screens
def test_a_person_freezes_reads_accepts_and_reproduces(shop: Project, launch: Launch, camera: Camera):
    shop.write(
        {"specs/shop.yaml": {"openapi": "3.1.0", "info": {}, "servers": [{"url": SHOP}], "paths": PATHS}}
    )
    person = launch(shop.root)
    person.command(Command.SHOW_TRAFFIC)
    click_row(person, "Traffic pages", "Drift")
    person.sees("There are no baselines yet")
    camera.shoot(person, "drift-empty")

    learn(person, shop, *orders(12), recorded("https://pay.example/v1/rates", {"EUR": 1}))
    person.choose("Show", "Baselines")
    person.sees("12 of 50, 0 of 48 h")
    person.type("Filter the drift", "orders")
    person.sees("paid, shipped")
    person.click("Freeze")
    person.sees(f"12 | {FILE}")
    person.find("Filter the drift").clear()
    camera.shoot(person, "drift-baselines")

    changed = recorded("/orders/1", order(1, total="10", status="<b>lost", coupon=1))
    learn(person, shop, changed, recorded("/health", {"error": "overloaded"}, status=503))
    person.choose("Show", "Findings")
    person.sees("4 findings: 2 high, 1 medium, 1 low")
    person.click("Reproduce")
    person.sees("scenarios/get-health-503.yaml")
    camera.shoot(person, "drift-reproduced")
    person.click("Dismiss")
    person.sees("3 findings")
    person.sees("Before\nnumber\nAfter\nstring")
    camera.shoot(person, "drift-findings")

    person.pick_from_menu("Replay", "A HAR file…")
    person.pick_file(shop.root / "traffic.har")
    person.sees("shop.example has 1 finding: 1 high")
    camera.shoot(person, "drift-replay")
    person.click("Accept…")
    person.type("Because", "We parse both")
    camera.shoot(person, "drift-accept")
    person.answer("Accept")
    person.sees("1 recording of shop.example passed")
    assert "because: We parse both" in shop.read(FILE)

    person.choose("Show", "Accepted")
    person.click("Take back")
    person.sees("Nothing has been accepted")

    person.click("Warm-up…")
    person.find("Samples").clear()
    person.type("Samples", "20")
    person.answer("Save")
    person.sees("20 samples over 48 hours")

    person.choose("Show", "Baselines")
    person.type("Filter the drift", "orders")
    person.click("Reset")
    person.answer("Go ahead")
    person.sees("0 frozen")
    assert not (shop.root / FILE).exists()
