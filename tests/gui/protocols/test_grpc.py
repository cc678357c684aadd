import pytest

from tests.gui.camera import Camera
from tests.gui.person import OpenRequest
from tests.support.project import Project

pytestmark = pytest.mark.screens


@pytest.fixture(scope="module")
def server():
    from tests.support.grpc_server import Shop

    with Shop() as shop:
        yield shop


def test_a_method_is_chosen_by_reflection_and_called_with_its_example(
    open_request: OpenRequest, shop: Project, camera: Camera, server
):
    person = open_request(f"target: {server.target}\nassertions: [{{type: grpc-status}}]\n")
    person.click("Load the methods")
    person.find("Reload the methods")
    person.choose("gRPC method", "shop.v1.Orders/Get")
    person.sees("unary, read-only")
    person.click("Call")
    person.sees("1 check passed")
    camera.shoot(person, "grpc-unary")

    person.press("Ctrl+S")
    person.wait_for(lambda: "placedAt:" in shop.read("collections/shop/ping.yaml"))
    assert server.heard[-1].placed_at.ToDatetime().year == 2000


def test_a_stream_from_a_proto_file_takes_more_messages_until_it_is_ended(
    open_request: OpenRequest, shop: Project, camera: Camera, server
):
    from tests.support.grpc_server import ORDERS, PROTOS

    shop.write(PROTOS)
    person = open_request(f"target: {server.target}\nmessage: {{id: 1}}\nassertions: [{{type: grpc-status}}]")
    person.open_section("Service")
    person.type("Proto files", ORDERS)
    camera.shoot(person, "grpc-service")
    person.open_section("Message")
    person.find("Reload the methods")
    person.choose("gRPC method", "shop.v1.Orders/Chat")
    person.click("Call")
    person.sees("2 messages")

    person.type("gRPC message", '{"id": 2}')
    person.click("Send this message")
    person.sees("4 messages")
    camera.shoot(person, "grpc-stream")
    person.click("End the stream")

    person.sees("1 check passed")
    assert [order.id for order in server.heard[-2:]] == [1, 2]
