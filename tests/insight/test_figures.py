"""History counted up, from requests that were really sent."""

from contextlib import suppress
from datetime import datetime, timedelta
from statistics import fmean, median_low

import pytest

from sendoff.model.errors import NotFoundError, SendoffError
from sendoff.model.figures import RECENT_SENDS
from sendoff.operations.areas.history import clear_history
from sendoff.workspace.history import Record, timestamp
from tests.engine.sending import refusing
from tests.support.api import Reply
from tests.support.project import AGENT, PERSON


def expecting(status):
    return {"assertions": [{"type": "status", "expected": status, "name": f"is {status}"}]}


@pytest.fixture
def shop(project, api):
    api.on("/missing", Reply(status=404))
    api.on("/down", Reply(status=500))
    with refusing() as nowhere:
        requests = {
            "fine": {"url": "{{baseUrl}}/fine", **expecting(200)},
            "unchecked": {"url": "{{baseUrl}}/fine"},
            "expected": {"url": "{{baseUrl}}/missing", **expecting(404)},
            "bad/down": {"url": "{{baseUrl}}/down"},
            "bad/wrong": {"url": "{{baseUrl}}/fine", **expecting(201)},
            "bad/nowhere": {"url": f"http://{nowhere}"},
        }
        project.write({f"collections/shop/{name}.yaml": request for name, request in requests.items()})
        project.write(
            {
                "workspace.json": {"format": 1, "variables": {"baseUrl": api.url}},
                "environments/staging.yaml": {"name": "Staging"},
                "environments/live.yaml": {"name": "Live", "production": True},
            }
        )
        yield project


async def send(project, *names, caller=PERSON, **arguments):
    for name in names:
        with suppress(SendoffError):
            await project.call("send_request", caller, request=name, **arguments)


async def failures(project, **arguments):
    return [failure["name"] for failure in (await project.call("recent_failures", **arguments))["items"]]


async def test_a_failure_is_no_response_a_failed_check_or_an_error_status_that_nothing_expected(shop):
    await send(shop, "fine", "unchecked", "expected", "down", "wrong", "nowhere")

    nowhere, wrong, down = (await shop.call("recent_failures", AGENT))["items"]

    assert (down["status"], down["reason"]) == (500, "It was answered with 500, and no check expected that.")
    assert (wrong["status"], wrong["reason"]) == (200, 'The check "is 201" failed.')
    assert "status" not in nowhere
    assert nowhere["reason"].endswith("refused the connection.")
    assert down["ref"] == {"kind": "history", "historyId": down["historyId"]}
    assert down["requestRef"]["requestId"] == "collections/shop/bad/down.yaml"


async def test_what_a_guard_refused_or_a_script_skipped_counts_for_nothing(shop):
    await send(shop, "down")
    await send(shop, "down", "fine", caller=AGENT, environment="Live")
    shop.write(
        {"collections/shop/bad/down.yaml": {"url": "x", "preRequestScript": "pm.execution.skipRequest()"}}
    )
    await send(shop, "down")

    assert (await shop.call("history_list"))["total"] == 4
    assert await failures(shop) == ["down"]
    assert (await shop.call("workspace_activity"))["requests"] == 1
    assert [finding["place"] for finding in (await shop.call("what_needs_attention"))["items"]] == [
        "shop / bad / down"
    ]


async def test_a_request_that_cannot_be_built_and_a_script_that_throws_are_failures(shop):
    shop.write(
        {
            "collections/shop/typo.yaml": {"url": "{{baseUrll}}"},
            "collections/shop/throws.yaml": {
                "url": "{{baseUrl}}",
                "testScript": "throw new Error('no luck')",
            },
        }
    )
    await send(shop, "typo", "throws")

    throws, typo = (await shop.call("recent_failures"))["items"]

    assert "baseUrll" in typo["reason"]
    assert "no luck" in throws["reason"]


async def test_failures_come_a_page_at_a_time_and_can_be_narrowed(shop, api):
    await send(shop, "down", environment="Staging")
    await send(shop, "wrong")
    await shop.call("send_request", url=f"{api.url}/missing")

    first = await shop.call("recent_failures", limit=2)
    await send(shop, "nowhere")

    assert (first["total"], [failure["status"] for failure in first["items"]]) == (3, [404, 200])
    assert await failures(shop, cursor=first["nextCursor"]) == ["down"]
    assert await failures(shop, collection="shop") == ["nowhere", "wrong", "down"]
    assert await failures(shop, environment="staging") == ["down"]
    with pytest.raises(NotFoundError, match="Stagin"):
        await failures(shop, environment="Stagin")


async def test_a_deleted_request_keeps_its_failures_but_is_not_ranked(shop):
    await send(shop, "down")
    await shop.call("delete_request", collection="shop", request="down", confirm=True)

    (failure,) = (await shop.call("recent_failures"))["items"]

    assert "requestRef" not in failure
    assert (await shop.call("workspace_activity"))["slowest"] == []


async def test_a_renamed_request_keeps_its_figures(shop):
    await send(shop, "down")
    await shop.call("rename_item", ref="request:down", name="Status")

    assert (await shop.call("response_time_stats", request="Status"))["failed"] == 1


async def test_response_times_are_those_of_the_sends_that_were_answered(shop, api):
    await send(shop, *["fine"] * 4)
    api.on("/fine", Reply(status=503))
    await send(shop, "fine", environment="Staging")
    await send(shop, "fine", variables={"baseUrl": "not a host"})
    sent = (await shop.call("request_history", request="fine"))["items"]
    times = [entry["durationMs"] for entry in sent if "status" in entry]

    stats = await shop.call("response_time_stats", AGENT, collection="shop", request="fine")

    assert (stats["count"], stats["failed"], stats["unanswered"]) == (6, 2, 1)
    assert (stats["fastestMs"], stats["p50Ms"]) == (min(times), median_low(times))
    assert stats["p95Ms"] == stats["slowestMs"] == max(times)
    assert stats["meanMs"] == pytest.approx(fmean(times), abs=0.01)
    assert (await shop.call("response_time_stats", request="fine", environment="Staging"))["count"] == 1


async def test_a_request_that_was_never_sent_has_no_times(shop):
    stats = await shop.call("response_time_stats", request="fine")

    assert (stats["count"], "p50Ms" in stats) == (0, False)


async def test_figures_go_by_the_newest_sends_alone(shop, api):
    api.on("/fine", Reply(status=503))
    await send(shop, "fine")
    del api.routes["/fine"]
    await shop.call("run_collection", collection="shop", requests=["fine"], iterations=RECENT_SENDS)

    stats = await shop.call("response_time_stats", request="fine")

    assert (stats["count"], stats["failed"]) == (RECENT_SENDS, 0)
    assert (await shop.call("collection_timing", collection="shop"))["responses"] == RECENT_SENDS


async def test_health_puts_failing_requests_first_and_then_the_slowest(shop):
    shop.write({"collections/shop/typo.yaml": "methd: GET"})
    await send(shop, "fine", "fine", "unchecked", "down", "down", "nowhere")

    health = await shop.call("collection_health", AGENT, collection="shop")

    assert (health["verdict"], health["reason"]) == ("FINDINGS", "2 of 7 requests failed when last sent.")
    assert health["states"] == {"failing": 2, "broken": 1, "passing": 1, "unchecked": 1, "unsent": 2}
    down, nowhere, typo, slower, faster, *unsent = health["requests"]
    assert (down["name"], down["folder"], down["method"], down["hasChecks"]) == ("down", "bad", "GET", False)
    assert (down["sends"], down["failures"], down["lastStatus"]) == (2, 2, 500)
    assert (nowhere["state"], "medianMs" in nowhere) == ("failing", False)
    assert "methd" in typo["reason"]
    assert slower["medianMs"] >= faster["medianMs"]
    assert {request["name"] for request in unsent} == {"expected", "wrong"}


async def test_health_is_clean_only_once_every_request_has_passed(project, api):
    async def verdict():
        result = await project.dispatcher.call("collection_health", {"collection": "api"}, PERSON)
        return result.data["verdict"], result.exit_code

    project.write({"collections/api/_collection.yaml": "name: api"})
    assert await verdict() == ("UNVERIFIABLE", 3)

    project.write({"collections/api/ping.yaml": {"url": api.url}})
    assert await verdict() == ("UNVERIFIABLE", 3)

    await send(project, "ping")
    assert await verdict() == ("UNVERIFIABLE", 0)

    project.write({"collections/api/_collection.yaml": {"testScript": "pm.test('up', () => {})"}})
    await send(project, "ping")
    assert await verdict() == ("CLEAN", 0)
    assert (await project.call("collection_health", collection="api"))["requests"][0]["hasChecks"]


async def test_health_can_be_narrowed_to_a_folder_and_an_environment(shop):
    await send(shop, "down", environment="Staging")
    await send(shop, "wrong")

    health = await shop.call("collection_health", collection="shop", folder="bad", environment="Staging")

    assert [(it["name"], it["state"]) for it in health["requests"]] == [
        ("down", "failing"),
        ("nowhere", "unsent"),
        ("wrong", "unsent"),
    ]


async def test_a_page_of_health_has_the_verdict_of_the_whole(shop):
    await send(shop, "down", "fine")

    first = await shop.call("collection_health", collection="shop", limit=1)
    rest = await shop.call("collection_health", collection="shop", cursor=first["nextCursor"])

    assert ([it["name"] for it in first["requests"]], first["total"]) == (["down"], 6)
    assert (rest["verdict"], len(rest["requests"]), "nextCursor" in rest) == ("FINDINGS", 5, False)


async def test_timing_adds_up_the_phases_and_counts_connections(shop):
    sent = [await shop.call("send_request", request=name) for name in ("fine", "fine", "expected")]
    await send(shop, "nowhere")

    timing = await shop.call("collection_timing", AGENT, collection="shop")

    assert (timing["responses"], timing["newConnections"], timing["reusedConnections"]) == (3, 1, 2)
    for phase, total in timing["combined"].items():
        assert total == pytest.approx(sum(exchange["timing"][phase] for exchange in sent), abs=0.02)
        assert timing["mean"][phase] == pytest.approx(total / 3, abs=0.02)
    assert {request["name"]: request["responses"] for request in timing["requests"]} == {
        "fine": 2,
        "expected": 1,
    }
    assert timing["summary"].startswith("3 responses took")


async def test_activity_is_counted_by_day(shop):
    await shop.call("run_collection", collection="shop")
    history = shop.dispatcher.session.workspace.history
    sent = [history.exchange(entry["historyId"]) for entry in (await shop.call("history_list"))["items"]]
    down = next(exchange for exchange in sent if exchange.name == "down")
    history.add(
        [
            Record(down.replace(history_id=f"h{days}"), "cli", time=timestamp(timedelta(days)))
            for days in (9, 2)
        ]
    )

    activity = await shop.call("workspace_activity", AGENT, days=3)

    earlier, yesterday, today = activity["days"]
    assert today == {
        "date": datetime.now().astimezone().date().isoformat(),
        "requests": 6,
        "failed": 3,
        "medianMs": median_low(exchange.timing.total_ms for exchange in sent if exchange.status),
        "runs": 1,
        "failedRuns": 1,
        "failedChecks": 1,
    }
    assert (earlier["requests"], earlier["failed"], yesterday["requests"]) == (1, 1, 0)
    assert (activity["requests"], activity["failed"], activity["requestsByKind"]) == (7, 4, {"http": 7})
    means = [request["meanMs"] for request in activity["slowest"]]
    assert (len(means), means) == (5, sorted(means, reverse=True))
    assert next(it for it in activity["slowest"] if it["name"] == "down")["responses"] == 2


async def test_clearing_history_clears_the_figures(shop):
    await send(shop, "down")
    await shop.run(clear_history, confirm=True)

    assert await failures(shop) == []
    assert (await shop.call("workspace_activity"))["requests"] == 0


@pytest.mark.parametrize("tool", ["recent_failures", "workspace_activity", "list_certificates"])
async def test_damaged_history_is_not_taken_for_an_empty_one(project, tool):
    project.write({".sendoff/state.sqlite": b"not a database" * 100})

    assert "state.sqlite was damaged" in (await project.call(tool))["notices"][0]
