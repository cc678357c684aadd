"""`sendoff run-collection`."""

import json
import re
import signal
import subprocess
import sys
from textwrap import dedent

import pytest

from tests.support.api import Reply
from tests.support.process import COMMAND, sendoff

OK = [{"type": "status", "expected": 200}]


def without_times(text):
    return re.sub(r"[\d.]+ m?s\b", "TIME", text)


async def test_progress_goes_to_stderr_and_the_failures_and_summary_to_stdout(project, api):
    api.on("/gone", Reply(status=404))
    project.write(
        {
            "collections/shop/a.yaml": {"name": "Health", "url": api.url, "assertions": OK},
            "collections/shop/b/c.yaml": {"name": "Old [page]", "url": f"{api.url}/gone", "assertions": OK},
            "collections/shop/d.yaml": "url: x\nheader: {}\n",
            "collections/shop/e.yaml": {"name": "Ping", "url": api.url},
        }
    )

    done = sendoff("run-collection", "shop", "-w", project.root)

    assert done.code == 1
    assert without_times(done.err) == dedent("""\
        shop, 4 requests
          ✓ Health  GET 200  TIME  1 check
          ✗ b / Old [page]  GET 404  TIME  1 check
              ✗ status is 200
                Expected: status is 200. Got: 404.
          ! d  collections/shop/d.yaml:2: Unknown key "header".
          · Ping  GET 200  TIME  0 checks
        """)
    assert without_times(done.out) == dedent("""
        1. b / Old [page]
           Expected: status is 200. Got: 404.

        2. d
           collections/shop/d.yaml:2: Unknown key "header". Did you mean "headers"?

        Requests  4 (1 without a response, 1 unchecked)
        Checks    2 (1 failed)
        Time      TIME
        Verdict   FINDINGS
        """)


@pytest.mark.parametrize(
    ("request_keys", "flags", "verdict", "code"),
    [
        ({"assertions": OK}, [], "CLEAN", 0),
        ({}, [], "UNVERIFIABLE", 0),
        ({}, ["--require-checks"], "ERROR", 3),
        ({"assertions": OK, "testScript": "pm.test('a', done => {})"}, [], "UNVERIFIABLE", 3),
        ({"assertions": OK}, ["--block-private-networks"], "ERROR", 3),
    ],
)
async def test_the_exit_code_follows_the_verdict(project, api, request_keys, flags, verdict, code):
    project.write({"collections/c/a.yaml": {"url": api.url} | request_keys})

    done = sendoff("run-collection", "c", *flags, "-w", project.root, "--json")

    assert (done.data["verdict"], done.code) == (verdict, code)
    assert done.data["totals"].keys() >= {
        "requests",
        "requestsFailed",
        "checks",
        "checksFailed",
        "scriptErrors",
    }
    assert bool(done.envelope["warnings"]) == (verdict == "UNVERIFIABLE")


def test_postman_files_run_as_they_are_with_newmans_flags(api, tmp_path):
    def item(name):
        return {"name": name, "request": "{{baseUrl}}/{{id}}/{{region}}/{{tenant}}/{{shared}}"}

    files = {
        "c.json": {"info": {"name": "C"}, "item": [{"name": "Wanted", "item": [item("a")]}, item("b")]},
        "e.json": {
            "name": "E",
            "values": [{"key": "baseUrl", "value": api.url}, {"key": "region", "value": "eu"}],
        },
        "g.json": {"name": "G", "values": [{"key": "shared", "value": "global"}]},
    }
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    (tmp_path / "rows.csv").write_text("id\n1\n2\n")

    flags = (
        "-e e.json -g g.json -d rows.csv -n 3 --folder Wanted --env-var region=us --global-var tenant=north"
    )
    done = sendoff("run-collection", "c.json", *flags.split(), "--json")

    assert done.data["totals"]["requests"] == 3
    assert [seen.path for seen in api.received] == [f"/{row}/us/north/global" for row in (1, 2, 2)]


async def test_a_relative_path_is_also_tried_in_the_workspace(project, api):
    project.write({"collections/c/a.yaml": {"url": api.url + "/{{id}}"}, "datasets/rows.csv": "id\n7\n"})

    sendoff("run-collection", "c", "-d", "datasets/rows.csv", "-w", project.root)

    assert [seen.path for seen in api.received] == ["/7"]


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
async def test_ctrl_c_still_gives_the_summary(project, api):
    arrived = api.stall("/slow")
    project.write(
        {"collections/c/a.yaml": {"url": api.url}, "collections/c/b.yaml": {"url": f"{api.url}/slow"}}
    )

    command = [*COMMAND, "run-collection", "c", "-w", project.root, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert arrived.wait(30)
        process.send_signal(signal.SIGINT)
        run = json.loads(process.communicate(timeout=30)[0])["data"]

    assert (process.returncode, run["state"], run["totals"]["requests"]) == (3, "cancelled", 1)


def test_a_postman_file_can_be_kept_inside_its_working_folder(api, tmp_path):
    request = {"method": "PUT", "url": api.url, "body": {"mode": "file", "file": {"src": "../outside.txt"}}}
    (tmp_path / "c.json").write_text(json.dumps({"info": {"name": "C"}, "item": [{"request": request}]}))
    (tmp_path / "outside.txt").write_text("text")
    (tmp_path / "inner").mkdir()
    command = ["run-collection", "c.json", "--working-dir", "inner"]

    assert [sendoff(*command).code, sendoff(*command, "--no-insecure-file-read").code] == [0, 3]
    assert [seen.body for seen in api.received] == [b"text"]


def test_a_request_without_an_id_can_still_jump_to_itself(api, tmp_path):
    script = (
        'if (!pm.variables.has("once")) postman.setNextRequest(pm.info.requestId); pm.variables.set("once")'
    )
    items = [{"request": f"{api.url}/poll", "event": [{"listen": "test", "script": {"exec": script}}]}]
    (tmp_path / "c.json").write_text(
        json.dumps({"info": {}, "item": [*items, {"request": f"{api.url}/end"}]})
    )

    sendoff("run-collection", "c.json")

    assert [seen.path for seen in api.received] == ["/poll", "/poll", "/end"]


@pytest.mark.parametrize("flags", [[], ["--reporter-cli-no-banner"]])
async def test_the_console_says_which_iteration_failed(project, api, flags):
    request = {"name": "Ask", "url": api.url, "assertions": [{"type": "status", "expected": "{{status}}"}]}
    project.write({"collections/c/ask.yaml": request, "rows.csv": "status\n200\n404\n"})

    done = sendoff("run-collection", "c", "-d", "rows.csv", "-w", project.root, *flags)

    assert "1. Ask, iteration 2" in done.out
    assert "Iteration 2 of 2" in done.err
    assert ("c, 2 requests" in done.err) == (not flags)
