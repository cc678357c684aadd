import pytest

from sendoff.gui.actions import Command
from tests.gui.camera import Camera
from tests.gui.person import OpenRequest
from tests.support.collector import Receiver

pytestmark = pytest.mark.screens


def test_the_last_sends_trace_is_shown_and_exported(
    open_request: OpenRequest, camera: Camera, api, start_api
):
    receiver = Receiver(start_api())
    person = open_request(f"url: {api.url}\ntestScript: await pm.sendRequest('{api.url}/after')\n")
    person.click("Send")
    person.sees("200 OK")

    person.command(Command.SHOW_TRACE)
    spans = person.find("Spans").model()
    names = [spans.index(row).data().partition(":")[0] for row in range(spans.rowCount())]
    assert {"GET ping", "TCP", "wait", "test script"} <= set(names)

    person.click("Export…")
    person.answer("Export")
    person.sees("No collector is named.")
    person.type("Collector", receiver.url)
    camera.shoot(person, "trace-exporting")
    person.answer("Export")
    person.sees(f"Sent {len(names)} spans of 1 trace")
    camera.shoot(person, "trace")
    assert len(receiver.spans) == len(names)
