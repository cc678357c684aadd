"""`sendoff serve flows`."""

import asyncio
import hmac
import json
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from functools import partial

import httpx
import pytest

from sendoff.model.errors import UsageError
from sendoff.model.origins import is_loopback
from sendoff.operations.hook_calls import Terms
from sendoff.webhooks.admission import Rate
from sendoff.webhooks.replies import RefusalError
from sendoff.webhooks.server import Place, serving
from tests.support.api import Reply
from tests.support.flows import Flows
from tests.support.process import COMMAND

SECRET = "what-the-caller-knows"
BEARER = {"Authorization": f"Bearer {SECRET}"}
ECHO = {
    "webhook": {"secret": "{{hookSecret}}"},
    "defaults": {"vars": {"note": "none"}},
    "tests": [
        {
            "name": "Tell",
            "method": "POST",
            "url": "{{baseUrl}}/notes",
            "json": {"note": "{{note}}"},
            "assertions": [{"type": "status", "expected": 200}],
        }
    ],
    "output": {"note": "{{note}}"},
}


@pytest.fixture
def flows(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_HOOKSECRET", SECRET)
    made = Flows(project, api)
    made.write(echo=ECHO)
    return made


@pytest.fixture
def limit(home):
    def write(**limits):
        (home / "settings.yaml").write_text(json.dumps({"limits": limits}))

    return write


@asynccontextmanager
async def caller_of(flows, place=None, log=None, **terms):
    place, terms, log = place or Place(), Terms("Local", **terms), [] if log is None else log
    async with (
        serving(flows.project.dispatcher, place, terms, log.append, grace_seconds=0) as started,
        httpx.AsyncClient(base_url=started.url, headers=BEARER, verify=False) as client,
    ):
        yield client


async def test_the_body_and_the_query_are_data_and_the_output_is_the_answer(flows):
    flows.write(nested=ECHO | {"output": {"who": "{{sender.login}}", "all": "{{sender}}"}})
    long = "x" * 40_000
    async with caller_of(flows) as client:
        assert (await client.post("/hooks/echo")).json() == {"note": "none"}
        assert (await client.post("/hooks/echo/?note=a+b")).json() == {"note": "a b"}
        assert (await client.post("/hooks/echo?note=1", data={"note": "é"})).json() == {"note": "é"}
        assert (await client.post("/hooks/echo", json={"note": long})).json() == {"note": long}
        assert (await client.post("/hooks/echo", content='{"note": 1.10}')).text == '{"note":1.10}'
        nested = await client.post("/hooks/nested", json={"sender": {"login": "ci"}})
        as_github = await client.post("/hooks/nested", data={"payload": '{"sender": {"login": "ci"}}'})
        braces = await client.post("/hooks/echo", json={"note": "{{hookSecret}}"})

    assert nested.json() == as_github.json() == {"who": "ci", "all": {"login": "ci"}}
    assert braces.json() == json.loads(flows.api.received[-1].body) == {"note": "{{hookSecret}}"}
    run = await flows.project.call("get_run", run_id=braces.headers["Sendoff-Run-Id"])
    assert run["verdict"] == braces.headers["Sendoff-Verdict"] == "CLEAN"


async def test_only_a_call_that_knows_the_secret_runs_anything(flows):
    body = b'{"note": "signed"}'
    signature = {"X-Hub-Signature-256": "sha256=" + hmac.new(SECRET.encode(), body, "sha256").hexdigest()}
    async with caller_of(flows) as client:
        del client.headers["Authorization"]
        for wrong in ({}, {"Authorization": "Bearer"}, {"X-Webhook-Secret": SECRET[:-1]}, signature):
            assert (await client.post("/hooks/echo", headers=wrong)).status_code == 401
        assert (
            await client.post("/hooks/echo", headers={"X-Webhook-Secret": "é".encode()})
        ).status_code == 401
        assert not flows.api.received

        assert (await client.post("/hooks/echo", headers={"X-Webhook-Secret": SECRET})).status_code == 200
        assert (await client.post("/hooks/echo", headers=signature, content=body)).json() == {
            "note": "signed"
        }
        signature["X-Hub-Signature-256"] = "sha256=" + hmac.new(SECRET.encode(), b"", "sha256").hexdigest()
        assert (await client.post("/hooks/echo?note=added", headers=signature)).json() == {"note": "none"}


async def test_what_is_no_proper_call_is_refused_with_a_fitting_status(flows, limit):
    async def chunks():
        yield b"x" * 101

    limit(webhookBodyBytes=100)
    flows.write(strict=ECHO | {"expose": {"tool": "strict", "inputs": [{"name": "note"}]}})
    async with caller_of(flows) as client:
        post, form = partial(client.post, "/hooks/echo"), "application/x-www-form-urlencoded"
        answers = [
            (421, await post(headers={"Host": "rebound.example"})),
            (403, await post(headers={"Origin": "https://site.example"})),
            (404, await client.post("/hooks/other")),
            (405, await client.get("/hooks/echo")),
            (413, await post(content="x" * 101)),
            (413, await post(content=chunks())),
            (415, await post(content="<a/>", headers={"Content-Type": "text/xml"})),
            (400, await post(content="{")),
            (400, await post(content="[]", headers={"Content-Type": form})),
            (400, await post(content='{"note": "\\ud800"}')),
            (400, await client.post("/hooks/strict")),
        ]

    assert [answer.status_code for _, answer in answers] == [status for status, _ in answers]
    assert all(answer.json()["error"]["message"] for _, answer in answers)
    assert not flows.api.received


async def test_a_failed_run_names_its_steps_and_quotes_no_response(flows):
    flows.api.on("/notes", Reply("for insiders only", 500))
    flows.write(broken=ECHO | {"tests": [{"url": "{{undefined}}"}]})
    async with caller_of(flows) as client:
        failed, broken = await client.post("/hooks/echo"), await client.post("/hooks/broken")

    assert (failed.status_code, failed.json()["failedSteps"], broken.status_code) == (422, ["Tell"], 502)
    assert "insiders" not in failed.text


async def test_a_caller_can_neither_aim_a_request_nor_read_a_secret(flows, start_api, monkeypatch):
    elsewhere, log = start_api(), []
    monkeypatch.setenv("SENDOFF_SECRET_APIKEY", "the-workspaces-own-key")
    step = {"url": "{{target}}/a", "headers": {"X-Key": "{{apiKey}}"}, "extract": {"echoed": "$.headers"}}
    aimed = {
        "webhook": {},
        "defaults": {"vars": {"target": "{{baseUrl}}"}},
        "tests": [step],
        "output": {"key": "{{apiKey}}", "echoed": "{{echoed}}"},
    }
    flows.write(aimed=aimed, open=aimed | {"expose": {"tool": "open", "inputs": [{"name": "target"}]}})
    given = {"baseUrl": elsewhere.url, "target": elsewhere.url, "apiKey": "mine"}

    async with caller_of(flows, log=log) as client:
        ignored, declared = [await client.post(f"/hooks/{it}", json=given) for it in ("aimed", "open")]

    assert not elsewhere.received
    assert flows.api.received[0].header("X-Key") == "the-workspaces-own-key"
    assert (ignored.status_code, declared.status_code) == (200, 502)
    assert "own-key" not in ignored.text + declared.text
    assert log[0].answer.ignored == list(given)


async def test_it_does_not_start_unprotected(flows, monkeypatch):
    async def refusal(**choices):
        with pytest.raises(UsageError) as raised:
            async with caller_of(flows, **choices):
                pass
        return raised.value.problem.code

    flows.write(second=ECHO | {"webhook": {"path": "/hooks/echo"}})
    assert await refusal() == "broken_file"
    flows.write(second=ECHO | {"webhook": {}})
    assert await refusal(place=Place(public_names=("hooks.example",))) == "webhook_unprotected"
    monkeypatch.delenv("SENDOFF_SECRET_HOOKSECRET")
    assert await refusal() == "webhook_secret_missing"
    flows.project.write({"environments/local.yaml": {"name": "Local", "production": True}})
    assert await refusal() == "production_refused"


def test_only_loopback_counts_as_this_machine():
    assert all(map(is_loopback, ("127.0.0.1", "::1", "localhost")))
    assert not any(map(is_loopback, ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example")))


async def test_edits_count_at_once_and_never_leave_a_public_webhook_open(flows):
    async with caller_of(flows, Place(public_names=("hooks.example",))) as client:
        client.headers["Host"] = "hooks.example"
        await flows.project.call("flow_webhook_set", file="echo", path="moved")
        assert [(await client.post(path)).status_code for path in ("/hooks/echo", "/moved")] == [404, 200]

        for secret in ("", "{{unset}}"):
            await flows.project.call("flow_webhook_set", file="echo", secret=secret, confirm=True)
            assert (await client.post("/moved")).status_code == 503


async def test_calls_and_wrong_guesses_are_limited_apart(flows, limit):
    limit(webhookCallsPerMinute=2)
    flows.write(second=ECHO)
    async with caller_of(flows) as client:
        assert [(await client.post("/hooks/echo")).status_code for _ in range(3)] == [200, 200, 429]
        guesses = [await client.post("/hooks/second", headers={"Authorization": "no"}) for _ in range(3)]

    assert [guess.status_code for guess in guesses] == [401, 401, 429]
    assert int(guesses[2].headers["Retry-After"]) > 0


def test_a_rate_has_room_again_after_a_minute():
    now = [0.0]
    rate = Rate(1, lambda: now[0])
    rate.count("a")
    with pytest.raises(RefusalError):
        rate.insist_on_room("a")
    rate.insist_on_room("b")
    now[0] = 60
    rate.insist_on_room("a")


async def test_a_run_has_a_time_limit(flows, limit):
    limit(webhookSeconds=0.2)
    flows.api.stall("/notes")
    async with caller_of(flows) as client:
        assert (await client.post("/hooks/echo")).status_code == 504


async def test_a_busy_server_says_so_and_one_that_stops_cleans_up_and_answers(flows, limit):
    limit(webhookRuns=1)
    arrived = flows.api.stall("/notes")
    flows.write(echo=ECHO | {"tests": [*ECHO["tests"], {"url": "{{baseUrl}}/clean", "finally": True}]})

    async with httpx.AsyncClient(headers=BEARER, verify=False) as patient:
        async with caller_of(flows) as client:
            first = asyncio.create_task(patient.post(client.base_url.join("/hooks/echo")))
            await asyncio.to_thread(arrived.wait)
            assert "webhookRuns" in (await client.post("/hooks/echo")).text
        assert (await first).json()["error"]["code"] == "server_stopped"

    assert flows.paths == ["/notes", "/clean"]
    assert (await flows.project.call("get_run", run_id="last"))["state"] == "cancelled"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask a process to end")
def test_the_command_prints_its_addresses_logs_each_call_and_ends_when_asked(flows):
    command = [*COMMAND, "serve", "flows", "--port", "0", "-e", "Local", "-w", flows.project.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            answer = httpx.post(process.stdout.readline().split()[1], headers=BEARER, json={"baseUrl": "x"})
        finally:
            process.send_signal(signal.SIGTERM)
        log = process.communicate(timeout=30)[1]

    assert (answer.json(), process.returncode) == ({"note": "none"}, 0)
    assert "200 /hooks/echo" in log
    assert "ignored baseUrl" in log
