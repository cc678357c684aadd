"""What holds for any flow, tried on random graphs against a real server."""

import asyncio
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sendoff.flows.report import FlowReport
from sendoff.model.events import RequestFinished, RunEvent, StepStarted
from tests.support.api import Api, Reply
from tests.support.flows import Flows, outcomes
from tests.support.project import Project

Step = dict[str, Any]

thoroughly = settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))


@st.composite
def flows_of_steps(draw: st.DrawFn) -> list[Step]:
    """In a shuffled file, where dependencies may point down as well, every step names its own."""
    count = draw(st.integers(1, 9))
    finals = draw(st.sets(st.integers(0, count - 1), max_size=3))
    is_shuffled = draw(st.booleans())
    steps: list[Step] = []
    for number in range(count):
        step: Step = {"id": f"s{number}", "finally": number in finals}
        if draw(st.booleans()):
            step["ms"] = draw(st.integers(0, 4))
        else:
            path = draw(st.sampled_from(["good", "bad"]))
            step |= {
                "url": f"{{{{baseUrl}}}}/{path}?s{number}",
                "assertions": [{"type": "status", "expected": 200}],
            }

        allowed = [it["id"] for it in steps if step["finally"] or not it["finally"]]
        if is_shuffled or draw(st.booleans()):
            step["dependsOn"] = (
                draw(st.lists(st.sampled_from(allowed), unique=True, max_size=3)) if allowed else []
            )
        elif draw(st.booleans()):
            step["parallel"] = draw(st.sampled_from("gh"))
        steps.append(step)
    return draw(st.permutations(steps)) if is_shuffled else steps


def must_be_over_before(step: Step, steps: list[Step]) -> set[str]:
    """The format's rules, worked out again without the code under test."""
    ordinary = {it["id"] for it in steps if not it["finally"]} if step["finally"] else set()
    if "dependsOn" in step:
        return ordinary | set(step["dependsOn"])

    lane = [it for it in steps if it["finally"] == step["finally"]]
    first = next(it for it in lane if it.get("parallel") == step["parallel"]) if "parallel" in step else step
    above = lane[: lane.index(first)]
    if above and (group := above[-1].get("parallel")):
        return ordinary | {it["id"] for it in above if it.get("parallel") == group}
    return ordinary | {it["id"] for it in above[-1:]}


def run(
    steps: list[Step], api: Api, folder: Path, cancel_at: int | None = None
) -> tuple[FlowReport, list[tuple[str, str]]]:
    """The report, and each step's start and end in the order in which they came."""
    api.received.clear()
    api.on("/bad", Reply(status=500))
    flows, log = Flows(Project(Path(mkdtemp(dir=folder))), api), []

    def listen(event: RunEvent) -> None:
        if isinstance(event, StepStarted | RequestFinished):
            log.append(
                ("start", event.key) if isinstance(event, StepStarted) else ("end", event.result.step.key)
            )
            if len(log) == cancel_at:
                for task in flows.project.dispatcher.session.runs.values():
                    task.cancel()

    async def to_the_end() -> FlowReport:
        try:
            return await flows.run({"tests": steps}, listener=listen)
        finally:
            await flows.project.close()

    return asyncio.run(to_the_end()), log


def assert_order(steps: list[Step], log: list[tuple[str, str]]) -> None:
    assert sorted(key for moment, key in log if moment == "end") == sorted(step["id"] for step in steps)
    for step in (step for step in steps if ("start", step["id"]) in log):
        over = {key for moment, key in log[: log.index(("start", step["id"]))] if moment == "end"}
        assert must_be_over_before(step, steps) <= over


def assert_cleaned_up(steps: list[Step], report: FlowReport, api: Api) -> None:
    asked = {seen.target.partition("?")[2] for seen in api.received}
    for step in (step for step in steps if step["finally"]):
        assert outcomes(report)[step["id"]] in ("passed", "failed", "unchecked")
        assert "url" not in step or step["id"] in asked


@pytest.fixture(autouse=True)
def _quick_server(api: Api) -> None:
    api.on("/good", Reply())


@thoroughly
@given(steps=flows_of_steps())
def test_no_step_runs_before_its_dependencies_and_finally_runs_after_failures(
    steps: list[Step], api: Api, tmp_path: Path
) -> None:
    report, log = run(steps, api, tmp_path)

    assert_order(steps, log)
    assert_cleaned_up(steps, report, api)
    ended = outcomes(report)
    for step in (step for step in steps if not step["finally"]):
        is_blocked = any(ended[key] in ("failed", "failure") for key in step.get("dependsOn", ()))
        assert (ended[step["id"]] == "failure") == is_blocked == (("start", step["id"]) not in log)
    assert (report.verdict == "FINDINGS") == ("failed" in ended.values())


@thoroughly
@given(steps=flows_of_steps(), moment=st.integers(1, 12))
def test_finally_runs_whenever_the_run_is_cancelled(
    steps: list[Step], moment: int, api: Api, tmp_path: Path
) -> None:
    report, log = run(steps, api, tmp_path, cancel_at=moment)

    assert_order(steps, log)
    assert_cleaned_up(steps, report, api)
    assert report.state == ("cancelled" if moment <= len(log) else "finished")
