import pytest
import yaml

from tests.gui.camera import Camera
from tests.gui.person import OpenRequest
from tests.gui.response.reading import rows_of
from tests.support.brokers import Mosquitto
from tests.support.project import Project
from tests.support.realtime import running_servers

pytestmark = pytest.mark.screens

FILE = "collections/shop/ping.yaml"


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with running_servers(tmp_path_factory.mktemp("servers")) as running:
        yield running


def wait_for_note(person, text):
    person.wait_for(lambda: any(text in row for row in rows_of(person.find("Messages"))))


def test_messages_are_composed_sent_and_saved(
    open_request: OpenRequest, shop: Project, camera: Camera, servers
):
    person = open_request(f"url: {servers.ws}\nsend:\n  - {{ op: hello }} # first\n")
    assert not person.find("Send this message").isEnabled()
    person.click("Connect")
    person.wait_for(person.find("Send this message").isEnabled)

    person.click("New message")
    person.type("Name of this message", "Ping")
    person.type("Message", "ping")
    person.click("Send this message")
    person.wait_for(lambda: servers.heard == ['{"op":"hello"}', "ping"])
    person.press("Ctrl+Return")
    person.wait_for(lambda: len(servers.heard) == 3)
    camera.shoot(person, "websocket")

    person.choose("Message format", "Binary")
    person.type("Message", "no!")
    person.click("Send this message")
    person.sees("base64 is not valid")
    person.type("Message", "AP8=")
    person.click("Disconnect")
    person.find("Connect")
    person.press("Ctrl+S")
    person.wait_for(lambda: "savedMessages" in shop.read(FILE))

    assert servers.heard[2] == "ping"
    assert "- { op: hello } # first" in shop.read(FILE)
    assert yaml.safe_load(shop.read(FILE))["savedMessages"] == [{"name": "Ping", "base64": "AP8="}]


def test_a_topic_is_subscribed_to_while_connected(
    open_request: OpenRequest, shop: Project, camera: Camera, servers, tmp_path
):
    with Mosquitto(tmp_path, servers.certificates) as broker:
        person = open_request(f"type: websocket\nurl: '{{{{broker}}}}'\nvars: {{ broker: '{broker.url}' }}\n")
        person.type("Topic", "open/door")
        person.type("Message", "opened")
        person.click("Connect")
        person.wait_for(person.find("Send this message").isEnabled)

        person.open_section("Topics")
        person.type("Topic to listen to", "open/#")
        person.press("Return")
        wait_for_note(person, "Subscribed to open/#.")
        camera.shoot(person, "mqtt-topics")
        person.open_section("Messages")
        person.click("Send this message")
        person.sees("2 messages")
        person.click("More")
        camera.shoot(person, "mqtt-message")

        person.open_section("Topics")
        person.click("Delete this topic")
        wait_for_note(person, "Unsubscribed from open/#.")
        broker.kill()
        person.sees("was lost")
        person.sees("Broken off")
        camera.shoot(person, "mqtt-lost")


def test_another_mode_keeps_what_fits_and_has_its_own_options(
    open_request: OpenRequest, shop: Project, camera: Camera
):
    person = open_request("url: wss://shop.example\nsend: [hello]\nsubprotocols: [chat]\n")
    person.choose("Method", "SSE")
    person.open_section("Options")
    camera.shoot(person, "sse-options")
    person.choose("Method", "WebSocket")
    person.choose("Method", "Kafka")
    camera.shoot(person, "kafka-message")
    person.choose("Method", "Socket.IO")
    person.open_section("Options")
    person.type("Namespace", "/chat")
    person.click("Ask for acknowledgements, and give them")
    camera.shoot(person, "socketio-options")
    person.press("Ctrl+S")
    person.wait_for(lambda: "socketio" in shop.read(FILE))

    saved = yaml.safe_load(shop.read(FILE))
    assert "subprotocols" not in saved
    assert (saved["send"], saved["namespace"], saved["ack"]) == (["hello"], "/chat", True)
