import pytest

from sendoff.gui.actions import Command
from tests.gui.person import Launch, Person
from tests.support.api import Api
from tests.support.project import Project


@pytest.fixture
def person(shop: Project, launch: Launch, api: Api) -> Person:
    """In the Environments area, which lists Live and Staging, with the request Ping open."""
    shop.write(
        {
            "collections/shop/ping.yaml": 'name: Ping\nurl: "{{baseUrl}}/ping"\n',
            "environments/live.yaml": "id: live\nname: Live\nproduction: true\nvariables:\n  region: eu\n",
            "environments/staging.yaml": f"id: stg\nname: Staging\nvariables:\n  baseUrl: {api.url} # ours\n",
        }
    )
    person = launch(shop.root)
    person.find("Address")
    person.command(Command.SHOW_ENVIRONMENTS)
    return person
