import pytest


@pytest.fixture(scope="package")
def running():
    from tests.support.graphql_server import graphql_server

    with graphql_server() as served:
        yield served


@pytest.fixture
def server(running):
    running.placed.clear()
    running.greetings.clear()
    return running
