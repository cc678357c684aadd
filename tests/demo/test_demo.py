"""`sendoff demo`."""

import sys

import pytest

from tests.support.process import sendoff


@pytest.mark.usefixtures("no_keyring")
def test_it_runs_clean_without_a_keyring():
    done = sendoff("demo", "--headless")

    assert done.code == 0
    assert done.out.endswith("Verdict   CLEAN\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_runs_in_the_terminal(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)

    done = sendoff("demo")

    assert done.code == 0
    assert done.err.startswith("There is no display")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ({"url": "{{baseUrl}}/orders"}, 401),
        ({"url": "{{baseUrl}}/login", "method": "POST", "body": '{"username": "demo"}'}, 401),
        ({"url": "{{baseUrl}}/login", "method": "POST", "body": "[1, 2"}, 400),
        ({"url": "{{baseUrl}}/health", "headers": {"Host": "other.test"}}, 403),
        ({"url": "{{baseUrl}}/health", "headers": {"Origin": "http://other.test"}}, 403),
    ],
)
async def test_its_api_refuses_what_it_should(sample, arguments, status):
    assert (await sample.call("send_request", **arguments))["status"] == status
