import pytest

from tests.gui.person import Launch
from tests.gui.tree.hands import Hands
from tests.support.project import Project


@pytest.fixture
def hands(shop: Project, launch: Launch) -> Hands:
    """The window on Shop (A, B, C, and Orders with List) and an empty Staff."""
    shop.write(
        {f"collections/shop/{name.lower()}.yaml": f"name: {name}\nurl: x\n" for name in "ABC"}
        | {
            "collections/shop/orders/_folder.yaml": "name: Orders\n",
            "collections/shop/orders/list.yaml": "name: List\nurl: '{{baseUrl}}/v2/orders'\n",
            "collections/staff/_collection.yaml": "name: Staff\n",
        }
    )
    person = launch(shop.root)
    person.find("Address")
    person.focus_window()
    return Hands(person)
