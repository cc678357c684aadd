"""`sendoff capture`."""

import json
import socket
import subprocess

import psutil

from tests.support.capture import entry, har, needs_mitmproxy
from tests.support.process import COMMAND, sendoff


def test_a_program_is_captured_and_its_exit_code_is_kept(project, api, monkeypatch):
    needs_mitmproxy()
    monkeypatch.chdir(project.root)
    sendoff(
        "capture", "rules", "add", "answer", "--url", "/orders", "--status", "503", "-H", "Retry-After: 1"
    )

    done = sendoff("capture", "--", "curl", "-qsf", f"{api.url}/orders?token=abc", NO_PROXY="*", no_proxy="*")

    assert (done.code, api.received) == (22, [])
    assert f"503  GET  {api.url}/orders?token=***" in done.err
    assert "Retry-After: 1" in sendoff("capture", "show").out
    assert sendoff("capture", "rules", "--json").data["rules"][0]["hits"] == 1
    assert "Not capturing" in sendoff("capture", "status").out


def test_mitmproxy_does_not_outlive_a_killed_sendoff(project):
    needs_mitmproxy()
    command = [*COMMAND, "capture", "--port", "0", "--json", "-w", project.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = json.loads("".join(iter(process.stdout.readline, "}\n")) + "}")["data"]["url"]
            [child] = psutil.Process(process.pid).children()
            assert url in sendoff("capture", "status", "-w", project.root).out
        finally:
            process.kill()

    assert psutil.wait_procs([child], timeout=60)[1] == [] or child.status() == psutil.STATUS_ZOMBIE
    assert "Not capturing" in sendoff("capture", "status", "-w", project.root).out


def test_a_port_that_is_taken_is_named(project):
    needs_mitmproxy()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = sendoff("capture", "--port", taken.getsockname()[1], "-w", project.root)

    assert done.code == 2
    assert "cannot listen on port" in done.err


def test_a_har_is_opened_searched_and_made_into_a_flow_and_a_collection(project, tmp_path):
    (tmp_path / "in.har").write_text(
        json.dumps(har(entry("GET", "https://shop.example/\x1b[2Jorders", "needle")))
    )

    def capture(*arguments: str) -> str:
        done = sendoff("-w", project.root, "capture", *arguments)
        assert done.code == 0, done.err
        return done.out

    assert capture("open", "in.har") == "Opened 1 exchange.\n"
    assert "/\\x1b[2Jorders" in capture("list", "needle", "--deep")
    assert "Host shop.example" in capture("stats")
    assert "tests/recorded/shop.yaml" in capture("to-flow", "c1", "--name", "Shop")
    assert "1 request in Captured" in capture("to-collection", "--har", "in.har")
    capture("save", "out.har")
    assert "needle" in (tmp_path / "out.har").read_text()


def test_the_authority_is_shown_and_renewed_but_never_installed(home):
    first = sendoff("capture", "ca", "--json").data
    renewed = sendoff("capture", "ca", "--renew", "--yes")

    assert first["file"] == str(home / "capture/sendoff-ca.crt")
    assert first["sha256"] not in renewed.out
    assert "install it yourself" in renewed.out
