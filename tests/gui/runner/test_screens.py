import pytest

from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.gui.runner.rows import AREA, RESULTS, choose_data, click_row, rows, tick
from tests.support.project import Project

pytestmark = pytest.mark.screens

ROWS = "sku,quantity,note\n" + "".join(f"A-1,{number},Order {number} of the day\n" for number in range(1, 9))


def test_the_runner(showcase: Project, launch: Launch, camera: Camera):
    listing = "collections/shop/orders/list-orders.yaml"
    showcase.write(
        {
            "datasets/orders.csv": ROWS,
            listing: showcase.read(listing) + "  - { type: equals, path: $.total, expected: 1 }\n",
        }
    )
    person = launch(showcase.root)
    person.find("Send")
    choose_data(person, "datasets/orders.csv")
    person.find("Rows of data")
    tick(person, "Health")
    camera.shoot(person, "runner-setup")

    person.click("Run")
    person.sees("Findings")
    person.press("Ctrl+3")
    person.find(RESULTS).scrollToTop()
    click_row(person, RESULTS, "Orders / Create order")
    person.sees("201 Created")
    camera.shoot(person, "runner-results")

    person.open_tab("Parts of the run", "Set up")
    person.type("Iterations", "400")
    person.type("Delay in ms", "5")
    person.click("Run")
    person.wait_for(lambda: len(rows(person, RESULTS)) > 40)
    camera.shoot(person, "runner-going")

    person.click("Stop")
    person.sees("Stopped")
    click_row(person, AREA, "Shop, Findings")
    person.find("Run again")
    person.open_tab("Results to show", "Failed")
    click_row(person, RESULTS, "Orders / List orders")
    person.sees("200 OK")
    camera.shoot(person, "runner-past")
