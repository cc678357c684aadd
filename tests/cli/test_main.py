"""Failures on the command line: one message with a next step, the right exit code, and an envelope."""

import socket

import pytest

from tests.support.process import sendoff


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


def test_a_refused_connection_is_one_message_with_a_next_step(closed_port):
    done = sendoff("send", f"127.0.0.1:{closed_port}/orders")

    assert (done.code, done.out) == (3, "")
    assert done.err == (
        f"Error: http://127.0.0.1:{closed_port} refused the connection.\n"
        "Check that the server is running, and that the host and port are right.\n"
    )


@pytest.mark.parametrize(
    ("arguments", "command", "code"),
    [
        (["history"], "history", "no_workspace"),
        (["-w", "send", "secret", "list"], "secret list", "no_workspace"),
        (["run-collection", "missing.json"], "run-collection", "unreadable_file"),
        (["run-collection", "--iterations", "2"], "run-collection", "invalid_arguments"),
        (["send", "{{baseUrl}}/orders"], "send", "unresolved_variable"),
        (["send", "http://127.0.0.1:1", "-H", "A: b\nC: d"], "send", "invalid_header"),
    ],
)
def test_a_failure_is_an_envelope_too(arguments, command, code):
    done = sendoff(*arguments, "--json")

    (error,) = done.envelope["errors"]
    assert (done.code, done.err) == (2, "")
    assert done.envelope == {
        "schemaVersion": 1,
        "command": command,
        "status": "error",
        "data": None,
        "errors": [error],
        "warnings": [],
    }
    assert error["code"] == code
    assert error["hint"]


def test_a_guard_that_would_not_apply_is_refused_not_ignored(api):
    done = sendoff("--block-private-networks", "send", api.url)

    assert done.code == 2
    assert not api.received


async def test_the_workspace_is_the_nearest_then_the_last_opened_and_can_be_named(
    project, tmp_path, monkeypatch
):
    def name(*arguments):
        return sendoff("call", "get_active_project", *arguments).data["name"]

    assert sendoff("init", tmp_path / "billing").code == 0
    assert name() == "billing"

    (project.root / "collections").mkdir()
    monkeypatch.chdir(project.root / "collections")
    assert name() == "Test"
    assert name("-w", "Billing") == "billing"
