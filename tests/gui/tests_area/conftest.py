import pytest

from tests.support.api import Api, Reply
from tests.support.project import Project


@pytest.fixture
def tested(shop: Project, api: Api) -> Project:
    api.on("/ping", lambda _: Reply({}))
    shop.write(
        {
            "collections/shop/ping.yaml": "name: Ping\nurl: '{{baseUrl}}/ping'\n",
            "tests/orders/create.yaml": "name: Create\ntests: [{ id: probe, request: Ping }, { ms: 1 }]\n",
            "tests/caller.yaml": "name: Caller\ntests: [{ file: orders/create.yaml }]\n",
            "tests/nightly.suite.yaml": "# each night\nname: Nightly\ntests: [orders]\n",
        }
    )
    return shop
