import pytest
from PySide6.QtTest import QTest

from tests.gui.camera import Camera
from tests.gui.designer.hands import LEFT, PLAIN, Hands
from tests.gui.person import Launch
from tests.support.project import Project

pytestmark = pytest.mark.screens

CHECKOUT = """\
# Run before every release.
name: Checkout
defaults:
  vars: { sku: B-2 }
  auth: { type: bearer, token: "{{accessToken}}" }
tests:
  - { id: log-in, name: Log in, request: Shop / Log in }
  - { id: health, name: Is it up?, url: "{{baseUrl}}/health", parallel: start, retries: 2 }
  - id: create
    name: Create an order
    parallel: start
    method: POST
    url: "{{baseUrl}}/orders"
    json: { sku: "{{sku}}", quantity: 3 }
    extract: { orderId: $.id, total: $.totalCents }
    assertions: [{ type: status, expected: 201 }]
  - { id: large, name: A large order?, if: total > 100, dependsOn: create }
  - id: read
    name: Read it back
    when: true
    url: "{{baseUrl}}/orders/{{orderId}}"
    assertions: [{ type: equals, path: $.quantity, expected: 4 }]
  - { id: small, name: Say so, when: false, dependsOn: large, message: "Only {{totl}} cents" }
  - { id: keep, name: Keep the total, dependsOn: [read, small], set: { lastTotal: "{{total}}" } }
  - { id: cancel, name: Cancel it, request: Shop / Orders / Cancel order, finally: true }
output: { orderId: "{{orderId}}" }
layout:
  notes:
    - { id: why, text: "**Stock** is taken, so the order is `cancelled`.", x: 0, y: -136, height: 72 }
  frames:
    - { id: both, title: At the same time, steps: [health, create] }
"""


def test_designing(showcase: Project, launch: Launch, camera: Camera):
    showcase.write({"tests/checkout.yaml": CHECKOUT})
    person = launch(showcase.root)
    hands = Hands(person, "tests/checkout.yaml")
    person.sees("POST /login")

    def shoot(name: str) -> None:
        camera.shoot(person, f"designer-{name}")

    shoot("canvas")
    hands.select("create")
    shoot("request")
    hands.open_part("Control")
    shoot("control")
    hands.open_part("Step")
    for key in ("log-in", "large", "keep"):
        hands.page.show_step(key)
        shoot(key)

    hands.press("0")
    hands.click(hands.at(20, -130))
    shoot("note")
    hands.press("Esc")
    hands.press("0")
    person.click("Add a step")
    shoot("palette")
    person.press("Esc")
    start, tree = hands.in_tree("Health")
    hands.lift(tree, start, hands.at(640, -100))
    shoot("dragging")
    QTest.mouseRelease(tree, LEFT, PLAIN, start)
    hands.drag(hands.port("keep"), hands.card("create"))
    menu = hands.open_menu(hands.card("read"))
    shoot("menu")
    menu.close()


def test_running(showcase: Project, launch: Launch, camera: Camera):
    showcase.write({"tests/checkout.yaml": CHECKOUT})
    person = launch(showcase.root)
    hands = Hands(person, "tests/checkout.yaml")
    hands.select("large")
    hands.press("F9")
    hands.press("Esc")
    person.click("Run")
    person.sees('Before "A large order?"')
    camera.shoot(person, "designer-paused")

    person.click("Continue")
    person.sees("200 OK")
    person.open_tab("Run and problems", "Timeline")
    camera.shoot(person, "designer-failed")
    hands.select("large")
    camera.shoot(person, "designer-result")

    hands.open_view("Settings")
    camera.shoot(person, "designer-settings")
    hands.open_view("YAML")
    person.open_tab("Run and problems", "Problems")
    person.find("Text of the file")
    camera.shoot(person, "designer-yaml")


def test_an_empty_and_a_broken_file(showcase: Project, launch: Launch, camera: Camera):
    broken = CHECKOUT.replace("extract:", "extrct:")
    showcase.write({"tests/new.yaml": "name: New flow\n", "tests/broken.yaml": broken})
    person = launch(showcase.root)
    hands = Hands(person, "tests/new.yaml")
    camera.shoot(person, "designer-empty")

    hands.go_to("tests/broken.yaml")
    person.find("Findings")
    camera.shoot(person, "designer-broken")
