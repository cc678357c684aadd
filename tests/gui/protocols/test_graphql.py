import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.camera import Camera
from tests.gui.person import OpenRequest
from tests.gui.response.reading import rows_of
from tests.support.project import Project

pytestmark = pytest.mark.screens


@pytest.fixture(scope="module")
def server():
    from tests.support.graphql_server import graphql_server

    with graphql_server() as served:
        yield served


def test_a_request_becomes_an_operation_that_is_built_completed_checked_and_saved(
    open_request: OpenRequest, shop: Project, camera: Camera, server
):
    person = open_request(f"url: {server.url}\nassertions: [{{type: graphql-no-errors}}]\n")
    person.choose("Method", "GraphQL")
    person.open_section("Schema")
    camera.shoot(person, "graphql-no-schema")
    person.click("Load the schema")
    person.click_in_tree("order Order!")
    person.sees("One order, by its id.")
    camera.shoot(person, "graphql-schema")

    person.click("Build an operation")
    person.click("Send")
    person.sees("1 check passed")
    camera.shoot(person, "graphql-query")

    person.type("GraphQL query", "{ order(id: 1) { st")
    popup = person.wait_for(QApplication.activePopupWidget)
    QTest.keyClick(popup, Qt.Key.Key_Tab)
    QTest.keyClicks(person.find("GraphQL query"), " nope } }")
    person.sees("Cannot query field 'nope' on type 'Order'")
    camera.shoot(person, "graphql-flaw")

    person.press("Ctrl+S")
    person.wait_for(lambda: "endpoint:" in shop.read("collections/shop/ping.yaml"))
    assert "{ order(id: 1) { status nope } }" in shop.read("collections/shop/ping.yaml")


def test_a_subscription_fills_the_log_until_it_is_stopped(open_request: OpenRequest, camera: Camera, server):
    query = 'subscription { ticks(most: 3, then: "stay") }'
    person = open_request(
        f"endpoint: {server.url}\nquery: '{query}'\nassertions: [{{type: graphql-no-errors}}]"
    )
    person.open_section("Subscription")
    person.click("Subscribe")
    person.sees("4 messages")
    camera.shoot(person, "graphql-subscription")

    person.type("Find messages", '"ticks":2')
    person.sees("1 found among 4 messages")
    person.click("Stop")

    person.sees("1 check passed")
    assert [row[-1] for row in rows_of(person.find("Messages"))] == ['{"data":{"ticks":2}}']


def test_what_one_protocol_alone_has_comes_back_with_it(open_request: OpenRequest):
    person = open_request("method: POST\nurl: http://localhost/a\nbody: {type: graphql, query: '{ me }'}\n")

    person.click("Make it a GraphQL operation, with completion from the schema")
    assert person.find("GraphQL query").text == "{ me }"
    person.choose("Method", "GET")
    person.choose("Method", "GraphQL")

    assert (person.find("GraphQL query").text, person.find("Address").text) == (
        "{ me }",
        "http://localhost/a",
    )
