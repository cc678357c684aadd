import pytest

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import Launch
from tests.support.project import Project

pytestmark = pytest.mark.screens

ORDERS = """\
name: Orders
docs: |
  # Working with orders

  An order is **open** until it is paid. Log in first, which sets `accessToken`.

  | State | Meaning |
  | --- | --- |
  | open | It can still be changed |
  | paid | It can only be refunded |

  ```
  sendoff run-collection Shop --folder Orders
  ```

  > Amounts are in euros.
variables: { currency: EUR, ordersUrl: "{{baseUrl}}/orders" }
auth: { type: bearer, token: "{{accessToken}}" }
"""


def test_a_folder(showcase: Project, launch: Launch, camera: Camera):
    showcase.write({"collections/shop/orders/_folder.yaml": ORDERS})
    person = launch(showcase.root)
    person.click_in_tree("Orders")
    person.command(Command.OPEN_PLACE)
    person.sees("Working with orders")

    for title in person.tabs("Parts of the folder"):
        person.open_tab("Parts of the folder", title)
        person.sees("{{accessToken}}" if title == "Auth" else "")
        camera.shoot(person, f"folder-{title.lower()}")
