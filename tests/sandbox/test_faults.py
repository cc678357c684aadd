"""Each fault, as a real client meets it."""

import asyncio

import httpx
import pytest

from sendoff.model.errors import UsageError
from sendoff.operations.areas.sandbox_hosting import sandbox_reset


async def statuses(client, times, path="/orders/1"):
    return [(await client.get(path)).status_code for _ in range(times)]


async def test_an_error_strikes_its_route_so_many_times(project, till):
    await project.call("arm_fault", kind="error", method="get", path="/orders/{id}", status=503, count=2)

    assert await statuses(till, 1, "/orders") == [200]
    assert await statuses(till, 3) == [503, 503, 200]


@pytest.mark.parametrize("path", ["", "/orders/1", "/orders/{id}", "/v1/orders/{id}"])
async def test_it_strikes_below_the_base_path_and_no_probe_uses_it_up(project, till, path):
    await project.call("arm_fault", kind="error", path=path, count=1)

    assert await statuses(till, 1, "/health") == [404]
    assert await statuses(till, 2, "/v1/orders/1") == [500, 200]


async def test_a_pattern_cannot_probe_a_secret_in_a_path(project, till):
    project.dispatcher.session.redactor.learn("4242424242424242", slot=object())
    await project.call("arm_fault", kind="error", path="/orders/42*")

    assert await statuses(till, 1, "/orders/4242424242424242") == [404]
    assert await statuses(till, 1, "/orders/42") == [500]


async def test_a_rate_limit_has_the_documents_shape_until_it_is_cleared(project, till):
    await project.call("arm_fault", kind="rate_limit", path="/orders/1", retry_after="3s")
    await project.call("arm_fault", kind="error", path="/settings")

    limited = await till.get("/orders/1")
    assert (limited.headers["Retry-After"], limited.json()["error"]["code"]) == ("3", "too_many_requests")
    assert await statuses(till, 1, "/orders/2") == [200]
    left = await project.call("clear_faults", path="/orders/1")
    assert [it["fault"]["path"] for it in left["faults"]] == ["/settings"]
    assert await statuses(till, 1) == [200]


async def test_a_probability_fails_the_same_requests_each_time(project, till):
    runs = []
    for _ in range(2):
        await project.run(sandbox_reset)
        await project.call("arm_fault", kind="error", probability=0.5)
        runs.append(await statuses(till, 12))

    assert runs[0] == runs[1]
    assert set(runs[0]) == {200, 500}


@pytest.mark.parametrize(
    "fault", [{"kind": "hang"}, {"kind": "latency", "delay": "9m"}, {"kind": "slow_body", "delay": "9m"}]
)
async def test_a_delay_is_real_so_the_clients_timeout_fires(project, till, fault):
    await project.call("arm_fault", count=1, **fault)

    with pytest.raises(httpx.ReadTimeout):
        await till.get("/orders", timeout=httpx.Timeout(60, read=0.1))
    async with asyncio.timeout(60):
        while not (await project.call("get_requests", status="abandoned"))["requests"]:
            await asyncio.sleep(0.01)
    assert await statuses(till, 1) == [200]


async def test_a_slow_body_arrives_whole(project, till):
    whole = (await till.get("/orders")).content
    for kind in ("latency", "slow_body"):
        await project.call("arm_fault", kind=kind, delay="20ms")

    assert (await till.get("/orders")).content == whole


@pytest.mark.parametrize(
    ("kind", "error"),
    [
        ("connection_reset", httpx.ReadError),
        ("wrong_length", httpx.RemoteProtocolError),
        ("malformed_body", ValueError),
    ],
)
async def test_a_broken_answer_is_an_error_in_the_client(project, till, kind, error):
    await project.call("arm_fault", kind=kind, count=1)

    with pytest.raises(error):
        (await till.get("/orders")).json()
    assert await statuses(till, 1) == [200]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"kind": "error", "path": "/order"}, 'no route "/order"'),
        ({"kind": "hang", "status": 500}, "hang takes no status"),
        ({"kind": "latency", "delay": "soon"}, "such as 500ms"),
        ({"kind": "drop_webhook"}, "nowhere to send"),
        ({"kind": "drop_webhook", "event": "order.lost"}, "no declared event"),
    ],
)
async def test_a_fault_that_could_never_strike_is_refused(project, till, fault, reason):
    with pytest.raises(UsageError, match=reason):
        await project.call("arm_fault", **fault)
