import pytest

from tests.support.brokers import Mosquitto, kafka_cluster
from tests.support.realtime import running_servers


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with running_servers(tmp_path_factory.mktemp("servers")) as running:
        yield running


@pytest.fixture(scope="session")
def mosquitto(tmp_path_factory, servers):
    with Mosquitto(tmp_path_factory.mktemp("mosquitto"), servers.certificates) as running:
        yield running


@pytest.fixture(scope="session")
def cluster():
    with kafka_cluster() as running:
        yield running


@pytest.fixture
def trusting(project, servers):
    """The settings under which the servers' certificate is trusted."""
    project.write({"ca.pem": servers.certificates.ca_pem})
    return {"caFiles": ["ca.pem"]}
