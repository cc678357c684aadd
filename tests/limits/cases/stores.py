"""Limits on what local state keeps: history, captured traffic and drift."""

from datetime import timedelta

from sendoff.capture.store import TrafficStore
from sendoff.drift.ledger import Ledger
from sendoff.model.settings import MEGABYTE
from sendoff.operations.areas.drift_deciding import freeze_baselines
from sendoff.workspace.history import timestamp
from tests.engine.sending import save_requests, send
from tests.limits.trials import bounds, refuses
from tests.support.api import Reply
from tests.support.capture import entry, har
from tests.support.drift import SHOP, capture, recorded, set_drift


def workspace_of(trial):
    return trial.project.dispatcher.session.workspace


def exchanges_kept(trial):
    return len(list(workspace_of(trial).kept(TrafficStore).recordings(0)))


def word(number):
    """Letters alone, which drift does not take for an id."""
    return "field" + "".join("abcdefghij"[int(digit)] for digit in str(number))


async def drift_of(trial, *exchanges):
    """A batch at a time, since the capture keeps only so many."""
    set_drift(trial.project, warmupSamples=2, warmupHours=0)
    for start in range(0, len(exchanges), 5000):
        capture(trial.project, *exchanges[start : start + 5000])
        report = await trial.project.call("drift_events")
    return report


@bounds("historyBodyBytes", 100_000)
async def long_body(trial):
    trial.api.on("/", Reply("x" * trial.most * 2))
    await send(trial.project, trial.api.url)
    kept = await trial.project.call("read_response", history_id="last")
    assert (kept["bodyState"], kept["totalCharacters"]) == ("cut", trial.most)


@bounds("historyBytes", MEGABYTE)
async def large_history(trial):
    size = min(trial.most // 4, 8 * MEGABYTE)
    trial.api.on("/", Reply("x" * size))
    for _ in range(trial.most // size + 2):
        await send(trial.project, trial.api.url)
    await trial.project.restart()
    assert 0 < (await trial.project.call("history_list"))["total"] <= trial.most // size


@bounds("historyDays", 1)
async def old_history(trial):
    for days in (trial.most + 0.5, trial.most - 0.5):
        sent = await send(trial.project, trial.api.url)
        change = "UPDATE history SET time = ? WHERE history_id = ?"
        workspace_of(trial).database.rows(change, [timestamp(ago=timedelta(days=days)), sent["historyId"]])
    await trial.project.restart()
    assert [it["historyId"] for it in (await trial.project.call("history_list"))["items"]] == [
        sent["historyId"]
    ]


@refuses("triagedFailures", 2)
async def many_failures(trial):
    failing = {"url": trial.api.url, "assertions": [{"type": "status", "expected": 500}]}
    save_requests(trial.project, {"first": failing, "second": failing, "third": failing})
    await trial.project.call("run_collection", collection="api", iterations=trial.most // 3 + 1)
    return await trial.project.call("ai_triage_run", no_ai=True)


@bounds("capturedExchanges", 3)
async def many_exchanges(trial):
    capture(trial.project, *(recorded("/") for _ in range(trial.most + 2)))
    assert exchanges_kept(trial) == trial.most


@bounds("capturedBytes", 400_000)
async def large_exchanges(trial):
    size = min(trial.most // 10, MEGABYTE)
    for _ in range(trial.most // size + 2):
        capture(trial.project, recorded("/", "x" * size))
    assert 0 < exchanges_kept(trial) < trial.most // size


@bounds("capturedBodyBytes", 100)
async def long_captured_body(trial):
    trial.project.write({"long.har": har(entry("GET", SHOP, "x " * trial.most))})
    await trial.project.call("debugger_session", action="open", path="long.har", confirm=True)
    ((_, kept),) = workspace_of(trial).kept(TrafficStore).recordings(0)
    assert (kept.body_state, 0 < len(kept.body) <= trial.most) == ("cut", True)


@bounds("driftBodyBytes", 100)
async def long_changed_body(trial):
    usual = [recorded("/", {"id": 1}) for _ in range(2)]
    report = await drift_of(
        trial, *usual, recorded("/", {"id": "x" * trial.most}), recorded("/", {"id": [1]})
    )
    assert ["array" in str(event) and "string" not in str(event) for event in report["events"]] == [True]


@bounds("driftPlaces", 5)
async def wide_body(trial):
    body = {word(outer): {word(inner): 1 for inner in range(20)} for outer in range(20)}
    await drift_of(trial, *(recorded("/", {word(part): body for part in range(3)}) for _ in range(2)))
    await trial.project.run(freeze_baselines)
    assert 0 < trial.project.read("baselines/shop-example.yaml").count("$") <= trial.most


@refuses("driftBaselines", 2)
async def many_upstreams(trial):
    return await drift_of(trial, *(recorded(f"https://{word(it)}.example/") for it in range(trial.most + 1)))


@bounds("driftFindings", 2)
async def many_findings(trial):
    changes = ({"id": 1}, {"id": 1}, {"id": "one"})
    hosts = [f"https://{word(number)}.example/" for number in range(trial.most + 2)]
    await drift_of(trial, *(recorded(host, body) for host in hosts for body in changes))
    assert len(workspace_of(trial).kept(Ledger).events()) == trial.most


@bounds("driftExchanges", 3)
async def many_observations(trial):
    for start in range(0, trial.most + 2, 5000):
        await drift_of(trial, *(recorded("/") for _ in range(min(5000, trial.most + 2 - start))))
    assert workspace_of(trial).kept(Ledger)._rows("SELECT count(*) FROM seen")[0][0] == trial.most
