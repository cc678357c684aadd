"""Load tests with real workers. Each worker takes a second to start, so a test covers much."""

import asyncio
import json
import shutil
import threading
import time
from collections import defaultdict
from dataclasses import replace
from itertools import count

import pytest

from sendoff.model.approval import Decision
from sendoff.model.errors import SendoffError
from sendoff.operations.areas.load_tests import run_load_test, save_load_report
from sendoff.operations.areas.secrets import set_secret
from tests.support.api import Reply
from tests.support.desk import Overseer
from tests.support.project import AGENT, PERSON

SHOP = {
    "collections/shop/_collection.yaml": "name: Shop",
    "collections/shop/1-enter.yaml": """
        name: Enter
        method: POST
        url: "{{baseUrl}}/enter"
        auth: {type: bearer, token: "{{key}}"}
        json: {who: "{{who}}"}
        extract: {visit: $.visit}
        testScript: pm.variables.set("turns", Number(pm.variables.get("turns") || 0) + 1)
    """,
    "collections/shop/2-look.yaml": """
        name: Look
        url: "{{baseUrl}}/look?visit={{visit}}&turns={{turns}}"
        assertions: [{type: equals, path: $.fine, expected: true}]
        preRequestScript: pm.sendRequest(pm.variables.get("baseUrl") + "/aside", () => {})
    """,
    "datasets/people.csv": "who\nada\nbob\n",
}
FLOW = """
    tests:
      - {name: Create, method: POST, url: "{{baseUrl}}/orders", extract: {id: $.id}}
      - name: Read
        url: "{{baseUrl}}/orders/one?id={{id}}"
        auth: {type: login, request: Login, tokenFrom: $.token}
      - {name: Even, assertions: [{type: equals, path: $.even, expected: true}]}
      - {name: Clean up, method: DELETE, url: "{{baseUrl}}/orders/one?id={{id}}", finally: true}
"""


@pytest.fixture(autouse=True)
def base_url(project, api):
    project.write({"workspace.json": {"format": 1, "id": "test", "variables": {"baseUrl": api.url}}})


async def load(project, caller=PERSON, *, workers=1, shape, **setup):
    setup = setup | {"shape": {"duration": 120} | shape}
    return await project.run(run_load_test, caller, setup=setup, choices={"workers": workers})


async def test_a_prepared_request_is_counted_as_the_server_counts_it_whatever_it_is_answered(
    project, api, tmp_path
):
    numbers = count(1)
    unusual = {20: Reply(status=503), 30: Reply(status=302, headers={"Location": "/elsewhere"})}
    api.on("/%3Cb%3E", lambda _: unusual.get(next(numbers), Reply("fine")))
    shape = {"vus": 4, "iterations": 101, "thresholds": ["errors<1%", "p99.9<60s", "requests>101"]}

    result = await load(project, workers=2, request={"url": "{{baseUrl}}/<b>"}, shape=shape)

    assert (result.requests, result.extra_exchanges, len(api.received)) == (101, 1, 102)
    assert [(error.kind, error.count) for error in result.errors] == [("status_503", 1)]
    assert [threshold.passed for threshold in result.thresholds] == [True, True, False]
    assert (result.verdict, result.exit_code, result.generator.workers) == ("FINDINGS", 1, 2)
    assert sum(moment.requests for moment in result.series) == 101

    await project.run(save_load_report, path=tmp_path / "load.html")
    page = (tmp_path / "load.html").read_text()
    assert "/&lt;b&gt;" in page
    assert all(part in page for part in ("<polyline", "status_503", "requests&gt;101"))


async def test_each_user_has_its_own_cookies_and_variables_and_nothing_is_left_behind(project, api):
    project.write(SHOP)
    project.write({"environments/local.yaml": {"name": "Local", "variables": {"baseUrl": api.url}}})
    await project.run(set_secret, name="key", value="from-the-keyring", environment="Local")
    visits, visitors = count(1), {}

    def enter(seen):
        visit = next(visits)
        visitors[visit] = seen.header("Cookie") or f"user={visit}"
        return Reply({"visit": visit}, headers={"Set-Cookie": visitors[visit]})

    api.on("/enter", enter)
    api.on("/look", Reply({"fine": True}))

    shape = {"vus": 3, "iterations": 12}
    result = await load(project, collection="Shop", environment="Local", data="people.csv", shape=shape)

    assert (result.verdict, result.requests, len(api.received)) == ("CLEAN", 36, 36), result.reason
    assert [step.name for step in result.steps] == ["Enter", "Look", "Look (side requests)"]
    assert (result.iteration.runs, result.totals.checks) == (12, 12)
    turns = defaultdict(list)
    for seen in (it for it in api.received if it.path == "/look"):
        visit, turn = (int(pair.partition("=")[2]) for pair in seen.target.split("&"))
        assert seen.header("Cookie") == visitors[visit]
        turns[visitors[visit]].append(turn)
    assert len(turns) == 3
    assert all(taken == list(range(1, len(taken) + 1)) for taken in turns.values())

    entries = [seen for seen in api.received if seen.path == "/enter"]
    assert {seen.header("Authorization") for seen in entries} == {"Bearer from-the-keyring"}
    assert sorted(json.loads(seen.body)["who"] for seen in entries) == ["ada"] * 6 + ["bob"] * 6
    session = project.dispatcher.session
    local = session.workspace.environment("Local")
    assert (await project.call("history_list"))["items"] == []
    assert session.current_values.read(local) == session.cookies.read(local.id) == {}


async def test_each_user_logs_in_and_runs_the_whole_flow_once_a_person_has_allowed_production(project, api):
    questions = []

    async def agree(question):
        questions.append((question.kind, len(api.received)))
        return True

    project.write({"environments/live.yaml": "production: true"})
    login = {"name": "Login", "method": "POST", "url": "{{baseUrl}}/login"}
    project.write({"tests/orders.yaml": FLOW, "collections/auth/login.yaml": login})
    ids = count(1)
    api.on("/login", Reply({"token": "issued-token"}))
    api.on("/orders", lambda _: Reply({"id": next(ids)}))
    api.on("/orders/one", lambda seen: Reply({"even": int(seen.target.partition("=")[2]) % 2 == 0}))

    person, shape = replace(PERSON, ask=agree), {"vus": 2, "iterations": 6}
    result = await load(project, person, test_file="orders", environment="live", shape=shape)

    assert questions == [("production", 0)]
    counts = {step.name: step.requests for step in result.steps}
    assert counts == {"Create": 6, "Read": 6, "Clean up": 6, "Read (side requests)": 2}
    assert (result.requests, result.failed) == (len(api.received), 0)
    assert (result.iteration.runs, result.iteration.failed, result.verdict) == (6, 3, "FINDINGS")
    assert [(it.kind, it.step, it.count) for it in result.errors] == [("check_failed", "Even", 3)]


async def test_an_answer_after_the_end_is_no_throughput_and_a_failure_in_a_cut_iteration_counts(project, api):
    api.on("/", lambda _: time.sleep(0.7) or Reply(status=503))
    project.write({f"collections/shop/{name}.yaml": {"url": api.url} for name in ("first", "second")})
    shape = {"vus": 1, "duration": 0.6, "thresholds": ["rps>0", "iteration:failed==1"]}

    result = await load(project, collection="shop", shape=shape)

    assert (result.requests, result.rps, result.iteration.latency) == (1, 0, None)
    assert [threshold.passed for threshold in result.thresholds] == [False, True]
    for tool, argument in (("get_trace", "of"), ("compare_runs", "run_id"), ("ci_config", "run_id")):
        with pytest.raises(SendoffError, match="load test"):
            await project.call(tool, **{argument: result.run_id})
    assert result.run_id in json.dumps(await project.call("what_needs_attention"))
    shutil.rmtree(project.root / "collections/shop")
    assert result.run_id not in json.dumps(await project.call("what_needs_attention"))


async def test_a_stall_shows_in_every_arrival_that_had_to_wait_for_it(project, api):
    api.on("/", lambda _: time.sleep(0.5 if len(api.received) == 1 else 0) or Reply())

    result = await load(project, request={"url": api.url}, shape={"vus": 1, "rate": 200, "iterations": 20})

    assert result.latency.min >= 400  # the last was due 95 ms after the first
    assert result.arrivals.model_dump() == {"started": 20, "late": 19, "dropped": 0}


async def test_arrivals_that_find_no_user_are_dropped_and_the_warm_up_is_left_out(project, api):
    api.on("/", lambda _: time.sleep(0.8) or Reply())
    shape = {"vus": 1, "rate": 100, "warm_up": 0.1, "duration": 0.3, "thresholds": ["p95<60s"]}

    result = await load(project, request={"url": api.url}, shape=shape)

    assert (len(api.received), result.warm_up_requests, result.requests) == (1, 1, 0)
    assert (result.arrivals.dropped, result.verdict, result.exit_code) == (30, "ERROR", 3)


async def test_a_low_rate_is_measured_over_the_whole_duration(project, api):
    result = await load(project, request={"url": api.url}, shape={"vus": 1, "rate": 1, "duration": 0.4})

    assert (result.requests, result.seconds) == (1, 0.4)


async def test_a_test_in_which_nothing_can_be_sent_ends_early_with_the_cause(project, api):
    project.write({"tests/typo.yaml": {"tests": [{"ms": 0}, {"url": "{{baseUrl}}/{{nowhere}}"}]}})

    result = await load(project, test_file="typo", shape={"vus": 1})

    assert (result.state, result.requests, result.exit_code) == ("interrupted", 0, 3)
    assert "{{nowhere}} is not defined" in result.reason


async def test_a_grpc_method_is_loaded(project):
    from tests.support.grpc_server import Shop

    with Shop() as shop:
        call = {"target": shop.target, "method": "shop.v1.Orders/Get", "message": {"id": "7"}}
        result = await project.call("load_test", grpc=call, vus=1, iterations=10, thresholds="errors<1%")

    assert (result["verdict"], result["requests"], len(shop.heard)) == ("CLEAN", 10, 10), result["errors"]


async def test_an_agent_polls_a_long_test_may_start_no_second_one_and_stops_it(project, api):
    impatient = replace(AGENT, patience=0)
    started = await project.call("load_test", impatient, url=api.url, vus=1, duration=60, think_time="10ms")
    assert started["state"] == "running"

    with pytest.raises(SendoffError, match="only one at a time"):
        await project.call("load_test", AGENT, url=api.url)
    while not api.received:
        await asyncio.sleep(0.02)
    await project.call("cancel_run", AGENT, run_id=started["runId"])

    stopped = await project.call("get_run", AGENT, run_id=started["runId"])
    assert (stopped["state"], stopped["verdict"]) == ("cancelled", "ERROR")
    assert stopped["load"]["requests"] == len(api.received)


async def test_an_agents_script_cannot_add_to_the_requests_in_flight_and_all_share_one_oauth_token(
    project, api
):
    at_once, most = threading.Semaphore(), []

    def crowded(_):
        is_alone = at_once.acquire(blocking=False)
        most.append(1 if is_alone else 2)
        time.sleep(0.02)
        if is_alone:
            at_once.release()
        return Reply()

    auth = {"type": "oauth2", "grant": "client_credentials", "tokenUrl": f"{api.url}/token", "clientId": "a"}
    script = f"for (let i = 0; i < 4; i++) pm.sendRequest('{api.url}/crowded', () => {{}})"
    project.write({"collections/c/many.yaml": {"url": api.url, "auth": auth, "testScript": script}})
    api.on("/token", Reply({"access_token": "issued-once", "token_type": "Bearer"}))
    api.on("/crowded", crowded)

    result = await project.call("load_test", AGENT, request="many", vus=1, iterations=2, duration=60)

    assert (result["requests"], most) == (10, [1] * 8), result["errors"]
    assert [seen.path for seen in api.received].count("/token") == 1
    assert api.received[1].header("Authorization") == "Bearer issued-once"


async def test_workers_send_only_what_the_cards_allowed(project, api):
    project.write(
        {
            "collections/shop/1.yaml": {"name": "Same", "method": "POST", "url": "{{baseUrl}}/same"},
            "collections/shop/2.yaml": {"name": "New", "method": "POST", "url": "{{baseUrl}}/{{$guid}}"},
        }
    )
    denier, overseer = Overseer(project, Decision.DENIED), Overseer(project, Decision.ALLOWED)

    with pytest.raises(SendoffError, match="denied"):
        await project.call("load_test", denier.agent(), collection="shop")
    result = await project.call("load_test", overseer.agent(), collection="shop", vus=1, duration=30)

    assert [card.load for card in overseer.shown] == ["1 user for 30s"] * 2
    assert [seen.path for seen in api.received] == ["/same"]
    assert (result["state"], result["verdict"]) == ("interrupted", "ERROR")
    assert "allow the whole run" in result["reason"]
