"""Declared webhooks, as their receiver gets them."""

import hmac
import json
from base64 import b64decode, b64encode
from dataclasses import replace

import pytest

from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import UsageError
from sendoff.model.sandbox import USUAL_WEBHOOK_SECRET
from sendoff.operations.areas.sandbox_hosting import sandbox_up
from tests.support.api import Reply
from tests.support.project import PERSON
from tests.support.sandboxes import TILL, start_till


@pytest.fixture
async def till(project, http, api):
    http.base_url = await start_till(project, webhook_url=f"{api.url}/hooks")
    return http


async def delivered(project, api):
    await project.call("mode_verify")  # which waits for those that are on their way
    return [seen.header("webhook-id")[-1] for seen in api.received]


async def test_a_change_sends_the_event_that_is_named_for_it_signed(project, till, api):
    await till.post("/orders", json={"sku": "{{$guid}}", "amount": 5})
    await till.patch("/orders/4", json={"memo": "no event"})
    await till.patch("/orders/4", json={"status": "paid"})

    assert await delivered(project, api) == ["1", "2"]
    created, paid = api.received
    payload = json.loads(created.body)
    assert "memo" not in payload["data"]
    assert (payload["type"], payload["data"]["sku"], payload["data"]["id"]) == (
        "order.created",
        "{{$guid}}",
        4,
    )

    signed = f"{created.header('webhook-id')}.{created.header('webhook-timestamp')}.".encode() + created.body
    standard = hmac.digest(b64decode(USUAL_WEBHOOK_SECRET.removeprefix("whsec_")), signed, "sha256")
    assert created.header("webhook-signature") == f"v1,{b64encode(standard).decode()}"
    own = hmac.digest(USUAL_WEBHOOK_SECRET.encode(), paid.body, "sha256")
    assert paid.header("X-Hub-Signature-256") == f"sha256={own.hex()}"


@pytest.mark.parametrize(
    ("fault", "order"),
    [
        ({"kind": "duplicate_webhook"}, ["1", "1", "2"]),
        ({"kind": "drop_webhook"}, ["2"]),
        ({"kind": "reorder_webhook", "delay": "9m"}, ["2", "1"]),
    ],
)
async def test_a_fault_changes_what_arrives(project, till, api, fault, order):
    await project.call("arm_fault", count=1, event="order.*", **fault)
    for _ in range(2):
        await project.call("emit_webhook", event="order.paid")

    assert await delivered(project, api) == order


async def test_a_delayed_one_waits(project, till, api):
    await project.call("arm_fault", kind="delay_webhook", delay="9m", count=1)
    for _ in range(2):
        await project.call("emit_webhook", event="order.paid")

    outcomes = [it["outcome"] for it in (await project.call("get_requests"))["deliveries"]]
    assert (outcomes, len(api.received)) == (["pending", "delivered"], 1)


async def test_only_a_declared_event_with_data_that_fits_is_emitted(project, till, api):
    await project.call("emit_webhook", event="order.paid", data={"data": {"sku": "Z-9"}})

    assert json.loads(api.received[0].body)["data"]["sku"] == "Z-9"
    with pytest.raises(UsageError, match="no declared event"):
        await project.call("emit_webhook", event="order.refunded")
    with pytest.raises(UsageError, match=r"\$.data.sku is integer"):
        await project.call("emit_webhook", event="order.paid", data={"data": {"sku": 9}})


@pytest.mark.parametrize(("second", "verdict"), [(200, "CLEAN"), (500, "FINDINGS")])
async def test_a_receiver_must_acknowledge_a_duplicate(project, till, api, second, verdict):
    answers = iter((200, second) * 2)
    api.on("/hooks", lambda _: Reply(status=next(answers)))
    await project.call("set_mode", scenario="duplicate delivery")
    for _ in range(2):
        await till.post("/orders", json={"sku": "A-1", "amount": 5})

    assert (await project.call("mode_verify"))["verdict"] == verdict


async def test_the_network_guard_holds(project, api):
    project.write({"specs/till.json": TILL})
    guarded = replace(PERSON, network=NetworkPolicy(block_private=True))
    await project.run(sandbox_up, guarded, webhook_url=api.url)

    [delivery] = (await project.call("emit_webhook", event="order.paid"))["deliveries"]
    assert "private networks are blocked" in delivery["error"]
    assert not api.received
