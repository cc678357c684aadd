"""`sendoff test`, `sendoff lint` and the commands that look at their runs."""

import re
import signal
import subprocess
import sys
import threading
from textwrap import dedent

import pytest
from click.testing import CliRunner

from sendoff.cli.main import sendoff as command
from tests.support.api import Reply
from tests.support.flows import Flows
from tests.support.process import COMMAND, sendoff
from tests.support.project import Project

OK = [{"type": "status", "expected": 200}]
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT for one process")


def get(key, **more):
    return {"id": key, "url": f"{{{{baseUrl}}}}/{key}", "assertions": OK, **more}


def steady(text):
    return re.sub(r"run-[a-z0-9]{8}", "RUN", re.sub(r"[\d.]+ m?s\b", "TIME", text))


def type_in(line):
    """In this process, which is much quicker. An error is raised, and not printed."""
    return CliRunner().invoke(command, line.split(), catch_exceptions=False)


@pytest.fixture
def flows(project: Project, api, monkeypatch):
    monkeypatch.chdir(project.root)
    flows = Flows(project, api)
    flows.answer("/gone", {}, status=404)
    return flows


def test_steps_go_to_stderr_and_the_failures_and_summary_to_stdout(flows):
    steps = [
        {"id": "note", "type": "set", "set": {"a": "1"}},
        get("gone"),
        get("after", dependsOn="gone"),
        get("off", skip="Later"),
    ]
    flows.write(flow={"tests": steps})

    done = type_in("test -e Local --concurrency 1")

    assert done.exit_code == 1
    assert steady(done.stderr).startswith(
        dedent("""\
        All tests in Local, 4 steps
        flow.yaml
          · note  set  TIME
          ✗ gone  GET 404  TIME  1 check
        """)
    )
    assert '- after  skipped: It depends on "gone", which did not pass.' in done.stderr
    assert steady(done.stdout) == dedent("""
        1. flow.yaml / gone
           Expected: status is 200. Got: 404.

        Run       RUN
        Files     1 (1 failed)
        Steps     4 (1 failed)
        Requests  1
        Skipped   2
        Checks    1 (1 failed)
        Time      TIME
        Verdict   FINDINGS
        """)


def test_files_that_run_together_are_shown_apart(flows):
    flows.write(**{name: {"tests": [get(f"{name}{number}") for number in range(3)]} for name in "ab"})

    lines = type_in("test -e Local").stderr.splitlines()[1:]

    shown = [line.split()[1] if line.startswith(" ") else line for line in lines]
    assert sorted([shown[:4], shown[4:]]) == [["a.yaml", "a0", "a1", "a2"], ["b.yaml", "b0", "b1", "b2"]]


def test_of_many_rows_only_those_that_fail_are_shown_and_rerun(flows, tmp_path):
    (flows.project.root / "rows.csv").write_text(
        "\ufeffpage\r\n" + "ok\r\n" * 30 + "gone\r\n", "utf-8", newline=""
    )
    flows.write(flow={"id": "look", "url": "{{baseUrl}}/{{page}}", "assertions": OK})

    done = type_in(f"test -e Local -d rows.csv --reporter-junit-export {tmp_path}/out.xml")
    rows = type_in("flow results --status failed")
    flows.api.received.clear()
    type_in("test --rerun-failed flow.yaml")

    assert [line for line in done.stderr.splitlines() if ".yaml" in line] == ["flow.yaml, row 31  page=gone"]
    assert "Rows      31 (1 failed, 30 passed)" in done.stdout
    assert 'tests="31" failures="1"' in (tmp_path / "out.xml").read_text()
    assert re.search(r"31 +flow.yaml +failed .* page=gone +look: Expected", rows.stdout)
    assert flows.paths == ["/gone"]


def test_paths_start_at_the_current_folder_or_the_workspace(flows, monkeypatch):
    flows.write(**{"shop/a": get("a", tags=["smoke"]), "shop/b": get("b"), "c": get("c")})
    monkeypatch.chdir(flows.project.root / "tests" / "shop")

    def listed(words):
        return re.findall(r"^\S+\.yaml", type_in(f"test --list {words}").stdout, re.MULTILINE)

    assert listed("a.yaml c") == ["shop/a.yaml", "c.yaml"]
    assert listed(".") == listed("*.yaml") == listed("tests/shop") == ["shop/a.yaml", "shop/b.yaml"]
    assert listed("../.. --tag nightly,smoke") == ["shop/a.yaml"]
    assert flows.paths == []


def test_a_file_outside_any_workspace_runs_without_one(api, tmp_path):
    file = tmp_path / "elsewhere" / ".ci" / "ping.yaml"
    file.parent.mkdir(parents=True)
    file.write_text(
        "url: '{{host}}/{{page}}'\ndata: pages.csv\nassertions: [{type: status, expected: 200}]\n"
    )
    file.with_name("pages.csv").write_text("page\nhome\n")

    done = sendoff("test", file, "--input", f"host={api.url}", "--json")

    assert (done.code, done.data["verdict"], [seen.target for seen in api.received]) == (
        0,
        "CLEAN",
        ["/home"],
    )
    assert sorted(path.name for path in file.parent.iterdir()) == ["pages.csv", "ping.yaml"]


def test_environments_are_compared_and_each_gets_its_report(flows, start_api):
    other = start_api()
    flows.project.write(
        {"environments/staging.yaml": {"name": "Staging", "variables": {"baseUrl": other.url}}}
    )
    flows.write(flow=get("gone"))

    done = type_in("test --environments Local,Staging --reporter-junit-export out.xml")

    assert done.exit_code == 1
    assert re.search(r"flow.yaml / gone +✗ 404 TIME +✓ 200 TIME +differs", steady(done.stdout))
    assert sorted(path.name for path in flows.project.root.glob("*.xml")) == [
        "out-local.xml",
        "out-staging.xml",
    ]
    assert "It failed in Local." in type_in("flow results").stdout


def test_past_runs_are_shown_by_step_over_time_and_as_a_timeline(flows):
    flows.write(flow={"tests": [get("shaky", extract={"order": "$.id"})]})
    for status in (200, 500, 200):
        flows.answer("/shaky", {"id": 7}, status=status)
        type_in("test -e Local")

    assert "shaky: Expected: status is 200. Got: 500." in type_in("flow runs flow").stdout
    assert "    order = 7" in type_in("flow runs flow last").stdout
    assert "2 passed, 1 failed, 2 flips. It is flaky." in type_in("flow history flow shaky").stdout
    assert "flow.yaml / shaky  ✓✗✓" in type_in("flow flaky").stdout
    assert "Critical path  shaky" in type_in("flow timeline -o timeline.html").stdout
    assert "◆ shaky" in flows.project.read("timeline.html")


def test_lint_quotes_the_line_and_warnings_fail_only_when_strict(flows):
    flows.write(bad="tests:\r\n  - url: x\r\n    asertions: []\r\n", loose="url: '{{nowhere}}'\n")

    done = type_in("lint bad.yaml")

    assert done.exit_code == 1
    assert done.stdout.replace("\\", "/") == dedent("""\
        error[unknown-key]: Unknown key "asertions".
         --> tests/bad.yaml:3
          |
        3 |     asertions: []
          |     ^^^^^^^^^^^^^
          = Did you mean "assertions"?

        FINDINGS  1 error and 0 warnings in 1 file
        """)
    assert (type_in("lint loose").exit_code, type_in("lint loose --strict").exit_code) == (0, 1)


def started(*arguments):
    return subprocess.Popen([*COMMAND, "test", "-e", "Local", *arguments], stderr=subprocess.PIPE, text=True)


def read_until(process, text):
    assert any(text in line for line in process.stderr)


@needs_signals
def test_ctrl_c_lets_finally_begin_and_a_second_one_ends_it(flows):
    reached, released = threading.Semaphore(0), threading.Event()
    for path in ("/slow", "/tidy"):
        flows.api.on(path, lambda _: reached.release() or (released.wait(60) and Reply()))
    flows.write(flow={"tests": [get("slow"), get("tidy", **{"finally": True})]})

    with started("--reporter-json-export", "out.json") as process:
        for _ in range(2):
            assert reached.acquire(timeout=30)
            process.send_signal(signal.SIGINT)
        read_until(process, "a second Ctrl+C")
        assert process.wait(30) == 3
    released.set()

    assert flows.paths == ["/slow", "/tidy"]
    assert '"state": "cancelled"' in flows.project.read("out.json")


@needs_signals
def test_watch_runs_again_when_a_sub_flow_or_a_saved_request_changes(flows):
    saved = "collections/shop/ping.yaml"
    flows.project.write({saved: get("ping")})
    flows.write(flow={"type": "flow", "file": "inner"}, inner=get("first"))

    with started("flow.yaml", "--watch") as process:
        try:
            read_until(process, "Watching")
            flows.write(inner={"request": "ping"})
            read_until(process, "Watching")
            flows.project.write({saved: get("ping", url="{{baseUrl}}/gone")})
            read_until(process, "Watching")
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(30) == 1

    assert flows.paths == ["/first", "/ping", "/gone"]


def test_only_a_file_with_data_has_rows_in_its_names(flows):
    flows.project.write({"datasets/rows.csv": "n\n1\n2\n"})
    flows.write(plain=get("gone"), rows=get("gone") | {"data": "rows.csv"})

    shown = type_in("test -e Local --concurrency 1 --reporter-junit-export out.xml").stdout

    assert re.findall(r"^\d\. (.*)", shown, re.MULTILINE) == [
        "plain.yaml / gone",
        "rows.yaml / gone, row 1",
        "rows.yaml / gone, row 2",
    ]
    suites = re.findall(r'<testsuite name="(.*?)"', (flows.project.root / "out.xml").read_text())
    assert suites == ["plain.yaml / gone", "rows.yaml / gone [row 1]", "rows.yaml / gone [row 2]"]


def test_a_flow_command_takes_the_file_in_the_current_folder_before_its_namesake(flows, monkeypatch):
    flows.write(**{"a": get("outer"), "shop/a": get("inner")})
    monkeypatch.chdir(flows.project.root / "tests" / "shop")

    assert "to tests/shop/a.yaml" in type_in('flow add a.yaml --step {"ms":1}').stdout
    assert "outer" in type_in("flow show ../a.yaml").stdout
