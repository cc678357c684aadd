"""`sendoff demo`."""

import shlex
import sys

import pytest
from click.testing import CliRunner

from sendoff.cli.main import sendoff as command
from sendoff.demo import server, workspace
from sendoff.model.settings import Limits
from tests.support.process import sendoff


@pytest.mark.usefixtures("no_keyring")
def test_it_runs_clean_without_a_keyring():
    done = sendoff("demo", "--headless")

    assert done.code == 0
    assert done.out.endswith("Verdict   CLEAN\n")
    assert done.err.endswith("For more to try, run `sendoff demo --serve`.\n")


@pytest.mark.usefixtures("no_keyring")
def test_each_thing_that_it_suggests_passes(tmp_path, monkeypatch):
    for name, value in workspace.SECRET_VARIABLES.items():
        monkeypatch.setenv(name, value)

    with server.serving(port=0) as base_url:
        workspace.prepare(tmp_path / "demo", base_url, Limits())
        monkeypatch.chdir(tmp_path / "demo")
        for line in ("lint --strict", *workspace.THINGS_TO_TRY):
            briefly = "--iterations 2 --workers 1 -t p95<60s" if line.startswith("load") else ""
            done = CliRunner().invoke(command, shlex.split(f"{line} {briefly}"), catch_exceptions=False)

            assert (done.exit_code, "UNVERIFIABLE" in done.output) == (0, False), done.output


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
