import asyncio
import threading

import pytest

from sendoff.engine.pipeline import SendOptions
from sendoff.engine.plan import Plan
from sendoff.engine.runner import Runner
from sendoff.model.documents import Request
from sendoff.model.errors import ExitCode, UsageError
from sendoff.model.events import RequestFinished, RequestStarted, RunFinished, RunStarted
from sendoff.model.tree import Step
from sendoff.operations.areas.running import RunCollection, run_collection
from tests.engine.sending import failure, refusing, save_requests
from tests.support.api import Reply
from tests.support.project import PERSON

IS_OK = [{"type": "status", "expected": 200}]


def save(project, api, *paths: str) -> None:
    save_requests(project, {path: {"url": f"{api.url}/{path}", "assertions": IS_OK} for path in paths})


def paths_sent(api) -> list[str]:
    return [seen.path.removeprefix("/") for seen in api.received]


async def run(project, events: list | None = None, **arguments):
    listener = (events if events is not None else []).append
    return await project.dispatcher.run(
        run_collection, RunCollection(collection="api", **arguments), PERSON, listener
    )


async def test_events_come_in_pairs_between_a_first_and_a_last(project, api):
    save(project, api, "a", "orders/b")
    events = []

    report = await run(project, events, iterations=2)

    assert list(map(type, events)) == [RunStarted, *[RequestStarted, RequestFinished] * 4, RunFinished]
    assert (events[0].planned, events[0].iterations, events[0].run.state) == (4, 2, "running")
    assert [(event.name, event.folder, event.iteration) for event in events[1:-1:2]] == [
        ("a", "", 1),
        ("b", "orders", 1),
        ("a", "", 2),
        ("b", "orders", 2),
    ]
    assert [event.result for event in events[2::2]] == report.results
    assert (events[-1].run.state, events[-1].run.verdict) == ("finished", "CLEAN")


async def test_requests_run_in_their_order_and_pass_values_and_cookies_on(project, api):
    api.on("/login", Reply({"id": 7}, headers={"Set-Cookie": "visit=1"}))
    login = {"order": "a0", "url": f"{api.url}/login", "extract": {"id": "$.id"}}
    save_requests(project, {"z": login, "a": {"order": "a1", "url": api.url + "/users/{{id}}"}})

    await run(project)

    assert (paths_sent(api), api.received[1].header("Cookie")) == (["login", "users/7"], "visit=1")


@pytest.mark.parametrize(
    ("iterations", "sent"),
    [(None, ["007", "{{b}}"]), (1, ["007"]), (3, ["007", "{{b}}", "{{b}}"])],
)
async def test_each_row_is_an_iteration_and_the_last_is_used_again(project, api, iterations, sent):
    project.write({"rows.csv": "id\n007\n{{b}}\n"})
    echoes_it = [{"type": "equals", "path": "$.body", "expected": "{{id}}"}]
    save_requests(project, {"a": {"url": api.url, "body": "{{id}}", "assertions": echoes_it}})

    report = await run(project, data="rows.csv", iterations=iterations)

    assert [seen.body.decode() for seen in api.received] == sent
    assert (report.verdict, report.totals.checks) == ("CLEAN", len(sent))


@pytest.mark.parametrize(("bail", "sent"), [(True, ["a", "b"]), (False, ["a", "b", "c"] * 2)])
async def test_a_failure_stops_a_run_only_with_bail(project, api, bail, sent):
    save(project, api, "a", "b", "c")
    api.on("/b", Reply(status=500))

    report = await run(project, bail=bail, iterations=2)

    assert (paths_sent(api), report.state, report.verdict) == (sent, "finished", "FINDINGS")


@pytest.mark.parametrize(("bail", "sent"), [(True, []), (False, ["b"])])
async def test_so_does_a_request_that_gets_no_response(project, api, bail, sent):
    save(project, api, "b")
    with refusing() as address:
        save_requests(project, {"a": {"url": address}})
        report = await run(project, bail=bail)

    assert (paths_sent(api), report.verdict) == (sent, "ERROR")
    assert "refused the connection" in report.failures[0].messages[0]


async def test_a_broken_file_fails_the_run_and_the_rest_is_still_sent(project, api):
    save(project, api, "b")
    project.write({"collections/api/a.yaml": f"url: {api.url}\nheadres: {{}}"})

    report = await run(project)

    assert (paths_sent(api), report.verdict) == (["b"], "ERROR")
    assert "collections/api/a.yaml:2" in report.failures[0].messages[0]


@pytest.mark.parametrize(
    ("folder", "sent"),
    [("Orders", {"orders/b", "orders/old/c"}), ("orders/old", {"orders/old/c"}), ("a", {"a"})],
)
async def test_a_folder_runs_alone_and_still_inherits(project, api, folder, sent):
    save(project, api, "a", "orders/b", "orders/old/c", "users/old/d")
    project.write({"collections/api/_collection.yaml": {"headers": {"X-Shop": "1"}}})

    await run(project, folder=folder)

    assert {(seen.path[1:], seen.header("X-Shop")) for seen in api.received} == {(path, "1") for path in sent}


async def test_an_unknown_folder_is_not_an_empty_pass(project, api):
    save(project, api, "orders/a")

    problem = await failure(run(project, folder="order"))

    assert (problem.code, problem.hint) == ("not_found", 'Did you mean "orders"?')


@pytest.mark.parametrize("folder", ["", "empty"])
async def test_a_run_of_nothing_is_an_error(project, folder):
    project.write({"collections/api/empty/_folder.yaml": {"name": "Empty"}})

    with pytest.raises(UsageError, match='There is nothing to run in "api"') as raised:
        await run(project, folder=folder)

    assert raised.value.exit_code is ExitCode.BAD_USAGE


@pytest.mark.parametrize("stop", ["cancel the call", "cancel_run", "close"])
async def test_a_stopped_run_still_ends_with_its_last_event_and_keeps_its_results(project, api, stop):
    save(project, api, "a", "b", "c")
    arrived, events = api.stall("/b"), []
    running = asyncio.create_task(run(project, events))
    await asyncio.to_thread(arrived.wait, 10)

    if stop == "cancel the call":
        running.cancel()
    else:
        await (project.close() if stop == "close" else project.call("cancel_run", run_id="last"))
    await asyncio.wait([running])

    last, kept = events[-1].run, await project.call("get_run", run_id="last")
    assert (type(events[-1]), last.state, last.verdict, last.exit_code) == (
        RunFinished,
        "cancelled",
        "ERROR",
        3,
    )
    assert (kept["state"], [result["name"] for result in kept["items"]]) == ("cancelled", ["a"])
    assert paths_sent(api) == ["a", "b"]


async def test_a_run_can_be_stopped_during_its_delay(project, api):
    save(project, api, "a", "b")
    events = []

    def stop_after_one(event):
        events.append(event)
        if isinstance(event, RequestFinished):
            running.cancel()

    arguments = RunCollection(collection="api", delay_ms=600_000)
    running = asyncio.create_task(project.dispatcher.run(run_collection, arguments, PERSON, stop_after_one))
    await asyncio.wait([running])

    assert (paths_sent(api), events[-1].run.state) == (["a"], "cancelled")


async def test_a_run_that_is_cancelled_before_it_begins_has_a_last_event_too(project, api):
    events = []
    runner = Runner(
        project.dispatcher.session, PERSON, SendOptions(), Plan("One", [Step(Request(url=api.url))])
    )

    task = runner.start(events.append)
    task.cancel()
    await asyncio.wait([task])

    assert [event.run.state for event in events if isinstance(event, RunFinished)] == ["cancelled"]
    assert api.received == []


def going_to(target: str, *, times: int = 1) -> str:
    return (
        "const seen = pm.variables.get('seen') ?? 0; pm.variables.set('seen', seen + 1);"
        f"if (seen < {times}) pm.execution.setNextRequest({target});"
    )


@pytest.mark.parametrize(
    ("script", "sent", "is_warned"),
    [
        (going_to("'a'", times=2), "aaabcd", False),
        (going_to("'twin'"), "ad", False),
        (going_to("'both'"), "acd", False),
        (going_to("null"), "a", False),
        (going_to("'nowhere'"), "a", True),
    ],
    ids=["loop", "the last of a name", "an id before a name", "null", "unknown"],
)
async def test_a_script_chooses_the_next_request_as_in_newman(project, api, script, sent, is_warned):
    keys = {
        "a": {"testScript": script},
        "b": {"name": "both"},
        "c": {"name": "twin", "id": "both"},
        "d": {"name": "twin"},
    }
    save_requests(project, {path: {"url": f"{api.url}/{path}"} | more for path, more in keys.items()})

    report = await run(project)

    assert "".join(paths_sent(api)) == sent
    assert any('"nowhere"' in warning for warning in report.warnings) == is_warned


async def test_parallel_iterations_are_in_flight_together_and_keep_their_own_values(project, api):
    together = threading.Barrier(3, timeout=30)
    api.on("/a", lambda seen: (together.wait(), Reply({"id": seen.target[-1]}))[1])
    first = {"url": api.url + "/a?{{row}}", "extract": {"id": "$.id"}}
    save_requests(project, {"a": first, "b": {"url": api.url + "/b{{row}}{{id}}", "assertions": IS_OK}})
    project.write({"rows.csv": "row\n1\n2\n3\n4\n5\n6\n"})

    report = await run(project, data="rows.csv", parallel=3)

    assert report.verdict == "CLEAN"
    assert sorted(paths_sent(api))[6:] == ["b11", "b22", "b33", "b44", "b55", "b66"]


async def test_a_script_error_is_among_the_failures(project, api):
    save_requests(project, {"a": {"url": api.url, "testScript": "missing()"}})

    (failed,) = (await run(project)).failures

    assert "missing is not defined" in failed.messages[0]


async def test_a_rerun_sends_what_failed_with_its_row_until_nothing_is_left(project, api):
    api.on("/b2", Reply(status=500))
    save(project, api, "a{{row}}", "b{{row}}")
    project.write({"rows.csv": "row\n1\n2\n3\n"})
    await run(project, data="rows.csv")
    api.routes.clear()
    api.received.clear()

    report = await run(project, data="rows.csv", rerun_failed=True)

    assert (paths_sent(api), report.verdict) == (["b2"], "CLEAN")
    assert (await failure(run(project, data="rows.csv", rerun_failed=True))).code == "nothing_to_rerun"


@pytest.mark.parametrize(
    ("first", "said"), [({"bail": True}, "stopped early"), ({"iterations": 2}, "not in this run")]
)
async def test_a_rerun_says_what_it_leaves_out(project, api, first, said):
    api.on("/a", Reply(status=500))
    save(project, api, "a", "b")
    await run(project, **first)

    report = await run(project, rerun_failed=True)

    assert [warning for warning in report.warnings if said in warning]


@pytest.mark.parametrize(
    ("shard", "code"), [("0/2", "invalid_arguments"), ("3/2", "invalid_arguments"), ("2/2", "empty_run")]
)
async def test_a_shard_that_cannot_hold_anything_is_refused(project, api, shard, code):
    save(project, api, "a")

    assert (await failure(run(project, shard=shard))).code == code
