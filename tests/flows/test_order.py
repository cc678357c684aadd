"""Which steps run, and when."""

import threading

from tests.support.api import Reply
from tests.support.flows import Flows, outcomes
from tests.support.project import Project


async def test_the_demo_flow_logs_in_orders_and_cleans_up(sample: Project) -> None:
    report = await sample.call("run_tests", environment="Local")

    assert (report["verdict"], report["passed"], report["totals"]["requests"]) == ("CLEAN", 4, 4)
    assert [result["name"] for result in report["results"]] == [
        "Log in",
        "Create an order",
        "Read it back",
        "Cancel order",
    ]
    assert {value["name"]: value["value"] for value in report["passes"][0]["output"]} == {
        "orderId": "o-1001",
        "totalCents": "1497",
    }


async def test_a_failure_skips_only_the_steps_that_need_it(flows: Flows) -> None:
    flows.answer("/create", {"id": 7}, status=500)
    report = await flows.run("""
        defaults: { vars: { link: "/{{id}}" } }
        tests:
          - id: create
            url: "{{baseUrl}}/create"
            extract: { id: $.id }
            assertions: [{ type: status, expected: 201 }]
          - { id: below, url: "{{baseUrl}}/below", headers: [{ name: X, value: "{{id}}", enabled: false }] }
          - { id: names-it, dependsOn: create, url: "{{baseUrl}}/a" }
          - { id: names-that, dependsOn: names-it, url: "{{baseUrl}}/b" }
          - { id: uses-it, url: "{{baseUrl}}{{link}}" }
          - { id: asks, if: id > 3, url: "{{baseUrl}}/c" }
          - { id: clean, finally: true, dependsOn: create, url: "{{baseUrl}}/remove/{{id}}" }
    """)

    skipped = dict.fromkeys(("names-it", "names-that", "uses-it", "asks"), "failure")
    assert outcomes(report) == {"create": "failed", "below": "unchecked", "clean": "unchecked"} | skipped
    assert flows.paths == ["/create", "/below", "/remove/7"]
    assert (report.verdict, report.totals.requests, report.totals.skipped) == ("FINDINGS", 3, 4)


async def test_clean_up_never_takes_a_value_that_an_earlier_send_left(flows: Flows) -> None:
    flows.answer("/create", {"id": "someone-elses"}, {})
    flows.project.write({"collections/c/create.yaml": 'url: "{{baseUrl}}/create"\nextract: { id: $.id }\n'})
    await flows.project.call("send_request", collection="c", request="create", environment="Local")

    report = await flows.run("""
        tests:
          - { id: create, request: create, skip: Not today }
          - { id: clean, finally: true, method: DELETE, url: "{{baseUrl}}/{{id}}" }
    """)

    assert outcomes(report) == {"create": "skip", "clean": "branch"}
    assert report.results[0].reason == "Not today"


async def test_a_parallel_group_runs_together_and_the_next_step_waits_for_all_of_it(flows: Flows) -> None:
    both = threading.Barrier(2, timeout=20)
    for path in ("/a", "/b"):
        flows.api.on(path, lambda _: Reply({"place": both.wait()}))

    report = await flows.run("""
        tests:
          - { id: first, url: "{{baseUrl}}/first" }
          - { id: a, parallel: g, url: "{{baseUrl}}/a", extract: { a: $.place } }
          - { id: b, parallel: g, url: "{{baseUrl}}/b", extract: { b: $.place } }
          - { id: last, if: a + b == 1, url: "{{baseUrl}}/last" }
    """)

    assert (flows.paths[0], flows.paths[-1]) == ("/first", "/last")
    assert {it.step.key: [value.name for value in it.step.values] for it in report.results} == {
        "first": [],
        "a": ["a"],
        "b": ["b"],
        "last": [],
    }


async def test_a_condition_picks_a_branch_and_a_join_runs_after_either(flows: Flows) -> None:
    flows.answer("/stock", {"left": 0})
    report = await flows.run("""
        tests:
          - { id: stock, url: "{{baseUrl}}/stock" }
          - { id: any, if: body.left > 0 }
          - { id: buy, when: true, url: "{{baseUrl}}/buy", extract: { order: $.target } }
          - { id: pay, dependsOn: buy, url: "{{baseUrl}}/pay" }
          - { id: wish, when: false, url: "{{baseUrl}}/wish" }
          - { id: join, dependsOn: [pay, wish], url: "{{baseUrl}}/join" }
          - { id: track, url: "{{baseUrl}}/{{order}}" }
    """)

    assert flows.paths == ["/stock", "/wish", "/join"]
    assert [key for key, it in outcomes(report).items() if it == "branch"] == ["buy", "pay", "track"]
    assert report.results[1].step.branch is False


async def test_a_condition_that_cannot_be_decided_takes_neither_branch(flows: Flows) -> None:
    report = await flows.run("""
        tests:
          - { id: any, if: stauts == 200 }
          - { id: then, when: true, url: "{{baseUrl}}/a" }
          - { id: else, when: false, url: "{{baseUrl}}/b" }
    """)

    assert outcomes(report) == {"any": "error", "then": "failure", "else": "failure"}
    assert "stauts" in report.failures[0].messages[0]
    assert (report.verdict, flows.paths) == ("ERROR", [])


async def test_bail_stops_the_rest_but_not_the_clean_up(flows: Flows) -> None:
    report = await flows.run(
        """
        tests:
          - { id: bad, url: "{{baseUrl}}/bad", assertions: [{ type: status, expected: 404 }] }
          - { id: next, url: "{{baseUrl}}/next" }
          - { id: clean, finally: true, url: "{{baseUrl}}/clean" }
        """,
        bail=True,
    )

    assert outcomes(report) == {"bad": "failed", "next": "stop", "clean": "unchecked"}


async def test_a_second_cancel_ends_the_clean_up_too(flows: Flows) -> None:
    report = await flows.run(
        """
        tests:
          - { id: slow, ms: 10m }
          - { id: clean, finally: true, url: "{{baseUrl}}/clean" }
          - { id: slow-clean, finally: true, ms: 10m }
          - { id: never, finally: true, url: "{{baseUrl}}/never" }
        """,
        listener=flows.cancelling_at("slow", "slow-clean"),
    )

    assert outcomes(report) == {"slow": "stop", "clean": "unchecked", "slow-clean": "stop", "never": "stop"}
    assert (report.state, report.verdict, report.passes[0].status) == ("cancelled", "ERROR", "cancelled")


async def test_one_cancel_during_the_clean_up_lets_it_finish(flows: Flows) -> None:
    report = await flows.run(
        """
        tests:
          - { id: a, finally: true, url: "{{baseUrl}}/a" }
          - { id: b, finally: true, url: "{{baseUrl}}/b" }
        """,
        listener=flows.cancelling_at("a"),
    )

    assert (report.state, flows.paths) == ("cancelled", ["/a", "/b"])


async def test_a_run_of_only_pauses_and_unchecked_requests_is_not_a_pass(flows: Flows) -> None:
    report = await flows.run('tests: [{ ms: 1 }, { message: hello }, { url: "{{baseUrl}}" }]')

    assert (report.verdict, report.totals.requests, report.totals.unchecked) == ("UNVERIFIABLE", 1, 1)
