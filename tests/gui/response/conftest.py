from collections.abc import Mapping, Sequence

import pytest

from tests.gui.person import OpenRequest, Person
from tests.gui.response.reading import PING, Receive
from tests.support.api import Api, Reply


@pytest.fixture
def receive(open_request: OpenRequest, api: Api) -> Receive:
    """Send a request from the window, which is answered with this body."""

    def send(
        body: object, headers: Mapping[str, str] | Sequence[tuple[str, str]] = (), more: str = ""
    ) -> Person:
        api.on("/ping", Reply(body, headers=headers))
        person = open_request(PING + more)
        person.window.resize(1280, 720)
        person.click("Send")
        person.sees("200 OK")
        person.find("Send")
        return person

    return send
