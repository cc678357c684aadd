import pytest

from sendoff.operations.areas.sending import send_request
from tests.support.project import PERSON


@pytest.fixture
def send(project, api):
    """Save one request with these scripts, and send it."""

    async def send_with(test="", before="", caller=PERSON, **keys):
        request = {"name": "Ping", "url": api.url, "preRequestScript": before, "testScript": test} | keys
        project.write({"collections/c/ping.yaml": request})
        return await project.run(send_request, caller, request="Ping")

    return send_with
