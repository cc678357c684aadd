"""Tracked baselines, a person's decisions, and the replay that CI goes by."""

import shutil

import pytest

from sendoff.drift.learning import BATCH
from sendoff.model.errors import BrokenFileError, RefusedError, UsageError
from sendoff.operations.areas.drift import learn_drift
from sendoff.operations.areas.drift_deciding import (
    accept_drift,
    dismiss_drift,
    freeze_baselines,
    reset_baselines,
    take_back_acceptance,
)
from tests.support.drift import capture, order, orders, recorded, set_drift, write_har
from tests.support.process import sendoff
from tests.support.project import AGENT

FILE = "baselines/shop-example.yaml"


async def gate(project, **arguments):
    result = await project.call("replay_ci", AGENT, **arguments)
    return result["verdict"], result["upstreams"].get("shop.example")


async def test_the_file_is_the_same_in_whatever_order_the_traffic_came(project):
    traffic = [*orders(10), recorded("/health", "ok"), recorded("/orders/1", order(1, note=None))]
    texts = []
    for exchanges in (traffic, traffic[::-1]):
        await project.run(learn_drift, files=[write_har(project, "a.har", exchanges)])
        await project.run(freeze_baselines)
        texts.append(project.read(FILE))
        await project.run(reset_baselines, confirm=True)

    assert texts[0] == texts[1]
    assert "GET /orders/{id} 2xx:\n    samples: 11\n" in texts[0]
    assert not (project.root / FILE).exists()


async def test_traffic_never_changes_the_file(frozen):
    before = frozen.read(FILE)
    set_drift(frozen, warmupSamples=1, warmupHours=0)
    capture(frozen, recorded("/orders/1", {"all": "new"}), recorded("/health", "ok"))

    assert (await frozen.call("drift_events"))["warmup"]["warmedUp"] == 2
    assert frozen.read(FILE) == before


async def test_a_fresh_clone_gates_by_tier_and_by_what_was_accepted(frozen):
    files = write_har(frozen, "ci.har", [recorded("/orders/1", order(1, status="lost", coupon=1))])
    await frozen.restart()
    shutil.rmtree(frozen.root / ".sendoff")

    verdict, lenient = await gate(frozen, files=files)
    assert (verdict, {it["because"] for it in lenient["accepted"]}) == ("CLEAN", {"Its risk is below high."})
    verdict, strict = await gate(frozen, files=files, fail_on="Medium")
    assert (verdict, [it["risk"] for it in strict["findings"]]) == ("FINDINGS", ["medium"])

    fingerprint = strict["findings"][0]["fingerprint"]
    await frozen.run(accept_drift, fingerprints=[fingerprint[3:9]], because="We handle it", files=[files])
    verdict, accepted = await gate(frozen, files=files, fail_on="medium")
    assert (verdict, accepted["accepted"][0]["because"]) == ("CLEAN", "We handle it")

    await frozen.run(take_back_acceptance, fingerprints=[fingerprint])
    assert (await gate(frozen, files=files, fail_on="medium"))[0] == "FINDINGS"
    assert (await frozen.call("drift_events"))["events"] == []


async def test_recordings_from_the_warm_up_are_skipped_and_prove_nothing(frozen):
    verdict, early = await gate(frozen)
    assert (verdict, early["skipped"]["beforeWarmup"]) == ("UNVERIFIABLE", 10)

    capture(frozen, recorded("/orders/1", "{", body_state="cut"), recorded("/health"))
    verdict, unreadable = await gate(frozen)
    assert verdict == "UNVERIFIABLE"
    assert unreadable["skipped"] == {"beforeWarmup": 10, "withoutBaseline": 1, "withoutBody": 1}

    capture(frozen, *orders(2), recorded("https://other.example/"))
    verdict, later = await gate(frozen)
    assert (verdict, later["gated"], later["withoutRecordings"]) == ("CLEAN", 2, [])
    assert (await gate(frozen, since="1h"))[0] == "UNVERIFIABLE"


async def test_a_failure_or_a_new_status_does_not_pass_for_a_match(frozen):
    exchanges = [*orders(2), recorded("/orders/1", status=500), recorded("/orders/1", status=410)]

    verdict, found = await gate(frozen, files=write_har(frozen, "ci.har", exchanges))

    assert (verdict, {it["kind"] for it in found["findings"]}) == ("FINDINGS", {"server_error", "new_status"})


async def test_an_upstream_without_baselines_is_unverifiable_until_it_is_named_as_another(frozen):
    files = write_har(frozen, "ci.har", [recorded("http://localhost:8123/orders/1", order(1))])
    unknown = await frozen.call("replay_ci", files=files)
    set_drift(frozen, upstreams={"shop.example": "localhost:*"})

    assert unknown["verdict"] == "UNVERIFIABLE"
    assert "localhost:8123 has no baselines" in unknown["reason"]
    assert (await gate(frozen, files=files))[0] == "CLEAN"


async def test_bad_input_is_never_a_pass(frozen, tmp_path):
    (tmp_path / "outside.har").write_text("{}")
    frozen.write({"notes.har": "{}"})

    assert (await gate(frozen, fail_on="severe"))[0] == "ERROR"
    assert (await gate(frozen, upstream="shop.exampel"))[0] == "UNVERIFIABLE"
    with pytest.raises(RefusedError, match="outside the workspace"):
        await gate(frozen, files=str(tmp_path / "outside.har"))
    with pytest.raises(BrokenFileError, match="not a HAR file"):
        await gate(frozen, files="notes.har")
    with pytest.raises(UsageError, match="no finding"):
        await frozen.run(accept_drift, fingerprints=["fp_000000"])


async def test_a_file_can_be_edited_and_a_slip_in_it_is_reported(frozen):
    files = write_har(frozen, "ci.har", [recorded("/orders/1", order(1, total="10"))])
    written = frozen.read(FILE)

    frozen.write(
        {FILE: ("\ufeff" + written.replace("number", "number or string").replace("\n", "\r\n")).encode()}
    )
    assert (await gate(frozen, files=files))[0] == "CLEAN"

    for slip in ("numbr", ""):
        frozen.write({FILE: written.replace("number", slip)})
        with pytest.raises(BrokenFileError, match=rf"{FILE}:\d+"):
            await gate(frozen, files=files)
    assert FILE in (await frozen.call("what_needs_attention"))["items"][0]["message"]


async def test_a_reset_forgets_one_endpoints_drift_and_learns_from_what_follows(frozen):
    capture(frozen, recorded("/health", "ok"))
    await frozen.run(freeze_baselines)
    capture(frozen, recorded("/orders/1", order(1, total=...)), recorded("/health", {"up": True}))

    await frozen.run(reset_baselines, endpoint="GET /orders/{id}", confirm=True)
    capture(frozen, recorded("/orders/1", order(1, total=...)))

    report = await frozen.call("drift_events")
    assert [it["endpoint"] for it in report["events"]] == ["GET /health"]
    assert [(it["state"], it["samples"]) for it in report["warmup"]["families"]] == [
        ("frozen", 1),
        ("warming", 1),
    ]


async def test_a_dismissed_incident_needs_attention_when_it_recurs(project):
    async def attention():
        await project.call("drift_events")
        return [it["message"] for it in (await project.call("what_needs_attention"))["items"]]

    capture(project, recorded("/orders/1", status=503))
    assert await attention() == ["GET /orders/{id}: It answered with 503."]
    await project.run(dismiss_drift, is_all=True)
    assert await attention() == []
    capture(project, recorded("/orders/2", status=503))
    assert len(await attention()) == 1


async def test_attention_does_not_wait_for_a_backlog_but_tells_of_it(frozen):
    capture(frozen, *orders(BATCH), recorded("/orders/1", order(1, total=...)))

    first, second = [(await frozen.call("what_needs_attention"))["items"] for _ in range(2)]

    assert [it["message"] for it in first] == ["Some traffic has not been held against its baselines yet."]
    assert [it["message"] for it in second] == ["GET /orders/{id}: $.total is gone."]


def test_the_commands_exit_as_ci_needs(project, monkeypatch):
    write_har(project, "usual.har", orders(10))
    write_har(project, "changed.har", [recorded("/orders/1", order(1, total=..., **{"\x1b[2J": 1}))])
    monkeypatch.chdir(project.root)

    assert sendoff("drift", "replay", "changed.har").code == 3
    assert "10 learned" in sendoff("drift", "learn", "usual.har").out
    assert "10 of 50, 0 of 48 h" in sendoff("drift", "baselines").out
    assert FILE in sendoff("drift", "freeze").out
    assert "paid, shipped" in sendoff("drift", "baselines", "--endpoint", "GET /orders/7").out

    failed = sendoff("drift", "replay", "changed.har")
    assert (failed.code, "$.total is gone." in failed.out, "\x1b" in failed.out) == (1, True, False)
    assert sendoff("drift", "accept", "--all", "--har", "changed.har").code == 0
    assert sendoff("drift", "replay", "changed.har", "--json").data["verdict"] == "CLEAN"
    assert sendoff("drift", "reset").code == 2


async def test_baselines_alone_are_no_evidence(frozen):
    await frozen.restart()
    shutil.rmtree(frozen.root / ".sendoff")
    assert (await frozen.call("drift_events"))["verdict"] == "UNVERIFIABLE"

    capture(frozen, *orders(1))
    assert (await frozen.call("drift_events"))["verdict"] == "CLEAN"


async def test_an_agent_cannot_export_over_a_baseline(frozen):
    before = frozen.read(FILE)

    with pytest.raises(RefusedError, match="workspace's own"):
        await frozen.call("debugger_session", AGENT, action="save", path=FILE, confirm=True)

    assert frozen.read(FILE) == before
