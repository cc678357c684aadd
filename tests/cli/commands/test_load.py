"""`sendoff load`."""

import json
import os
import signal
import subprocess
import sys
from time import sleep

import psutil
import pytest

from tests.support.process import COMMAND, sendoff

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")


def start_endless(api, *flags: str) -> subprocess.Popen[str]:
    """Outside any workspace. It returns once a request has arrived."""
    load = ["load", api.url, "--vus", "1", "--duration", "4m", "--think-time", "10ms", *flags]
    variables = os.environ | {"SENDOFF_SECRET_KEY": "for-the-pipe"}
    process = subprocess.Popen([*COMMAND, *load], stdout=subprocess.PIPE, text=True, env=variables)
    while not api.received and process.poll() is None:
        sleep(0.02)
    return process


def test_ctrl_c_gives_the_figures_so_far(api):
    with start_endless(api, "--json") as process:
        process.send_signal(signal.SIGINT)
        data = json.loads(process.communicate()[0])["data"]

    assert (process.returncode, data["state"]) == (3, "cancelled")
    assert (data["requests"], data["failed"]) == (len(api.received), 0)
    assert data.keys() >= {"rps", "latency"}


def test_a_worker_gets_secrets_by_pipe_alone_and_ends_with_a_killed_parent(api):
    with start_endless(api, "-H", "X-Key: {{key}}") as process:
        (worker,) = psutil.Process(process.pid).children()
        visible = f"{worker.cmdline()} {worker.environ()}"
        process.kill()

    while worker.is_running() and worker.status() != psutil.STATUS_ZOMBIE:
        sleep(0.02)
    assert "for-the-pipe" not in visible
    assert api.received[0].header("X-Key") == "for-the-pipe"


def test_a_saved_test_is_repeated_and_compared_with_the_one_before(project, api, tmp_path):
    project.write({"collections/shop/orders/list.yaml": {"name": "List [b]", "url": api.url}})
    where = ("-w", project.root)
    flags = ("--vus", "1", "-n", "5", "--duration", "2m", "-t", "p95<60s")

    assert sendoff("load", "save", "shop", "orders", "--name", "Busy", *flags, *where).code == 0
    first = sendoff("load", "--preset", "Busy", "--report", tmp_path / "load.html", *where)
    second = sendoff("load", "--preset", "Busy", "-t", "requests>5", *where, "--json")
    newest, oldest = sendoff("load", "history", "ORDERS", *where, "--json").data["items"]

    assert (first.code, second.code) == (0, 1), first.err
    assert all(part in first.out for part in ("5 requests", "List [b]", "✓ p95<60s", "CLEAN"))
    assert "CLEAN" in (tmp_path / "load.html").read_text()
    assert (newest["change"]["since"], "change" in oldest) == (oldest["runId"], False)
    assert "rate " in sendoff("load", "history", *where).out
    assert "✗ requests>5" in sendoff("load", "show", *where).out


def test_a_bad_threshold_is_bad_usage(api):
    done = sendoff("load", api.url, "-t", "p95", "--json")

    assert (done.code, done.envelope["errors"][0]["code"], api.received) == (2, "invalid_threshold", [])
