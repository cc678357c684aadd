import pytest

from tests.engine.sending import send
from tests.support.api import Reply
from tests.support.project import AGENT
from tests.support.secure import Hosts

PING = {"url": "{{baseUrl}}/ping", "assertions": [{"type": "status", "expected": 200, "name": "is up"}]}


@pytest.fixture
def shop(project, api):
    api.on("/ping", Reply(status=500))
    project.write(
        {
            "workspace.json": {"format": 1, "variables": {"baseUrl": api.url}},
            "environments/staging.yaml": {"name": "Staging"},
            "collections/shop/ping.yaml": PING,
        }
    )
    return project


async def findings(project):
    return (await project.call("what_needs_attention", AGENT))["items"]


async def test_the_most_severe_come_first_each_with_a_ref_and_a_next_step(shop):
    shop.write({"collections/other/typo.yaml": "methd: GET", "environments/dev.yaml": {"secrets": ["token"]}})
    await shop.call("set_environment", environment="dev")
    run = await shop.call("run_collection", collection="shop")
    with Hosts() as hosts:
        expiring, expired, lasting = (hosts.start(days_left=days) for days in (5, -3, 60))
        for host in (expiring, expired, lasting):
            await send(shop, host.url, settings={"verifyTls": False})

    found = await findings(shop)

    assert [(it["level"], it["kind"], it["ref"]["kind"]) for it in found] == [
        ("error", "certificate", "history"),
        ("error", "file", "request"),
        ("warning", "certificate", "history"),
        ("warning", "run", "run"),
        ("warning", "request", "request"),
        ("warning", "secret", "environment"),
    ]
    assert all(it["hint"] for it in found)
    assert expired.url.endswith(found[0]["place"])
    assert found[2]["message"].endswith("with 5 days left.")
    assert found[3]["message"] == "Its last run in dev failed. 1 of 1 check did not pass."
    assert found[3]["ref"]["runId"] == run["runId"]
    assert found[4]["hint"] == 'Read the response to see why "is up" failed.'
    assert (await shop.call("read_response", history_id=found[4]["historyId"]))["status"] == 500


async def test_a_broken_preset_is_named_here_and_in_the_project(shop):
    shop.write({"presets/smoke.yaml": "iteratons: 2"})

    (found,) = await findings(shop)
    (problem,) = (await shop.call("get_active_project", AGENT))["problems"]

    assert found["ref"] == {"kind": "preset", "path": "presets/smoke.yaml"}
    assert found["message"] == problem["message"]


async def test_a_failed_run_stays_until_the_same_one_passes(shop, api):
    await shop.call("run_collection", collection="shop", environment="Staging")
    api.on("/ping", Reply())

    await shop.call("run_collection", collection="shop")
    assert [it["kind"] for it in await findings(shop)] == ["run"]

    await shop.call("run_collection", collection="shop", environment="Staging")
    assert await findings(shop) == []


async def test_an_error_status_is_a_problem_until_a_check_expects_it(shop):
    shop.write({"collections/shop/ping.yaml": {"url": PING["url"]}})
    await shop.call("send_request", request="ping")
    (finding,) = await findings(shop)
    assert finding["message"] == "Its last send was answered with 500."

    shop.write({"collections/shop/ping.yaml": PING | {"assertions": [{"type": "status", "expected": 500}]}})
    await shop.call("send_request", request="ping")
    assert await findings(shop) == []


async def test_a_deleted_request_needs_no_attention(shop):
    await shop.call("send_request", request="ping")
    await shop.call("delete_request", collection="shop", request="ping", confirm=True)

    assert await findings(shop) == []


async def test_nor_does_the_run_of_a_deleted_collection(shop):
    await shop.call("run_collection", collection="shop")
    await shop.call("delete_item", ref="collection:shop", confirm=True)

    assert await findings(shop) == []


async def test_damaged_history_is_a_problem_and_hides_no_other(shop):
    shop.write({".sendoff/state.sqlite": b"not a database" * 100, "environments/typo.yaml": "nme: x"})

    assert [it["place"] for it in await findings(shop)] == ["typo", "Local state"]
