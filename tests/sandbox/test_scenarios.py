"""Scenarios: binding them, playing them on a copy, and judging a client by one."""

import asyncio

import pytest

from sendoff.model.errors import UsageError
from sendoff.model.results import Header
from sendoff.model.settings import Limits
from sendoff.model.traffic import Recording
from sendoff.openapi.documents import Document
from sendoff.openapi.reading import read_definition
from sendoff.sandbox.reproducing import reproduced, scenario_for
from sendoff.sandbox.scenarios.files import ScenarioFiles
from tests.support.project import AGENT
from tests.support.sandboxes import TILL, start_till

ORDER = {"sku": "A-1", "amount": 5}
CHECKOUT = """
    verify:
      - type: order
        requests:
          - { method: POST, path: /orders, headers: { X-Trace: } }
          - { method: GET, path: "/orders/{id}" }
      - { type: state, path: /orders, where: { sku: A-1 }, min: 1, max: 1 }
"""


async def verdict(project):
    return (await project.call("mode_verify"))["verdict"]


async def test_all_eleven_bind_and_pass_on_a_copy_that_leaves_the_running_one_alone(project, till):
    checked = await project.call("scenario_check")

    assert [(it["verdict"], it.get("reason")) for it in checked["runs"]] == [("CLEAN", None)] * 11
    assert (await project.call("get_requests"))["total"] == 0


async def test_one_that_cannot_bind_says_why(project):
    project.write({"specs/bare.json": {"openapi": "3.0.0", "paths": {"/ping": {"get": {}}}}})

    listed = (await project.call("scenario_list", AGENT))["scenarios"]
    reasons = {it["name"]: it["reason"] for it in listed if not it["binds"]}
    assert reasons.keys() == {
        "unauthorised", "invalid_request", "decline", "partial_failure", "duplicate_delivery",
        "state_transitions",
    }  # fmt: skip
    assert "402" in reasons["decline"]
    assert (await project.call("scenario_check", scenarios=["decline"]))["verdict"] == "UNVERIFIABLE"


async def test_a_client_that_retries_at_once_fails_and_one_that_honours_retry_after_passes(project, till):
    status = await project.call("set_mode", scenario="rate-limit back-off")
    assert status["mode"]["name"] == "rate_limit_backoff"
    assert [(it["fault"]["kind"], it["isOfMode"]) for it in status["faults"]] == [("rate_limit", True)]
    while (await till.get("/orders")).status_code == 429:
        pass
    hasty = await project.call("mode_verify")
    assert hasty["verdict"] == "FINDINGS"
    assert "should have waited 1.00 s" in hasty["reason"]

    await project.call("set_mode", scenario="rate_limit_backoff")
    while (response := await till.get("/orders")).status_code == 429:
        await asyncio.sleep(int(response.headers["Retry-After"]))
    assert await verdict(project) == "CLEAN"


async def test_no_mode_no_request_and_giving_up_are_never_green(project, till):
    assert await verdict(project) == "ERROR"
    await till.get("/orders")
    await project.call("set_mode", scenario="retry_storm", endpoint="POST /orders")
    assert await verdict(project) == "UNVERIFIABLE"
    await till.post("/orders", json=ORDER)
    assert "was not tried again" in (await project.call("mode_verify"))["reason"]

    assert (await project.call("clear_mode"))["faults"] == []
    assert (await till.post("/orders", json=ORDER)).status_code == 201


@pytest.mark.parametrize("scenario", ["partial_failure", "recovers"])
async def test_another_body_proves_neither_a_retry_nor_that_there_was_none(project, till, scenario):
    project.write(
        {"scenarios/recovers.yaml": "{ faults: [{ kind: error, count: 1 }], verify: [type: recovery] }"}
    )
    await project.call("set_mode", scenario=scenario)
    for memo in "ab":
        await till.post("/orders", json=ORDER | {"memo": memo})

    assert await verdict(project) == "UNVERIFIABLE"


async def test_the_same_order_may_be_placed_again_once_its_retry_was_replayed(project, till):
    await project.call("set_mode", scenario="partial_failure")
    for key in "aab":
        await till.post("/orders", json=ORDER, headers={"Idempotency-Key": key})

    assert await verdict(project) == "CLEAN"


async def test_a_client_that_never_calls_the_bound_endpoint_is_not_judged(project, till):
    await project.call("set_mode", scenario="decline")
    await till.get("/orders")

    found = await project.call("mode_verify")
    assert (found["verdict"], found["closest"]["differs"]) == ("UNVERIFIABLE", ["method"])


async def test_a_check_of_no_route_is_refused_and_a_fault_that_never_struck_proves_nothing(project, till):
    text = "{ faults: [{ kind: error, method: POST }], verify: [{ type: requests, path: %s, max: 1 }] }"
    project.write({"scenarios/typo.yaml": text % "/ordrs", "scenarios/few.yaml": text % "/orders"})
    with pytest.raises(UsageError, match='no route "/ordrs"'):
        await project.call("set_mode", scenario="typo")

    await project.call("set_mode", scenario="few")
    await till.get("/orders")
    assert await verdict(project) == "UNVERIFIABLE"


async def test_a_mistyped_path_is_no_happy_path(project, till):
    await project.call("set_mode", scenario="happy_path")
    await till.get("/orders")
    assert await verdict(project) == "CLEAN"

    await till.get("/ordrs")
    assert await verdict(project) == "FINDINGS"


async def test_a_verb_can_make_the_transition(project, till):
    wanted = {"scenarios": ["state_transitions"], "endpoint": "POST /orders/{orderId}/cancel"}

    assert (await project.call("scenario_check", **wanted))["verdict"] == "CLEAN"


@pytest.mark.parametrize(("headers", "wanted"), [({}, "FINDINGS"), ({"Idempotency-Key": "k"}, "CLEAN")])
async def test_a_retried_write_needs_its_idempotency_key(project, till, headers, wanted):
    await project.call("set_mode", scenario="partial_failure")

    assert [(await till.post("/orders", json=ORDER, headers=headers)).status_code for _ in "12"] == [500, 201]
    assert await verdict(project) == wanted


@pytest.mark.parametrize(
    ("headers", "wanted"), [({}, "FINDINGS"), ({"Authorization": "Bearer new"}, "CLEAN")]
)
async def test_a_refused_credential_is_to_be_renewed(project, till, headers, wanted):
    await project.call("set_mode", scenario="unauthorized")
    await till.post("/orders", json=ORDER)
    await till.post("/orders", json=ORDER, headers=headers)

    assert await verdict(project) == wanted


async def test_a_file_checks_order_and_state_and_names_the_closest_request(project, till):
    project.write({"scenarios/checkout.yaml": CHECKOUT})
    await project.call("set_mode", AGENT, scenario="checkout")
    await till.get("/orders/1")
    await till.post("/orders", json=ORDER | {"sku": "B-2"})
    missed = await project.call("mode_verify")
    assert [it["status"] for it in missed["checks"]] == ["failed", "failed"]
    assert (missed["closest"]["number"], missed["closest"]["differs"]) == (2, ["header X-Trace"])

    await till.post("/orders", json=ORDER, headers={"X-Trace": "t"})
    assert "not after #3" in (await project.call("mode_verify"))["reason"]
    await till.get("/orders/5")
    assert await verdict(project) == "CLEAN"


async def test_an_evicted_journal_cannot_prove_order(project, http, limited):
    limited(sandboxJournal=2)
    project.write({"scenarios/checkout.yaml": CHECKOUT})
    http.base_url = await start_till(project)
    await project.call("set_mode", scenario="scenarios/checkout.yaml")
    await http.get("/settings")
    await http.post("/orders", json=ORDER, headers={"X-Trace": "t"})
    await http.get("/orders/4")

    found = await project.call("mode_verify")
    assert (found["verdict"], "evicted" in found["reason"]) == ("UNVERIFIABLE", True)


async def test_a_files_steps_pass_values_on_and_a_broken_file_gives_its_line(project, till):
    steps = """
        steps:
          - { request: POST /orders, with: { sku: Z-9 }, expect: 201, extract: { id: $.data.id } }
          - { request: "GET /orders/{orderId}", params: { orderId: "{{id}}" }, equals: { $.data.sku: %s } }
    """
    broken = "faults:\n  - kind: error\n    cont: 2\n"
    project.write(
        {"scenarios/a.yaml": steps % "Z-9", "scenarios/b.yaml": steps % "A-1", "scenarios/c.yaml": broken}
    )

    runs = (await project.call("scenario_check", scenarios=["a", "b"]))["runs"]
    assert [(it["verdict"], it.get("reason")) for it in runs] == [
        ("CLEAN", None),
        ("FINDINGS", '$.data.sku is "Z-9", and not "A-1".'),
    ]
    listed = (await project.call("scenario_list"))["scenarios"]
    assert listed[-1]["reason"] == 'scenarios/c.yaml:3: Unknown key "faults.0.cont". Did you mean "count"?'
    with pytest.raises(UsageError, match="no mode"):
        await project.call("set_mode", scenario="a")


@pytest.mark.parametrize(
    ("check", "reason"),
    [
        ("type: ORDER", r'a.yaml:2: "verify.0" is not valid: its type should be requests, order'),
        ("type: spacing\n    mni: 1s", r'a.yaml:3: Unknown key "verify.0.mni"'),
    ],
)
async def test_a_mistake_in_a_check_is_named(project, check, reason):
    project.write({"scenarios/a.yaml": f"verify:\n  - {check}\n"})

    with pytest.raises(UsageError, match=reason):
        await project.call("set_mode", scenario="a")


async def test_an_agent_reads_no_scenario_outside_the_workspace(project, till, tmp_path):
    (tmp_path / "outside.yaml").write_text("faults: [{ kind: hang }]")

    with pytest.raises(UsageError, match="workspace"):
        await project.call("set_mode", AGENT, scenario=str(tmp_path / "outside.yaml"))


@pytest.mark.parametrize(
    ("incident", "kind"),
    [
        ({"status": 503, "body": "{{busy}}", "headers": [Header(name="Retry-After", value="0")]}, "error"),
        ({"error": "Connection refused"}, "connection_reset"),
        ({"error": "It timed out"}, "hang"),
    ],
)
async def test_an_incident_becomes_a_file_that_fails_in_the_same_way(project, incident, kind):
    document = Document("till.json", b"", read_definition(TILL, "till.json"))
    url = "https://till.example/v1/orders/9931"
    recording = Recording(
        id="c1", source="capture", time="2030-01-31T12:00:00Z", method="GET", url=url, **incident
    )
    files = ScenarioFiles(project.dispatcher.session.workspace)

    scenario = files.read(files.save(scenario_for(recording, document))).scenario
    found = await reproduced(scenario, document, Limits())
    assert (scenario.faults[0].kind, scenario.faults[0].path) == (kind, "/orders/{orderId}")
    assert (found.reproduced, found.run.verdict) == (True, "CLEAN")
    with pytest.raises(UsageError, match="no endpoint"):
        scenario_for(recording.replace(method="TRACE"), document)
