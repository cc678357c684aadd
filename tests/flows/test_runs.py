"""Runs of several files: suites, filters, shards, reruns, and starting from the middle."""

import asyncio
import threading

import pytest

from sendoff.model.errors import UsageError
from sendoff.model.events import RunEvent, StepPaused
from sendoff.operations.areas.flow_running import RunTestsFromApp, run_tests_from_app, steer_run
from tests.support.api import Reply
from tests.support.flows import Flows, outcomes
from tests.support.project import PERSON

OK = "assertions: [{ type: status, expected: 200 }]"
ORDER = f"""
    tests:
      - {{ id: login, url: "{{{{baseUrl}}}}/login", extract: {{ token: $.token }} }}
      - {{ id: create, url: "{{{{baseUrl}}}}/create", extract: {{ id: $.id }} }}
      - {{ id: aside, url: "{{{{baseUrl}}}}/aside" }}
      - id: pay
        tags: money
        url: "{{{{baseUrl}}}}/pay/{{{{id}}}}"
        auth: {{ type: bearer, token: "{{{{token}}}}" }}
        {OK}
      - {{ id: receipt, dependsOn: pay, if: id === 1, url: "{{{{baseUrl}}}}/receipt" }}
      - {{ id: clean, finally: true, url: "{{{{baseUrl}}}}/clean/{{{{id}}}}" }}
"""


def getting(path: str) -> str:
    return f'url: "{{{{baseUrl}}}}/{path}"\n{OK}\n'


@pytest.fixture
def order(flows: Flows) -> Flows:
    flows.write(order=ORDER)
    flows.api.on("/login", Reply({"token": "t-9f8e7d6c5b"}, headers={"Set-Cookie": "sid=c-1a2b3c4d"}))
    flows.answer("/create", {"id": 1}, {"id": 2})
    return flows


async def test_files_run_at_once_each_with_its_own_variables_and_cookies(flows: Flows) -> None:
    both = threading.Barrier(2, timeout=20)
    flows.api.on(
        "/meet",
        lambda seen: Reply(
            {"who": seen.target[-1], "at": both.wait()}, headers={"Set-Cookie": f"who={seen.target[-1]}"}
        ),
    )
    for who in "ab":
        first = {"url": f"{{{{baseUrl}}}}/meet?{who}", "extract": {"who": "$.who"}}
        flows.write(**{who: {"tests": [first, {"url": "{{baseUrl}}/then/{{who}}"}]}})

    await flows.run()

    cookies = {seen.path: seen.header("Cookie") for seen in flows.api.received}
    assert cookies == {"/meet": None, "/then/a": "who=a", "/then/b": "who=b"}


async def test_a_broken_file_fails_the_run_and_the_others_still_run(flows: Flows) -> None:
    flows.write(
        good=getting("good"),
        typo="tests:\n  - name: A\n    ulr: x\n",
        loop="tests: [{ id: a, dependsOn: a, ms: 1 }]",
    )

    report = await flows.run(name="good")

    assert (report.verdict, report.passed) == ("ERROR", 1)
    assert sorted(failure.messages[0][:62] for failure in report.failures) == [
        "tests/loop.yaml:1: These steps wait for each other: a → a. A s",
        'tests/typo.yaml:3: Unknown key "ulr". Did you mean "url"?',
    ]


async def test_a_suite_hands_its_setup_s_values_on_and_always_tears_down(flows: Flows) -> None:
    flows.api.on("/in", Reply({"id": "u1"}, headers={"Set-Cookie": "sid=one"}))
    flows.project.write(
        {
            "tests/api/in.yaml": getting("in") + "extract: { user: $.id }",
            "tests/api/a.yaml": getting("a/{{user}}") + "tags: [smoke]",
            "tests/api/b.yaml": getting("b"),
            "tests/api/out.yaml": getting("out"),
            "tests/api/all.suite.yaml": """
                environment: Local
                setup: in.yaml
                tests: ["*.yaml"]
                teardown: out
                tags: SMOKE
            """,
        }
    )

    passed = await flows.run(paths="api/all.suite.yaml", environment=None)
    assert (passed.name, flows.paths, flows.api.received[1].header("Cookie")) == (
        "all",
        ["/in", "/a/u1", "/out"],
        "sid=one",
    )

    flows.api.received.clear()
    flows.api.on("/in", Reply(status=500))
    failed = await flows.run(paths="all")
    assert flows.paths == ["/in", "/out"]
    assert [(it.phase, it.status) for it in failed.passes] == [
        ("setup", "failed"),
        ("test", "skipped"),
        ("teardown", "passed"),
    ]


async def test_a_cancelled_suite_still_tears_down(flows: Flows) -> None:
    flows.write(slow="{ id: slow, ms: 10m }", out=getting("out"), **{"x.suite": "tests: slow\nteardown: out"})

    report = await flows.run(paths="x.suite.yaml", listener=flows.cancelling_at("slow"))

    assert (report.state, flows.paths) == ("cancelled", ["/out"])


async def test_a_filter_brings_along_what_its_steps_need(order: Flows) -> None:
    report = await order.run(tags=["money"])

    assert list(outcomes(report)) == ["login", "create", "pay", "clean"]
    with pytest.raises(UsageError, match="nothing to run"):
        await order.run(tags=["nope"])


async def test_shards_share_out_every_file_and_row_once(flows: Flows) -> None:
    flows.project.write({"datasets/n.csv": "n\n1\n2\n3\n4\n5\n"})
    flows.write(a=getting("a"), b=getting("b/{{n}}") + "data: n.csv", c=getting("c"))

    sizes = [len((await flows.run(shard=f"{number}/3")).passes) for number in (1, 2, 3)]

    assert (sizes, sorted(flows.paths)) == ([3, 2, 2], ["/a", *(f"/b/{n}" for n in range(1, 6)), "/c"])


async def test_a_rerun_takes_only_the_rows_and_steps_that_failed(flows: Flows) -> None:
    flows.project.write({"datasets/n.csv": "n\n1\n2\n3\n"})
    flows.api.on("/check/2", Reply(status=500))
    steps = [
        {"url": "{{baseUrl}}/other"},
        {"url": "{{baseUrl}}/check/{{n}}", "assertions": [{"type": "status", "expected": 200}]},
    ]
    await flows.run({"tests": steps}, data="datasets/n.csv")
    flows.api.received.clear()
    flows.api.on("/check/2", Reply())

    again = await flows.run(rerun_failed=True, environment=None)

    assert (again.verdict, flows.paths) == ("CLEAN", ["/check/2"])
    with pytest.raises(UsageError, match="No failures"):
        await flows.run(rerun_failed=True)


async def test_a_replay_starts_where_the_run_failed_with_its_values_secrets_and_cookies(order: Flows) -> None:
    order.api.on("/pay/1", Reply(status=500))
    failed = await order.run()
    await order.project.restart()
    order.api.received.clear()
    order.api.on("/pay/1", Reply())

    replayed = await order.run(paths="order", seed_run_id=failed.run_id)

    assert order.paths == ["/pay/1", "/receipt", "/clean/1"]
    assert [order.api.received[0].header(name) for name in ("Authorization", "Cookie")] == [
        "Bearer t-9f8e7d6c5b",
        "sid=c-1a2b3c4d",
    ]
    assert list(outcomes(replayed).values())[:3] == ["seed"] * 3
    assert "may have removed" in replayed.warnings[0]

    order.api.received.clear()
    await order.run(paths="order", step="pay", seed_run_id="last")
    assert order.paths == ["/pay/1"]


async def test_a_secret_that_was_not_kept_is_fetched_again(order: Flows, no_keyring: None) -> None:
    await order.run()
    await order.project.restart()
    order.api.received.clear()

    report = await order.run(paths="order", from_step="pay")

    assert order.paths == ["/login", "/pay/1", "/receipt", "/clean/1"]
    assert '"login" was run again' in report.warnings[0]


async def test_a_seed_from_another_environment_is_refused(order: Flows) -> None:
    order.project.write({"environments/other.yaml": "name: Other"})
    first = await order.run()

    with pytest.raises(UsageError, match="another environment"):
        await order.run(paths="order", from_step="pay", seed_run_id=first.run_id, environment="Other")


async def test_a_breakpoint_holds_the_run_and_stepping_goes_one_at_a_time(order: Flows) -> None:
    pauses, dispatcher = asyncio.Queue[StepPaused](), order.project.dispatcher

    def listen(event: RunEvent) -> None:
        if isinstance(event, StepPaused):
            pauses.put_nowait(event)

    arguments = RunTestsFromApp(environment="Local", breakpoints=("aside",))
    running = asyncio.create_task(dispatcher.run(run_tests_from_app, arguments, PERSON, listen))
    first = await pauses.get()
    assert ({it.name: it.value for it in first.variables}, order.paths) == (
        {"token": "***", "id": "1"},
        ["/login", "/create"],
    )

    await order.project.run(steer_run, run_id=first.run_id, resume="step")
    assert ((await pauses.get()).key, order.paths[-1]) == ("pay", "/aside")

    dispatcher.session.runs[first.run_id].cancel()
    assert ((await running).state, order.paths[-1]) == ("cancelled", "/clean/1")


async def test_a_path_cannot_lead_out_of_tests(flows: Flows) -> None:
    flows.project.write({"elsewhere.yaml": getting("x"), "tests/.hidden/a.yaml": getting("x")})
    (flows.project.root / "tests/link.yaml").symlink_to(flows.project.root / "elsewhere.yaml")

    for path in (
        "../elsewhere.yaml",
        "elsewhere.yaml",
        "link.yaml",
        ".hidden/a.yaml",
        str(flows.project.root / "elsewhere.yaml"),
    ):
        with pytest.raises(UsageError, match="no test file"):
            await flows.run(paths=path)
