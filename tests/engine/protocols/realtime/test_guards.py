import json

import pytest

from sendoff.model.caller import Caller, NetworkPolicy
from sendoff.operations.areas.secrets import set_secret
from tests.engine.protocols.realtime.talking import Watched
from tests.engine.sending import failure
from tests.support.brokers import PASSWORD, USER
from tests.support.project import AGENT

SECRET = "s3cret-value-9f2c"


@pytest.fixture
async def staging(project, servers, mosquitto):
    variables = {"feed": servers.ws, "broker": mosquitto.url}
    project.write({"environments/staging.yaml": {"variables": variables, "secrets": ["phrase", "login"]}})
    for name, value in (("phrase", SECRET), ("login", PASSWORD)):
        await project.run(set_secret, name=name, value=value, environment="staging")
    servers.heard.clear()


def exchange(project, caller=AGENT, **arguments):
    return project.call("realtime_exchange", caller, **arguments)


@pytest.mark.usefixtures("staging")
async def test_an_agent_uses_a_secret_that_it_never_sees(project, servers):
    sent = ['{"said": "{{phrase}}"}', "{{phrase}}"]
    echoed = await exchange(
        project, url="{{feed}}", send=sent, count=2, wait_ms=30_000, environment="staging"
    )
    auth = {"type": "basic", "username": USER, "password": "{{login}}"}
    logged_in = await exchange(project, url="{{broker}}", auth=auth, wait_ms=0, environment="staging")
    kept = await project.call("read_response", AGENT, history_id=echoed["historyId"])

    assert servers.heard[1] == SECRET
    assert logged_in["isConnected"]
    assert [it["data"] for it in echoed["messages"] if it["direction"] == "received"][1] == "***"
    assert SECRET not in json.dumps([echoed, kept])
    assert not any(SECRET.encode() in file.read_bytes() for file in project.root.rglob("*") if file.is_file())


@pytest.mark.usefixtures("staging")
@pytest.mark.parametrize(
    "carrying",
    [
        {"send": "{{phrase}}"},
        {"messages": [{"json": {"a": "{{phrase}}"}}]},
        {"subprotocols": "{{phrase}}"},
        {"mode": "socketio", "auth_payload": {"a": "{{phrase}}"}},
        {"mode": "mqtt", "client_id": "{{phrase}}"},
        {"mode": "mqtt", "subscribe": "{{phrase}}"},
    ],
)
async def test_no_part_of_a_connection_carries_a_secret_to_a_new_origin(project, servers, carrying):
    elsewhere = servers.ws.replace("127.0.0.1", "localhost")
    problem = await failure(exchange(project, url=elsewhere, environment="staging", **carrying))

    assert problem.code == "secret_origin_refused"
    assert servers.heard == []


@pytest.mark.usefixtures("staging")
async def test_a_later_message_is_held_to_the_same_origins(project, servers):
    async with Watched(project, servers.ws.replace("127.0.0.1", "localhost"), "staging") as watched:
        assert (await failure(watched.say(text="{{phrase}}"))).code == "secret_origin_refused"

    assert servers.heard == []


async def test_in_production_listening_is_free_and_sending_takes_a_yes(project, servers):
    project.write({"environments/live.yaml": {"production": True}})
    servers.heard.clear()
    where = {"url": f"{servers.ws}/greets", "environment": "live", "wait_ms": 30_000}
    person = Caller("person", "test")

    assert (await exchange(project, person, **where, count=1))["isConnected"]
    assert "production" in (await failure(exchange(project, person, **where, send="x"))).code
    stream = {"url": f"{servers.http}/events/echoes", "body": "x", "environment": "live"}
    assert "production" in (await failure(exchange(project, person, **stream))).code
    async with Watched(project, servers.ws, "live") as watched:
        assert "production" in (await failure(watched.say(text="x"))).code
    assert servers.heard == []

    await exchange(project, person, **where, send="x", count=2, allow_production=True)
    assert servers.heard == ["x"]


async def test_every_mode_passes_the_network_guard(project, servers, mosquitto, cluster):
    guarded = Caller("agent", "test", network=NetworkPolicy(True))
    addresses = {
        "websocket": servers.ws,
        "socketio": servers.http,
        "sse": servers.http,
        "mqtt": mosquitto.url,
        "kafka": cluster.url,
    }

    for mode, url in addresses.items():
        assert (
            await failure(exchange(project, guarded, url=url, mode=mode))
        ).code == "private_network_blocked", mode


@pytest.mark.parametrize(
    ("secret", "typed"),
    [
        ("abcDEFghiJKLmnoPQRz", "{{phrase}}="),
        ("open sesame seed", "{{phrase}}AA"),
        ("aGVsbG8gdGhlcmUh", "{{phrase}}"),
    ],
)
@pytest.mark.usefixtures("staging")
async def test_base64_cannot_respell_a_secret_past_the_mask(project, servers, secret, typed):
    await project.run(set_secret, name="phrase", value=secret, environment="staging")

    problem = await failure(
        exchange(project, url="{{feed}}", messages=[{"base64": typed}], environment="staging")
    )

    assert (problem.code, servers.heard) == ("secret_recoded", [])


@pytest.mark.usefixtures("staging")
async def test_a_secret_that_is_base64_is_sent_as_bytes_and_masked(project, servers):
    await project.run(set_secret, name="phrase", value="AP8Q/wAB/g==", environment="staging")

    messages = [{"base64": "{{phrase}}"}]
    echoed = await exchange(
        project, url="{{feed}}", messages=messages, count=1, wait_ms=30_000, environment="staging"
    )

    assert servers.heard == [b"\x00\xff\x10\xff\x00\x01\xfe"]
    assert echoed["messages"][-1]["data"] == "***"
