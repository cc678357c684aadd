"""What is refused before a worker starts, and the rule on hosts. Nothing here reaches beyond loopback."""

from dataclasses import replace

import pytest

from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import SendoffError
from sendoff.safety import network
from tests.support.api import Reply
from tests.support.project import AGENT, PERSON


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "::1", "10.1.2.3", "172.31.0.1", "::ffff:192.168.1.9", "100.64.0.7", "fd12::1"]
)
def test_this_machine_and_private_networks_are_nearby(address):
    assert network.is_nearby(address)


@pytest.mark.parametrize(
    "address",
    [
        *("8.8.8.8", "172.32.0.1", "::ffff:8.8.8.8", "2001:db8::1", "64:ff9b::a00:1", "224.0.0.1"),
        *("169.254.169.254", "100.100.100.200", "fd00:ec2::254", "168.63.129.16", "fe80::1%eth0"),
    ],
)
def test_public_link_local_and_metadata_addresses_are_not(address):
    assert not network.is_nearby(address)


async def test_the_rule_holds_for_the_target_a_redirect_a_script_and_a_proxy(project, api, monkeypatch):
    monkeypatch.setattr(network, "is_nearby", lambda address: address == "127.0.0.1")
    far = f"http://127.0.0.2:{api.server_port}"
    api.on("/away", Reply(status=302, headers={"Location": far}))
    project.write(
        {
            "collections/c/redirected.yaml": {"url": f"{api.url}/away"},
            "collections/c/proxied.yaml": {"url": api.url, "settings": {"proxy": far}},
            "collections/c/scripted.yaml": {
                "url": api.url,
                "testScript": f"pm.sendRequest('{far}', () => 0)",
            },
        }
    )
    confined = replace(PERSON, network=NetworkPolicy(only_nearby=True))

    with pytest.raises(SendoffError, match="gets no load"):
        await project.call("load_test", url=far)
    run = await project.call("run_collection", confined, collection="c")

    refusals = [(it.get("error") or it["sideRequests"][0]["error"])["code"] for it in run["results"]]
    assert refusals == ["remote_refused"] * 3


@pytest.mark.parametrize(
    ("caller", "arguments", "code"),
    [
        (AGENT, {"vus": 51}, "limit_exceeded"),
        (AGENT, {"vus": 51, "rate": 5}, "limit_exceeded"),
        (AGENT, {"duration": "40s", "warm_up": "21s"}, "limit_exceeded"),
        (AGENT, {"duration": "60s", "ramp_up": "61s"}, "invalid_arguments"),
        (AGENT, {"allow_remote": True}, "invalid_arguments"),
        (AGENT, {"environment": "Live"}, "production_refused"),
        (AGENT, {"headers": {"X-Key": "{{key}}"}}, "secret_origin_refused"),
        (replace(AGENT, read_only=True), {}, "read_only"),
        (replace(AGENT, network=NetworkPolicy(block_private=True)), {}, "private_network_blocked"),
        (PERSON, {"environment": "Live", "method": "DELETE"}, "production_write_refused"),
        (PERSON, {"headers": {"X-Key": "{{nowhere}}"}}, "unresolved_variable"),
        (PERSON, {"thresholds": ["Pay:p95<5"]}, "invalid_threshold"),
        (PERSON, {"request": "ask"}, "invalid_arguments"),
        (PERSON, {"url": "", "request": "ask"}, "model_refused"),
        (PERSON, {"url": "", "test_file": "outer"}, "model_refused"),
        (PERSON, {"url": "", "test_file": "idle"}, "empty_run"),
    ],
)
async def test_a_refused_test_sends_nothing(project, api, monkeypatch, caller, arguments, code):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "not-for-there")
    judged = [{"url": api.url}, {"assertions": [{"type": "llm-judge", "criteria": "It is polite."}]}]
    project.write(
        {
            "environments/live.yaml": "name: Live\nproduction: true",
            "collections/c/ask.yaml": {"type": "llm", "prompt": "Hello"},
            "tests/outer.yaml": {"tests": [{"url": api.url}, {"file": "inner.yaml"}]},
            "tests/inner.yaml": {"tests": judged},
            "tests/idle.yaml": {"ms": 5},
        }
    )

    with pytest.raises(SendoffError) as raised:
        await project.call("load_test", caller, **{"url": api.url} | arguments)

    assert raised.value.problem.code == code
    assert api.received == (await project.call("load_history"))["items"] == []
