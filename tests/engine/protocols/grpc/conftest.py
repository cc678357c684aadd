import pytest


@pytest.fixture(scope="package")
def running():
    from tests.support.grpc_server import Shop

    with Shop() as shop:
        yield shop


@pytest.fixture
def server(running, project):
    from tests.support.grpc_server import PROTOS

    project.write(PROTOS)
    running.heard.clear()
    running.peers.clear()
    return running
