"""One run of a monitor, its alerts, and the figures that follow."""

import asyncio
import threading
from dataclasses import replace

import pytest

from sendoff.model.errors import NetworkError, RefusedError, UsageError
from sendoff.model.monitors import seconds_in, uptime_of
from tests.support.api import Reply
from tests.support.monitors import HEALTH, Watch
from tests.support.project import AGENT


async def test_an_alert_goes_out_once_after_so_many_failures_and_once_on_recovery(watch: Watch) -> None:
    await watch.save(webhook="{{baseUrl}}/hook", alert_after=2)

    results = await watch.run_answering(500, 200, 500, 500, 500, 200, 200)

    alerts = {number: result["alert"] for number, result in enumerate(results, 1) if "alert" in result}
    assert alerts == {4: "failing", 6: "recovered"}
    failing, recovered = watch.alerts
    assert (failing["event"], failing["failuresInARow"], recovered["event"]) == ("failing", 2, "recovered")
    assert failing["environment"] == "Local"
    assert failing["text"].startswith('"Up" has failed 2 times in a row. health')


async def test_a_webhook_can_be_tried_without_a_run(watch: Watch) -> None:
    await watch.save(webhook="{{baseUrl}}/hook")

    tried = await watch.project.call("try_monitor_alert", monitor="Up")
    watch.api.on("/hook", Reply(status=404))
    with pytest.raises(NetworkError, match="answered with 404"):
        await watch.project.call("try_monitor_alert", monitor="Up")

    assert tried == {"monitor": "Up", "delivered": True}
    assert [it["event"] for it in watch.alerts] == ["test", "test"]
    assert (await watch.project.call("monitor_results", monitor="Up"))["items"] == []


async def test_an_alert_that_was_not_delivered_is_tried_again_and_needs_attention(watch: Watch) -> None:
    await watch.save(webhook="{{baseUrl}}/hook")
    watch.api.on("/hook", Reply(status=503))
    (lost,) = await watch.run_answering(500)
    findings = (await watch.project.call("what_needs_attention"))["items"]
    watch.api.on("/hook", Reply())
    (again,) = await watch.run_answering(500)

    assert (lost["alertError"], again["alert"]) == ("The webhook answered with 503.", "failing")
    assert [(it["kind"], it["level"], it["place"]) for it in findings] == [("monitor", "error", "Up")]
    assert "not delivered" in findings[0]["message"]


async def test_a_response_s_words_stay_words_in_an_alert(
    watch: Watch, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "k-83jd02kd9")
    watch.write(health='url: "{{baseUrl}}/say"\nassertions: [{ type: equals, path: $.say, expected: hi }]')
    watch.answer("/say", {"say": "<!channel> {{key}} k-83jd02kd9"})
    await watch.save(webhook="{{baseUrl}}/hook")

    await watch.project.call("run_monitor", monitor="Up")

    assert '"&lt;!channel&gt; {{key}} ***"' in watch.alerts[0]["text"]
    assert watch.alerts[0]["allowed_mentions"] == {"parse": []}


async def test_without_checks_an_error_status_is_down_and_a_good_one_proves_nothing(watch: Watch) -> None:
    watch.write(health='url: "{{baseUrl}}/health"')
    await watch.save()

    results = await watch.run_answering(200, 503)

    assert [(it["status"], it["verdict"]) for it in results] == [
        ("unchecked", "UNVERIFIABLE"),
        ("failed", "FINDINGS"),
    ]
    uptime = await watch.project.call("monitor_uptime", monitor="Up", days=2)
    assert (uptime["runs"], uptime["uptime"], [day["runs"] for day in uptime["days"]]) == (2, 0, [0, 2])


async def test_a_collection_s_monitor_leaves_the_person_s_values_alone_and_names_the_culprit(
    watch: Watch,
) -> None:
    watch.project.write(
        {
            "collections/shop/a.yaml": 'id: a\nname: First\nurl: "{{baseUrl}}/a"\nextract: { id: $.target }',
            "collections/shop/b.yaml": 'id: b\nname: Second\nurl: "{{baseUrl}}/health?{{id}}"',
        }
    )
    await watch.save(collection="shop")
    await watch.run_answering(200, 502, 200)

    requests = (await watch.project.call("monitor_requests", monitor="Up"))["items"]
    results = await watch.project.call("monitor_results", monitor="Up", limit=2)

    assert [(it["name"], it["failures"], it["sends"]) for it in requests] == [
        ("Second", 1, 3),
        ("First", 0, 3),
    ]
    assert requests[0]["latestFailure"] == "It was answered with 502."
    assert ([it["status"] for it in results["items"]], results["nextCursor"]) == (
        ["unchecked", "failed"],
        "2",
    )
    session = watch.project.dispatcher.session
    assert session.current_values.read(session.workspace.environment("Local")) == {}


async def test_a_suite_keeps_its_own_environment_unless_another_is_chosen(watch: Watch) -> None:
    watch.project.write(
        {
            "tests/all.suite.yaml": {"environment": "Local", "tests": ["health.yaml"]},
            "environments/other.yaml": {"name": "Other"},
            "monitors/by-hand.yaml": {"every": 5, "testFile": "all.suite.yaml"},
        }
    )
    await watch.project.call("set_environment", environment="Other")

    saved = [await watch.save(test_file="all.suite.yaml", environment=it) for it in (None, "Other")]
    by_hand = await watch.project.call("run_monitor", monitor="by-hand")

    assert [it["environment"] for it in saved] == ["Local", "Other"]
    assert by_hand["verdict"] == "CLEAN"


async def test_requests_are_looked_for_in_the_monitor_s_folder_alone(watch: Watch) -> None:
    monitor = {"every": 5, "collection": "shop", "folder": "a", "requests": ["Get"], "environment": "Local"}
    requests = {f"collections/shop/{it}/get.yaml": {"name": "Get", "url": "{{baseUrl}}/" + it} for it in "ab"}
    watch.project.write(requests | {"monitors/up.yaml": monitor})

    await watch.project.call("run_monitor", monitor="up")

    assert watch.paths == ["/a"]


async def test_a_pipeline_of_the_last_run_passes_over_a_monitor_s(watch: Watch) -> None:
    watch.write(mine=HEALTH)
    await watch.project.call("run_tests", paths=["mine"], environment="Local")
    await watch.save()
    await watch.run_answering(200)

    assert "tests/mine.yaml" in (await watch.project.call("ci_config", run_id="last"))["command"]


async def test_a_monitor_whose_file_is_gone_fails_and_is_listed_as_broken(watch: Watch) -> None:
    await watch.save()
    (watch.project.root / "tests/health.yaml").unlink()

    (result,) = await watch.run_answering(200)
    (listed,) = (await watch.project.call("list_monitors"))["items"]

    assert (result["status"], result["verdict"], "runId" in result) == ("failed", "ERROR", False)
    assert (listed["state"], listed["problem"]["code"]) == ("broken", "not_found")


async def test_a_run_past_its_time_limit_fails(watch: Watch) -> None:
    watch.write(health="ms: 10m")
    await watch.save(timeout="20ms")

    (result,) = await watch.run_answering(200)

    assert (result["status"], result["reason"]) == ("failed", "It was stopped at its time limit of 20 ms.")


async def test_a_slow_run_outlives_an_agent_s_call_and_is_not_started_twice(watch: Watch) -> None:
    await watch.save()
    release = threading.Event()
    watch.api.on("/health", lambda _: Reply({"wasReleased": release.wait(20)}))

    going = await watch.project.call("run_monitor", replace(AGENT, patience=0.01), monitor="Up")
    with pytest.raises(UsageError, match="is running now"):
        await watch.project.call("run_monitor", monitor="Up")
    release.set()
    while not (results := await watch.project.call("monitor_results", monitor="Up"))["items"]:
        await asyncio.sleep(0.01)

    assert (going["verdict"], "result" in going) == ("UNVERIFIABLE", False)
    assert [it["status"] for it in results["items"]] == ["passed"]


async def test_a_webhook_with_a_key_in_it_is_kept_out_of_the_file(watch: Watch) -> None:
    with pytest.raises(RefusedError, match="holds a key"):
        await watch.save(webhook="https://chat.example/services/T01/B02/x9Kq2mZt7LwPb4Rn8Vc1Ys6D")

    assert not (watch.project.root / "monitors").exists()


async def test_deleting_a_monitor_takes_its_results_along(watch: Watch) -> None:
    await watch.save()
    await watch.run_answering(500)
    deleted = await watch.project.call("delete_monitor", monitor="Up", confirm=True)

    assert (deleted["name"], deleted["path"]) == ("Up", "monitors/up.yaml")
    assert (await watch.save())["state"] == "waiting"


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("15", 900), ("90s", 90), ("15M", 900), ("2 hours", 7200), ("1 Day", 86_400), ("5 mins", 300)],
)
def test_intervals_are_read_as_people_write_them(written: str, seconds: int) -> None:
    assert seconds_in(written) == seconds


@pytest.mark.parametrize("written", ["0", "5s", "500ms", "hourly", "*/5 * * * *", "9999999d"])
async def test_another_interval_is_refused_with_the_way_to_write_it(watch: Watch, written: str) -> None:
    with pytest.raises(UsageError, match=r"15m|at least 10 seconds"):
        await watch.save(every=written)


def test_one_failure_in_a_million_is_not_full_uptime() -> None:
    assert (uptime_of(999_999, 1), uptime_of(5, 0), uptime_of(0, 0)) == (99.99, 100, None)
