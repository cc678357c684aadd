"""The tools that look back at runs of test files."""

import pytest

from sendoff.model.errors import SendoffError
from tests.support.api import Reply
from tests.support.project import AGENT

OK = [{"type": "status", "expected": 200}]


def get(path, **more):
    return {"id": path, "url": f"{{{{baseUrl}}}}/{path}", "assertions": OK, **more}


async def run_in_turn(flows, *statuses, **choices):
    for status in statuses:
        flows.answer("/shaky", {}, status=status)
        await flows.run(**choices)


async def test_a_past_run_gives_each_steps_input_output_and_the_variables_after_it(flows):
    flows.answer("/make", {"id": 7})
    flows.answer("/read", {"total": 3}, status=500)
    steps = [
        get("read", dependsOn="make", extract={"total": "$.total"}),
        get("make", dependsOn=[], extract={"order": "$.id"}),
    ]
    report = await flows.run({"tests": steps})

    listed = await flows.project.call("flow_runs", AGENT, file="flow")
    opened = await flows.project.call("flow_runs", AGENT, file="flow", runId=report.run_id)

    assert [(it["runId"], it["status"], it["failedStep"]) for it in listed["items"]] == [
        (report.run_id, "failed", "read")
    ]
    read, make = opened["steps"]
    assert [(it["name"], it["value"]) for it in make["variables"]] == [("order", "7")]
    assert [it["name"] for it in read["variables"]] == ["order", "total"]
    assert (read["input"]["url"], read["output"]["status"]) == (f"{flows.api.url}/read", 500)
    assert [check["name"] for check in read["failedChecks"]] == ["status is 200"]


async def test_a_file_that_was_never_run_has_no_steps_to_show(flows):
    flows.write(flow=get("a"))

    assert (await flows.project.call("flow_runs", file="flow"))["items"] == []
    with pytest.raises(SendoffError, match="has not been run yet"):
        await flows.project.call("flow_runs", file="flow", run_id="last")
    assert (await flows.project.call("flaky_tests"))["verdict"] == "UNVERIFIABLE"


async def test_a_history_has_each_run_and_counts_the_flips(flows):
    flows.write(flow={"tests": [get("steady"), get("shaky")]})
    await run_in_turn(flows, 200, 500, 500, 200)

    step = await flows.project.call("test_history", AGENT, file="flow", step="shaky")
    whole = await flows.project.call("test_history", AGENT, test_id="tests/flow.yaml", limit=2)

    assert [(it["outcome"], it["status"]) for it in step["runs"]] == [
        ("passed", 200),
        ("failed", 500),
        ("failed", 500),
        ("passed", 200),
    ]
    assert step["runs"][1]["failedChecks"] == ["status is 200"]
    assert (step["flips"], step["isFlaky"]) == (2, True)
    assert ([it["outcome"] for it in whole["runs"]], whole["flips"]) == (["passed", "failed"], 1)


async def test_a_test_that_keeps_changing_is_flaky_and_needs_attention_until_it_is_removed(flows):
    flows.write(flow={"tests": [get("steady"), get("shaky")]})
    await run_in_turn(flows, 500, 200, 500, 200)

    found = await flows.project.call("flaky_tests", AGENT)
    attention = await flows.project.call("what_needs_attention")

    assert found["verdict"] == "FINDINGS"
    assert [(it["testId"], it["flips"], it["recent"]) for it in found["items"]] == [
        ("tests/flow.yaml:shaky", 3, [False, True, False, True])
    ]
    assert "It is flaky. In its last 4 runs it changed its result 3 times." in str(attention)
    assert (await flows.project.call("flaky_tests", runs=2))["items"] == []
    flows.write(flow=get("steady"))
    assert (await flows.project.call("flaky_tests"))["verdict"] == "CLEAN"


async def test_failing_only_in_one_environment_or_with_other_data_is_not_flaky(flows):
    flows.project.write({"environments/other.yaml": {"variables": {"baseUrl": flows.api.url}}})
    flows.write(flow=get("shaky"))
    for _ in range(2):
        await run_in_turn(flows, 200)
        await run_in_turn(flows, 500, environment="other")
    assert (await flows.project.call("flaky_tests"))["items"] == []

    flows.project.write({"good.csv": "sku\nA\n", "bad.csv": "sku\nB\n"})
    for _ in range(2):
        await run_in_turn(flows, 200, data="good.csv")
        await run_in_turn(flows, 500, data="bad.csv")
    assert (await flows.project.call("flaky_tests"))["items"] == []


async def test_one_pass_after_a_retry_is_flaky(flows):
    statuses = [500, 200]
    flows.api.on("/shaky", lambda _: Reply(status=statuses.pop(0)))
    await flows.run(get("shaky"), retries=1)

    (found,) = (await flows.project.call("flaky_tests"))["items"]
    (broken_down,) = (await flows.project.call("run_breakdown"))["flaky"]

    assert (found["passedAfterRetry"], found["flips"]) == (1, 0)
    assert broken_down["passedAfterRetry"] == 1


async def test_a_failed_run_needs_attention_until_its_failing_file_has_been_run_again(flows):
    flows.write(good=get("steady"), bad=get("shaky"))
    await run_in_turn(flows, 500)
    assert "All tests" in str(await flows.project.call("what_needs_attention"))

    await run_in_turn(flows, 200, paths=["bad"])
    assert "All tests" not in str(await flows.project.call("what_needs_attention"))


async def test_the_critical_path_goes_through_the_steps_that_held_up_the_end(flows):
    steps = [
        {"id": "start", "type": "log", "message": "go"},
        {"id": "slow", "name": "<b>Slow</b>", "parallel": "both", "repeat": 2, "type": "delay", "ms": 30},
        {"id": "quick", "parallel": "both", "type": "log", "message": "hi"},
        {"id": "off", "skip": True, "type": "log", "message": "no"},
        {"id": "end", "type": "log", "message": "bye"},
        {"id": "tidy", "finally": True, "type": "log", "message": "swept"},
    ]
    report = await flows.run({"tests": steps})

    timeline = await flows.project.call("flow_timeline", AGENT, file="flow", html=True)
    whole = await flows.project.call("flow_timeline", AGENT, run_id=report.run_id)

    spans = {span["key"]: span for span in timeline["steps"]}
    assert timeline["criticalPath"] == whole["criticalPath"] == ["start", "slow", "end", "tidy"]
    assert (spans["end"]["waitedFor"], spans["quick"]["isCritical"], "off" in spans) == ("slow", False, False)
    assert spans["slow"]["lane"] != spans["quick"]["lane"]
    page = flows.project.read(timeline["html"])
    assert "◆ &lt;b&gt;Slow&lt;/b&gt;" in page
    assert "html" not in whole


async def test_a_run_in_which_all_was_skipped_has_an_empty_timeline(flows):
    await flows.run(get("a", skip=True))

    timeline = await flows.project.call("flow_timeline", html=True)

    assert (timeline["steps"], timeline["criticalPath"], timeline["totalMs"]) == ([], [], 0)


async def test_failing_only_with_another_input_is_not_flaky(flows):
    flows.answer("/gone", {}, status=404)
    flows.write(flow={"url": "{{baseUrl}}/{{path}}", "assertions": OK})
    for path in ("here", "gone", "here", "gone"):
        await flows.run(inputs={"path": path})

    assert (await flows.project.call("flaky_tests"))["items"] == []
