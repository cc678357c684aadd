import pytest

from tests.gui.person import Launch, Person
from tests.support.project import Project


@pytest.fixture
def stocked(shop: Project) -> Project:
    check = {"assertions": [{"type": "status", "expected": 200}]}
    shop.write(
        {
            "collections/shop/health.yaml": {"id": "health", "url": "{{baseUrl}}/health", **check},
            "collections/shop/orders/list.yaml": {"id": "list", "url": "{{baseUrl}}/orders", **check},
            "collections/unused/_collection.yaml": "name: Unused",
        }
    )
    return shop


@pytest.fixture
def person(stocked: Project, launch: Launch) -> Person:
    person = launch(stocked.root)
    person.find("Send")
    return person
