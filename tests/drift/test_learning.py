"""From traffic to baselines and findings."""

import asyncio
import json
import socket

import pytest

from sendoff.capture.har import har_of
from sendoff.capture.store import TrafficStore
from sendoff.drift.ledger import Ledger
from sendoff.model.errors import NetworkError, SendoffError, UsageError
from sendoff.model.results import Header
from sendoff.operations.areas.drift import learn_drift
from sendoff.operations.areas.drift_deciding import accept_drift, freeze_baselines, set_warmup
from sendoff.operations.areas.monitor_running import keep_schedule
from sendoff.operations.areas.sandbox_hosting import sandbox_up
from tests.support.api import Reply
from tests.support.drift import SHOP, capture, order, orders, recorded, set_drift, write_har
from tests.support.project import AGENT, Project

ORDER = {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}


def document(url, path="/orders/{orderId}"):
    answer = {"description": "An order", "content": {"application/json": {"schema": ORDER}}}
    parameter = {"name": "orderId", "in": "path", "required": True, "schema": {"type": "integer"}}
    paths = {path: {"get": {"parameters": [parameter], "responses": {"200": answer}}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Shop", "version": "1"},
        "servers": [{"url": url}],
        "paths": paths,
    }


def saved_request(project, url):
    """Gives its collection."""
    project.write({"collections/shop/one.yaml": {"url": url}})
    return "shop"


async def families(project):
    found = (await project.call("drift_events"))["warmup"]["families"]
    return {f"{it['endpoint']} {it['statusClass']}": (it["state"], it["samples"]) for it in found}


async def kinds(project):
    return [it["kind"] for it in (await project.call("drift_events"))["events"]]


async def test_nothing_is_clean_before_fifty_samples_over_two_days(project):
    nothing = await project.call("drift_events", AGENT)
    capture(project, *orders(60))
    too_soon = await project.call("drift_events", AGENT, upstream=f"{SHOP}/orders")
    capture(project, *orders(1, hours=48), recorded("/health", "ok", hours=48))
    warm = await project.call("drift_events", AGENT)

    assert [it["verdict"] for it in (nothing, too_soon, warm)] == ["UNVERIFIABLE", "UNVERIFIABLE", "CLEAN"]
    assert "0 samples" in nothing["reason"]
    for part in ("50 samples over 48 hours", "60 over 0 hours", "Incidents and divergence"):
        assert part in too_soon["reason"]
    assert "1 baseline warmed up and 1 warming" in warm["reason"]
    assert "invisible" in warm["warmup"]["notice"]
    assert not (project.root / "baselines").exists()


async def test_a_shorter_warm_up_applies_to_what_was_learned_already(project):
    capture(project, *orders(5))
    assert await families(project) == {"GET /orders/{id} 2xx": ("warming", 5)}

    await project.run(set_warmup, samples=5, hours=0)

    assert await families(project) == {"GET /orders/{id} 2xx": ("frozen", 5)}
    assert json.loads(project.read("workspace.json"))["drift"] == {"warmupSamples": 5, "warmupHours": 0}


async def test_a_change_is_one_finding_however_often_it_is_seen(frozen):
    changed = [recorded(f"/orders/{number}", order(number, total="10")) for number in (31, 32, 33)]
    capture(frozen, *changed)

    report = await frozen.call("drift_events")

    (event,) = report["events"]
    assert (report["verdict"], event["endpoint"], event["count"]) == ("FINDINGS", "GET /orders/{id}", 3)
    assert (event["before"], event["after"]) == ("number", "string")
    assert (event["firstSeen"], event["lastSeen"]) == (changed[0].time, changed[2].time)
    assert event["example"]["url"] == f"{SHOP}/orders/33"
    assert event["fingerprint"] == "fp_c2c7635c459e", "accepted fingerprints are in people's repositories"


async def test_samples_from_a_clock_that_was_ahead_do_not_hide_what_follows(project, api):
    capture(project, recorded(f"{api.url}/orders/1", order(1), hours=24 * 365))
    await project.run(freeze_baselines)
    api.on("/orders/1", Reply(order(1, total=None)))

    await project.call(
        "run_collection", collection=saved_request(project, f"{api.url}/orders/1"), iterations=3
    )

    assert await kinds(project) == ["new_null"]


async def test_a_new_status_is_not_learned_until_it_is_accepted(frozen):
    set_drift(frozen, warmupSamples=2, warmupHours=0)

    def missing(body):
        capture(frozen, *(recorded(f"/orders/{number}", body, status=404) for number in range(3)))

    missing({"error": "no"})
    assert (await kinds(frozen), list(await families(frozen))) == (["new_status"], ["GET /orders/{id} 2xx"])

    await frozen.run(accept_drift, is_all=True)
    missing({"error": "no"})
    missing({"error": {"text": "no"}})
    assert await kinds(frozen) == ["changed_error_shape"]


async def test_a_status_from_the_warm_up_is_not_new(project):
    capture(project, *orders(5), recorded("/orders/9", {"error": "no"}, status=404))
    await project.run(freeze_baselines, endpoint="get /orders/9 2xx")
    capture(project, recorded("/orders/8", {"error": "no"}, status=404), recorded("/orders/8", status=304))

    assert await kinds(project) == []


async def test_incidents_and_divergence_need_no_warm_up(project):
    project.write({"specs/shop.yaml": document(SHOP)})
    capture(
        project,
        recorded("/orders/1", status=503),
        recorded("/orders/2", status=429),
        recorded("/orders/3", status=None, error="Connection refused"),
        recorded("/orders/4", {"id": "4"}),
        recorded("/orders/5", {"id": "***"}),
    )

    report = await project.call("drift_events")

    assert {(it["category"], it["kind"], it["endpoint"]) for it in report["events"]} == {
        ("incident", "server_error", "GET /orders/{orderId}"),
        ("incident", "rate_limited", "GET /orders/{orderId}"),
        ("incident", "unreachable", "GET /orders/{orderId}"),
        ("divergence", "wrong_type", "GET /orders/{orderId}"),
    }
    filtered = await project.call("drift_events", category="drift")
    assert "leaves out 4 findings" in filtered["reason"]


async def test_a_baseline_and_its_fingerprints_outlast_the_arrival_of_a_document(frozen):
    capture(frozen, recorded("/orders/1", order(1, total=...)))
    await frozen.call("drift_events")
    frozen.write({"specs/shop.yaml": document(SHOP)})
    capture(frozen, recorded("/orders/first", order(1, total=...)))

    (event,) = (await frozen.call("drift_events"))["events"]

    assert (event["endpoint"], event["count"]) == ("GET /orders/{orderId}", 2)


async def test_many_words_become_a_variable_only_if_they_answer_alike(project):
    words = [first + second for first in "abc" for second in "uvwxy"]
    capture(project, recorded("/users/search", {"hits": []}))
    capture(project, *(recorded(f"/users/{word}", order(1)) for word in words))
    capture(project, *(recorded(f"/v1/{word}", {word: order(1)}) for word in words))
    capture(project, *(recorded(f"/rpc/{word}", {"ok": True}) for word in words))

    found = await families(project)

    assert found.pop("GET /users/{name} 2xx") == ("warming", 15)
    assert set(found) == {
        "GET /users/search 2xx",
        *(f"GET /{it}/{word} 2xx" for it in ("v1", "rpc") for word in words),
    }


async def test_what_says_nothing_of_the_upstream_is_left_out(frozen):
    set_drift(frozen, ignore=["ads.example"])
    capture(
        frozen,
        recorded("/orders/1", status=503, is_staged=True),
        recorded("/orders/1", '{"id": 1, "sta', body_state="cut"),
        recorded("/orders/1", headers=[Header(name="Content-Length", value="90")]),
        recorded("https://ads.example/pixel", status=500),
    )

    assert (await frozen.call("drift_events"))["verdict"] == "CLEAN"


async def test_sends_and_runs_are_learned_but_not_trials_sandboxes_or_mistakes(
    project, api, character_tables
):
    api.on("/orders/1", Reply(order(1)))
    project.write(
        {"specs/shop.yaml": document(api.url), "collections/shop/one.yaml": {"url": f"{api.url}/orders/1"}}
    )
    await project.call("send_request", collection="shop", request="one")
    await project.call("run_collection", collection="shop", iterations=2)

    await project.call("api_fuzz", spec="specs/shop.yaml")
    sandbox = await project.run(sandbox_up, spec="specs/shop.yaml", port=0)
    await project.call("send_request", method="GET", url=f"{sandbox.url}/orders/1")
    await project.call("arm_fault", kind="connection_reset", method="GET", path="/orders/{orderId}")
    for url in (f"{sandbox.url}/orders/1", api.url + "/{{undefined}}"):
        with pytest.raises(SendoffError):
            await project.call("send_request", method="GET", url=url)

    assert len(api.received) > 3
    assert await families(project) == {"GET /orders/{orderId} 2xx": ("warming", 3)}
    assert await kinds(project) == []


async def test_a_server_that_is_gone_is_an_incident(project):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(NetworkError):
            await project.call("send_request", method="GET", url=f"http://127.0.0.1:{deaf.getsockname()[1]}/")

    (event,) = (await project.call("drift_events"))["events"]

    assert (event["kind"], event["example"]["ref"]["kind"]) == ("unreachable", "history")


async def test_a_monitor_teaches_unasked_and_its_drift_needs_attention(project, api):
    set_drift(project, warmupSamples=1, warmupHours=0)
    api.on("/orders/1", Reply(order(1)))
    collection = saved_request(project, f"{api.url}/orders/1")
    await project.call("save_monitor", name="Orders", every="1h", collection=collection)
    await project.run(keep_schedule, is_once=True)
    api.on("/orders/1", Reply(order(1, total=..., coupon="new")))
    await project.call("run_monitor", monitor="Orders")

    (finding,) = (await project.call("what_needs_attention"))["items"]

    assert (finding["kind"], finding["message"]) == ("drift", "GET /orders/{id}: $.total is gone.")
    assert {it["example"]["source"] for it in (await project.call("drift_events"))["events"]} == {"monitor"}


async def test_no_exchange_is_learned_twice(project, api):
    api.on("/orders/1", Reply(order(1)))
    await project.call("send_request", method="GET", url=f"{api.url}/orders/1")
    (sent,) = (await project.call("history_list"))["items"]
    capture(project, recorded(sent["url"], order(1), time=sent["time"]))  # it went through the proxy
    capture(project, *(recorded(f"{api.url}/orders/2", order(2)) for _ in range(3)))
    store = project.dispatcher.session.workspace.kept(TrafficStore)
    project.write({"saved.har": har_of(store.exchanges([1, 2, 3, 4]))})
    write_har(project, "other.har", [recorded(f"{api.url}/orders/3", order(3))])

    first = await project.run(learn_drift, files=["saved.har", "other.har"])
    again = await project.run(learn_drift, files=["other.har"])

    assert (first.known, first.learned, again.known, again.learned) == (4, 1, 1, 0)
    assert await families(project) == {"GET /orders/{id} 2xx": ("warming", 5)}


async def test_two_processes_share_the_learning(project):
    capture(project, *orders(350))
    other = Project(project.root)

    await asyncio.gather(project.call("drift_events"), other.call("drift_events"))
    await other.close()

    assert await families(project) == {"GET /orders/{id} 2xx": ("warming", 350)}


async def test_a_secret_that_became_known_later_is_in_no_baseline(project, monkeypatch):
    body = {"status": "hunter-two", "hunter-two": 1}
    capture(project, *(recorded("/keys/hunter-two", body) for _ in range(5)))
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "hunter-two")

    await project.run(freeze_baselines)

    assert "GET /keys/{id} 2xx" in project.read("baselines/shop-example.yaml")
    assert "hunter" not in project.read("baselines/shop-example.yaml")


async def test_past_the_limits_it_says_so_and_keeps_the_gravest(project, home):
    (home / "settings.yaml").write_text("limits: {driftBaselines: 1, driftFindings: 1}")
    set_drift(project, warmupSamples=2, warmupHours=0)
    capture(project, *orders(2), recorded("/health"), recorded("/orders/1", order(1, total=..., coupon=1)))

    report = await project.call("drift_events")

    assert "driftBaselines" in report["warnings"][0]
    assert [it.kind for it in project.dispatcher.session.workspace.kept(Ledger).events()] == ["removed_field"]


async def test_a_setting_that_is_no_origin_is_named(project):
    set_drift(project, ignore=["not a host"])

    with pytest.raises(UsageError, match=r"workspace\.json.*write an origin"):
        await project.call("drift_events")


def nicknamed(how_many):
    """One in five has none."""
    return [recorded(f"/orders/{it}", order(it, nickname="n" if it % 5 else ...)) for it in range(how_many)]


async def test_a_usual_field_is_gone_once_twenty_different_responses_in_a_row_lack_it(project):
    async def found_after(*exchanges):
        capture(project, *exchanges)
        return [
            (it["kind"], it["risk"], it["place"]) for it in (await project.call("drift_events"))["events"]
        ]

    capture(project, *nicknamed(20))
    await project.run(freeze_baselines)

    assert await found_after(*orders(19), *nicknamed(2), *orders(19)) == []
    assert await found_after(*[recorded("/orders/1", order(1)) for _ in range(30)]) == []
    assert await found_after(recorded("/orders/77", order(77))) == [("removed_field", "high", "$.nickname")]

    few, many = write_har(project, "few.har", orders(19)), write_har(project, "many.har", orders(20))
    assert (await project.call("replay_ci", files=[few]))["verdict"] == "CLEAN"
    assert (await project.call("replay_ci", files=[many]))["verdict"] == "FINDINGS"


async def test_names_stay_out_of_the_file_and_an_endpoint_among_them_keeps_its_own_baseline(project):
    names = ["ada", "grace", "edsger", "barbara", "alan"]
    for name, friend in zip(names, reversed(names), strict=True):
        capture(project, recorded(f"/users/{name}", {"login": name, "follows": {friend: {"since": 1}}}))
    capture(project, recorded("/users/search", {"items": []}))

    frozen = await project.run(freeze_baselines)
    capture(project, recorded("/users/niklaus", {"follows": {}}), recorded("/users/search", {"items": []}))

    assert [it.endpoint for it in frozen.baselines] == ["GET /users/search", "GET /users/{name}"]
    assert [name for name in names if name in project.read(frozen.files[0])] == []
    assert [it["message"] for it in (await project.call("drift_events"))["events"]] == ["$.login is gone."]
