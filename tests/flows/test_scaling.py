"""Running a flow for each row, and in several environments."""

import asyncio
import threading
from dataclasses import replace

import pytest

from sendoff.model.errors import SendoffError
from tests.support.api import Reply
from tests.support.project import AGENT

OK = [{"type": "status", "expected": 200}]
FLOW = {
    "tests": [
        {"id": "in", "url": "{{baseUrl}}/in", "extract": {"token": "$.token", "plan": "$.plan"}},
        {"id": "read", "url": "{{baseUrl}}/read", "assertions": OK},
    ],
    "output": {"where": "{{baseUrl}}", "token": "{{token}}"},
}


@pytest.fixture
async def staging(flows, start_api):
    other = start_api()
    flows.project.write(
        {"environments/staging.yaml": {"name": "Staging", "variables": {"baseUrl": other.url}}}
    )
    flows.write(flow=FLOW)
    for api in (flows.api, other):
        api.on("/in", Reply({"token": "the-same-token", "plan": "free"}))
    return other


async def compare(flows, caller=AGENT):
    return await flows.project.call("flow_env_matrix", caller, file="flow", environments=["Local", "Staging"])


async def test_a_data_run_counts_its_rows_and_pages_through_them_in_order(flows):
    flows.project.write({"datasets/skus.csv": "sku\n" + "".join(f"s{number}\n" for number in range(1, 9))})
    flows.write(flow={"id": "look", "url": "{{baseUrl}}/{{sku}}", "assertions": OK})
    for sku in ("s2", "s5", "s8"):
        flows.answer(f"/{sku}", {}, status=404)

    run = await flows.project.call(
        "flow_data_run", AGENT, file="flow", data="skus.csv", environment="Local", limit=7
    )
    page = await flows.project.call(
        "flow_scale_result", AGENT, id=run["id"], status="passed", offset=1, limit=3
    )
    row = await flows.project.call("flow_scale_result", AGENT, id=run["id"], row=5)

    assert (run["verdict"], run["rows"], run["passed"], run["failed"]) == ("FINDINGS", 7, 5, 2)
    assert [(it["row"], it["failedStep"]) for it in run["failingRows"]] == [
        ({"sku": "s2"}, "look"),
        ({"sku": "s5"}, "look"),
    ]
    assert ([it["iteration"] for it in page["items"]], page["total"], page["nextCursor"]) == (
        [3, 4, 6],
        5,
        "4",
    )
    assert [step["output"]["status"] for step in row["steps"]] == [404]


async def test_a_data_run_needs_data(flows):
    flows.write(flow=FLOW)

    with pytest.raises(SendoffError, match="has no data of its own"):
        await flows.project.call("flow_data_run", file="flow", environment="Local")
    assert flows.paths == []


async def test_a_matrix_names_the_steps_and_values_that_differ(flows, staging):
    staging.on("/in", Reply({"token": "another-token", "plan": "paid"}))
    staging.on("/read", Reply(status=503))

    matrix = await compare(flows)
    there = await flows.project.call("flow_scale_result", AGENT, id=matrix["id"], environment="staging")

    assert (matrix["verdict"], matrix["differingSteps"]) == ("FINDINGS", ["flow.yaml / read"])
    assert [(it["environment"], it.get("failedStep")) for it in matrix["environments"]] == [
        ("Local", None),
        ("Staging", "read"),
    ]
    values = {it["name"]: (it["differs"], [cell["value"] for cell in it["cells"]]) for it in matrix["values"]}
    assert values == {
        "token": (True, ["***"] * 2),
        "plan": (True, ["free", "paid"]),
        "where": (True, ["***"] * 2),
    }
    assert [step["output"]["status"] for step in there["steps"]] == [200, 503]


async def test_equal_secrets_are_known_to_be_equal_until_a_later_run_replaces_them(flows, staging):
    matrix = await compare(flows)
    await flows.run(paths=["flow"])
    later = (await flows.project.call("flow_scale_result", AGENT, id=matrix["id"]))["matrix"]

    assert matrix["verdict"] == "CLEAN"
    assert [it["differs"] for it in matrix["values"] if it["name"] == "token"] == [False, False]
    assert [it.get("differs") for it in later["values"] if it["name"] == "token"] == [None, None]
    assert "the-same-token" not in str(matrix)


async def test_a_matrix_with_production_in_it_sends_nothing_for_an_agent(flows, staging):
    environment = {"name": "Staging", "production": True, "variables": {"baseUrl": staging.url}}
    flows.project.write({"environments/staging.yaml": environment})

    with pytest.raises(SendoffError, match="production"):
        await compare(flows)
    assert flows.paths == []


async def test_a_slow_matrix_returns_while_it_goes_on(flows, staging):
    released = threading.Event()
    staging.on("/read", lambda _: released.wait(60) and Reply())

    going = await compare(flows, replace(AGENT, patience=0.05))
    released.set()
    await asyncio.gather(*flows.project.dispatcher.session.runs.values())
    ended = (await flows.project.call("flow_scale_result", AGENT, id=going["id"]))["matrix"]

    assert (going["isRunning"], going["verdict"]) == (True, "UNVERIFIABLE")
    assert (ended["isRunning"], ended["verdict"]) == (False, "CLEAN")
