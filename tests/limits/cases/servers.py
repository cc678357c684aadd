"""Limits of the servers that Sendoff runs: webhooks and sandboxes."""

import asyncio
import os
from unittest.mock import patch

import aiohttp
import pytest

from sendoff.operations.areas.sandbox_hosting import sandbox_state
from sendoff.operations.hook_calls import Terms
from sendoff.webhooks.server import Place, serving
from tests.limits.trials import bounds, refuses
from tests.support.sandboxes import AUTH, start_till

SECRET = "what-the-caller-knows"
ORDER = {"sku": "A-1", "amount": 2}


async def poster_to(trial, url, headers):
    client = aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout())
    trial.until_the_end.push_async_callback(client.close)

    async def post(**body):
        async with client.post(url, **body) as response:
            return await response.text()

    return post


async def webhook(trial):
    trial.until_the_end.enter_context(patch.dict(os.environ, SENDOFF_SECRET_HOOK=SECRET))
    step = {"url": trial.api.url, "timeout": 0, "assertions": [{"type": "status", "expected": 200}]}
    trial.project.write({"tests/hook.yaml": {"webhook": {"secret": "{{hook}}"}, "tests": [step]}})
    server = serving(trial.project.dispatcher, Place(), Terms(""), lambda _: None, grace_seconds=0)
    started = await trial.until_the_end.enter_async_context(server)
    return await poster_to(trial, f"{started.url}/hooks/hook", {"Authorization": f"Bearer {SECRET}"})


async def sandbox(trial):
    return await poster_to(trial, f"{await start_till(trial.project)}/orders", AUTH)


async def fill_sandbox(trial, count, memo=""):
    post = await sandbox(trial)
    for _ in range(count):
        await post(json=ORDER | {"memo": memo})


@refuses("webhookBodyBytes", 100)
async def large_call(trial):
    return await (await webhook(trial))(data="x" * (trial.most + 1))


@refuses("webhookCallsPerMinute", 2)
async def many_calls(trial):
    post = await webhook(trial)
    return [await post() for _ in range(trial.most + 1)][-1]


@refuses("webhookRuns", 1)
async def calls_at_once(trial):
    trial.api.stall("/")
    post = await webhook(trial)
    calls = [asyncio.create_task(post()) for _ in range(trial.most + 1)]
    first = await next(asyncio.as_completed(calls))
    for call in calls:
        call.cancel()
    return first


@refuses("webhookSeconds", 0.1)
async def slow_flow(trial):
    trial.api.stall("/")
    return await (await webhook(trial))()


@refuses("sandboxBodyBytes", 100)
async def large_request(trial):
    return await (await sandbox(trial))(data=aiohttp.StringPayload("x" * (trial.most + 1)))


@bounds("sandboxRecords", 5)
async def many_records(trial):
    await fill_sandbox(trial, trial.most + 5)
    assert (await trial.project.run(sandbox_state)).total == trial.most


@bounds("sandboxBytes", 20_000)
async def large_records(trial):
    await fill_sandbox(trial, 15, "x" * (trial.most // 10))
    assert (await trial.project.run(sandbox_state)).total == 9


@bounds("sandboxJournal", 5)
async def many_requests(trial):
    await fill_sandbox(trial, trial.most + 3)
    assert (await trial.project.call("get_requests"))["evicted"] == 3


@refuses("sandboxFaults", 2)
async def many_faults(trial):
    await sandbox(trial)
    for _ in range(trial.most + 1):
        await trial.project.call("arm_fault", kind="error", path="/orders")


@bounds("sandboxHangSeconds", 0.01)
async def hang(trial):
    post = await sandbox(trial)
    await trial.project.call("arm_fault", kind="hang", path="/orders")
    with pytest.raises(aiohttp.ClientConnectionError):
        await post(json=ORDER)
