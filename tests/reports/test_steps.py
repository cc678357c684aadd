"""Reports and comparisons of runs of test files."""

import json
from xml.etree.ElementTree import fromstring

import pytest

from sendoff.operations.areas.past_runs import SaveReport, save_report
from tests.support.api import Reply
from tests.support.flows import Flows
from tests.support.project import PERSON

OK = [{"type": "status", "expected": 200}]


def get(key, **more):
    return {"id": key, "url": f"{{{{baseUrl}}}}/{key}", "assertions": OK, **more}


@pytest.fixture
async def flows(project, api):
    flows, statuses = Flows(project, api), [500, 200]
    api.on("/shaky", lambda _: Reply(status=statuses.pop(0) if statuses else 200))
    flows.answer("/gone", {}, status=404)
    steps = [
        get("shaky", retries=1),
        {"id": "pause", "type": "delay", "ms": 1},
        get("one", name="Twin", repeat=2),
        get("two", name="Twin"),
        get("later", skip="Not built yet"),
        {"id": "inner", "type": "flow", "file": "b"},
    ]
    flows.write(a={"name": "Same", "tests": steps}, b={"name": "Same", "tests": [get("gone")]})
    await flows.run()
    return flows


async def report(flows, name):
    path = flows.project.root / name
    await flows.project.dispatcher.run(save_report, SaveReport(run_id="last", path=path), PERSON)
    return path.read_text(encoding="utf-8")


async def test_junit_tells_every_step_apart_and_says_why_one_was_skipped(flows):
    suites = {suite.get("name"): suite for suite in fromstring(await report(flows, "run.xml"))}

    assert sorted(suites) == [
        "a.yaml / Twin #1",
        "a.yaml / Twin #2",
        "a.yaml / Twin (two)",
        "a.yaml / inner",
        "a.yaml / inner / gone",
        "a.yaml / later",
        "a.yaml / pause",
        "a.yaml / shaky",
        "b.yaml / gone",
    ]
    assert suites["a.yaml / later"].find("testcase/skipped").get("message") == "Not built yet"
    assert suites["a.yaml / shaky"].findtext("system-out").endswith("200\npassed after a retry")
    assert suites["a.yaml / pause"].findtext("system-out") == "delay"


@pytest.mark.parametrize("name", ["run.md", "run.html"])
async def test_reports_for_reading_speak_of_steps_retries_and_skips(flows, name):
    text = await report(flows, name)

    assert all(part in text for part in ("Passed after a retry", "Not built yet", "b.yaml / gone", "Step"))


async def test_json_lists_as_executions_only_what_was_sent(flows):
    written = json.loads(await report(flows, "run.json"))

    assert len(written["run"]["executions"]) == written["totals"]["requests"] == 6
    assert {failure["folder"] for failure in written["failures"]} == {"a.yaml", "a.yaml / inner", "b.yaml"}


async def test_a_step_that_sends_nothing_is_done_and_has_no_status(flows):
    breakdown = await flows.project.call("run_breakdown")

    assert {"label": "done", "count": 1} in breakdown["outcomes"]
    assert [status["label"] for status in breakdown["statuses"]] == ["200", "404"]


async def test_a_run_is_compared_with_its_own_files_and_not_a_namesakes(flows):
    base = await flows.run(paths=["b"])
    await flows.run(paths=["a"])
    flows.answer("/gone", {})
    await flows.run(paths=["tests/b.yaml"])

    comparison = await flows.project.call("compare_runs")

    assert comparison["baseRunId"] == base.run_id
    assert [case["request"] for case in comparison["fixed"]] == ["b.yaml / gone"]
