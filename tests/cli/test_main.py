"""Failures on the command line: one message with a next step, the right exit code, and an envelope."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.process import COMMAND, sendoff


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


@pytest.mark.parametrize(
    "command",
    [
        ("call", "send_request", '{"url": "{{baseUrl}}"}'),
        ("auth", "login", "shop"),
        ("monitor", "try-alert", "up"),
    ],
    ids=lambda command: command[0],
)
async def test_private_networks_can_be_blocked_and_a_host_let_through(project, api, command):
    login = {"type": "oauth2", "grant": "client_credentials", "tokenUrl": "{{baseUrl}}", "clientId": "shop"}
    manifest = {"format": 1, "variables": {"baseUrl": api.url}, "authProviders": {"shop": {"auth": login}}}
    project.write(
        {
            "workspace.json": manifest,
            "collections/shop/ping.yaml": {"url": "{{baseUrl}}"},
            "monitors/up.yaml": {"collection": "shop", "every": "1h", "alert": {"webhook": "{{baseUrl}}"}},
        }
    )
    guarded = (*command, "-w", project.root, "--block-private-networks")

    refused = sendoff(*guarded)
    assert "private" in refused.out + refused.err
    assert not api.received

    sendoff(*guarded, "--allow-host", "127.0.0.1")
    assert api.received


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


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_no_room_for_the_output_is_said_on_stderr(api, flags):
    with Path("/dev/full").open("w") as full:
        command = [*COMMAND, "send", api.url, *flags]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)

    assert done.returncode == 3
    assert done.stderr.splitlines()[-2] == "Error: There is no room left on the disk to write the output."


async def test_state_that_cannot_be_read_is_not_passed_off_as_empty(sample):
    for command, code in ((["history"], 0), (["send", "Health"], 3), (["send", "Health", "-e", "Local"], 0)):
        (sample.root / ".sendoff/state.sqlite").write_text("not a database" * 100)

        done = sendoff(*command, "-w", sample.root)

        assert (done.code, done.err.count("state.sqlite was damaged, and is set aside")) == (code, 1)


async def test_a_tool_that_counts_its_warnings_can_be_called(sample):
    done = sendoff("call", "lint_tests", "-w", sample.root)

    assert (done.data["warnings"], done.envelope["warnings"]) == (0, [])


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("keys", "code", "is_kept"), [(b"y\n", 0, False), (b"n\n", 2, True), (b"\x03", 3, True)]
)
async def test_a_question_is_answered_at_the_terminal(sample, keys, code, is_kept):
    import pty

    arguments = '{"collection": "Shop", "request": "Health"}'
    process_id, terminal = pty.fork()
    if process_id == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execv(COMMAND[0], [*COMMAND, "call", "delete_request", arguments, "-w", sample.root])

    shown = b""
    while b"[y/N]" not in shown:
        shown += os.read(terminal, 1024)
    os.write(terminal, keys)
    status = os.waitpid(process_id, 0)[1]
    os.close(terminal)

    assert os.waitstatus_to_exitcode(status) == code
    assert (sample.root / "collections/shop/health.yaml").exists() == is_kept


@pytest.mark.parametrize(
    "arguments",
    [
        ("run-collection", "~nobody-of-that-name"),
        ("run-collection", "Shop", "--request", ""),
        ("report", "", "-o", "~nobody-of-that-name.html"),
        ("dataset", "show", ""),
        ("monitor", "run", ""),
    ],
)
def test_an_odd_word_is_the_user_s_mistake_and_no_fault(project, arguments):
    done = sendoff(*arguments, "-w", project.root, "--json")

    assert done.code == 2
    assert done.envelope["errors"][0]["code"] != "internal_error"


def test_a_failed_result_with_no_verdict_still_comes_in_its_envelope(project):
    project.write({"monitors/up.yaml": "["})

    done = sendoff("monitor", "run", "--due", "-w", project.root, "--json")

    assert (done.code, done.envelope["errors"][0]["code"]) == (2, "incomplete")
    assert done.data["problems"]


def test_a_piped_value_loses_its_byte_order_mark(project):
    sendoff("cookie", "set", "localhost", "theme", "-w", project.root, stdin="\ufeffdark\r\n")

    jar = sendoff("cookie", "list", "--values", "-w", project.root, "--json").data

    assert jar["cookies"][0]["value"] == "dark"
