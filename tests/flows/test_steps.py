"""What each type of step does, and the keys that any step takes."""

import json

import pytest

from tests.support.api import Reply
from tests.support.flows import Flows, outcomes


def logged(report) -> list[str]:
    return [line.text for result in report.results for line in result.script_logs]


async def test_a_step_is_laid_over_the_saved_request_that_it_names(flows: Flows) -> None:
    flows.project.write(
        {
            "collections/shop/_collection.yaml": "name: Shop\nheaders: { X-Shop: yes }",
            "collections/shop/buy.yaml": """
                name: Buy
                method: POST
                url: "{{baseUrl}}/buy"
                headers: { X-A: saved, X-B: saved }
                json: { n: 1 }
                testScript: console.log("saved")
                assertions: [{ type: status, expected: 200 }]
            """,
        }
    )
    flows.api.on("/gone", Reply(status=404))
    report = await flows.run("""
        defaults: { headers: { X-File: yes } }
        tests:
          - request: Shop / Buy
            headers: { x-b: own }
            json: { n: 1.10 }
            testScript: console.log("own")
            assertions: [{ type: is-json }]
          - { request: Buy, url: "{{baseUrl}}/gone", assertions: [{ type: status, expected: 404 }] }
    """)

    seen = flows.api.received[0]
    assert [seen.header(name) for name in ("X-Shop", "X-File", "X-A", "X-B")] == [
        "yes",
        "yes",
        "saved",
        "own",
    ]
    assert (seen.method, seen.body, logged(report)) == ("POST", b'{"n":1.10}', ["own", "saved"])
    assert (report.verdict, [len(result.checks) for result in report.results]) == ("CLEAN", [2, 1])


async def test_set_script_log_and_assert_hand_typed_values_along(flows: Flows) -> None:
    flows.answer("/cart", {"count": 2, "open": False, "id": 9007199254740993})
    report = await flows.run("""
        tests:
          - { url: "{{baseUrl}}/cart", extract: { count: $.count, open: $.open, id: $.id } }
          - set: { copy: "{{count}}", label: "{{copy}} items", sizes: [1, 2] }
          - script: 'return { twice: pm.variables.get("copy") * 2, seen: pm.response.json().count }'
          - assertions: [{ type: equals, path: $.count, expected: 2 }]
          - subject: variables
            assertions:
              - { type: equals, path: $.twice, expected: 4 }
              - { type: length, path: $.sizes, expected: 2 }
              - { type: not-exists, path: $.baseUrl }
          - { message: "{{label}} {{seen}} {{id}}", if: '!open && copy === 2 && id === "9007199254740993"' }
    """)

    assert (report.verdict, logged(report)) == ("CLEAN", ["2 items 2 9007199254740993"])
    assert report.totals.requests == 1


async def test_only_a_set_with_a_wider_scope_outlives_the_run(flows: Flows) -> None:
    await flows.run("""
        tests:
          - { url: "{{baseUrl}}/a", extract: { taken: $.target } }
          - { set: { kept: "{{taken}}" }, scope: environment }
    """)

    session = flows.project.dispatcher.session
    assert list(session.current_values.read(session.workspace.environment("Local"))) == ["kept"]


@pytest.mark.parametrize(
    "condition",
    [
        'status == 200 && headers["CONTENT-type"].includes("json") && response.time >= 0',
        "{{name}}.length > 20",
        '"{{name}}".endsWith("// {{x}}".slice(0, 2)) || true',
        "vars.missing === undefined && !off && {{$randomInt}} >= 0;",
    ],
)
async def test_a_condition_looks_values_up_and_never_runs_them(flows: Flows, condition: str) -> None:
    flows.answer("/name", {"name": '"); throw new Error("ran"); //'})
    tests = [
        {"url": "{{baseUrl}}/name", "extract": {"name": "$.name"}},
        {"id": "it", "if": condition, "ms": 0},
    ]

    report = await flows.run({"tests": tests}, inputs={"off": "false"})

    assert outcomes(report)["it"] == "unchecked"


async def test_for_each_takes_a_list_a_variable_or_a_dataset(flows: Flows) -> None:
    flows.answer("/list", {"items": [{"at": {"id": "{{baseUrl}}"}}, {"at": {"id": 2}}], "none": []})
    flows.project.write({"datasets/people.csv": "name;zip\nAda;007\n"})
    report = await flows.run("""
        tests:
          - { url: "{{baseUrl}}/list", extract: { items: $.items, none: $.none } }
          - { message: "{{$index}} {{$item.at.id}}", forEach: "{{items}}" }
          - { message: "{{$item}}", forEach: [a, "{{none}}", 3], if: $item != "a" }
          - { message: "{{$item.name}} {{$item.zip}}", forEach: people.csv }
          - { message: "again {{$index}}", repeat: 2 }
          - { id: empty, message: never, forEach: "{{none}}" }
          - { id: odd, message: never, forEach: "{{baseUrl}}", dependsOn: empty }
    """)

    assert logged(report) == ["0 {{baseUrl}}", "1 2", "[]", "3", "Ada 007", "again 0", "again 1"]
    assert (outcomes(report)["empty"], report.failures[0].name) == ("branch", "odd")
    assert "needs a list" in report.failures[0].messages[0]


async def test_until_polls_and_checks_only_the_last_response(flows: Flows) -> None:
    flows.answer("/job", {}, {"state": "busy"}, {"state": "done", "size": 3})
    report = await flows.run("""
        type: wait
        url: "{{baseUrl}}/job"
        until: { if: vars.state == "done", every: 1ms, backoff: 2 }
        extract: { state: $.state }
        assertions: [{ type: equals, path: $.size, expected: 3 }]
    """)

    assert (report.verdict, report.results[0].step.polls, report.totals.checks) == ("CLEAN", 3, 2)
    assert (await flows.project.call("recent_failures"))["items"] == []


async def test_until_that_never_holds_is_a_failed_check(flows: Flows) -> None:
    report = await flows.run(
        'url: "{{baseUrl}}/job"\nuntil: { if: status == 204, every: 5ms, timeout: 30ms }'
    )

    assert report.verdict == "FINDINGS"
    assert "status == 204. It was still false after" in report.failures[0].messages[0]


async def test_retries_repeat_a_failure_but_not_a_mistake_in_the_file(flows: Flows) -> None:
    flows.answer("/shaky", {"ok": False}, {"ok": True})
    report = await flows.run(
        """
        tests:
          - { url: "{{baseUrl}}/shaky", assertions: [{ type: equals, path: $.ok, expected: true }] }
          - { url: "{{baseUrl}}/{{nope}}" }
          - { url: "{{baseUrl}}/x", retries: 0, assertions: [{ type: status, expected: 500 }] }
        """,
        retries=3,
    )

    assert [(it.outcome, it.step.attempts) for it in report.results] == [
        ("passed", 2),
        ("error", 1),
        ("failed", 1),
    ]


async def test_a_timeout_ends_a_request_and_any_other_step(flows: Flows) -> None:
    flows.api.stall("/slow")
    report = await flows.run(
        'defaults: { timeout: 20 }\ntests: [{ url: "{{baseUrl}}/slow" }, { ms: 10m, timeout: 5ms }]'
    )

    assert [result.error.code for result in report.results] == ["timeout", "timeout"]


async def test_a_sub_flow_gets_inputs_and_cookies_and_gives_back_its_output(flows: Flows) -> None:
    flows.api.on("/in", Reply({"user": {"id": 5}}, headers={"Set-Cookie": "visit=one"}))
    flows.project.write(
        {
            "tests/parts/sign-in.yaml": """
                tests:
                  - url: "{{baseUrl}}/in?as={{who}}"
                    if: vars.outer === undefined
                    extract: { id: $.user.id }
                output: { userId: "{{id}}" }
            """
        }
    )
    report = await flows.run("""
        tests:
          - set: { outer: ada }
          - id: enter
            file: parts/sign-in
            inputs: { who: "{{outer}}" }
            assertions: [{ type: equals, path: $.userId, expected: 5 }]
          - { url: "{{baseUrl}}/user/{{userId}}", if: vars.id === undefined }
    """)

    assert (flows.paths, flows.api.received[1].header("Cookie")) == (["/in?as=ada", "/user/5"], "visit=one")
    assert [result.step.within for result in report.results] == [[], ["enter"], [], []]
    assert report.verdict == "CLEAN"


async def test_a_sub_flow_fails_its_step_unless_a_retry_passes(flows: Flows) -> None:
    flows.answer("/shaky", 1, 2, 1)
    flows.write(
        inner='id: two\nurl: "{{baseUrl}}/shaky"\nassertions: [{ type: equals, path: $, expected: 2 }]'
    )

    passed = await flows.run("{ file: inner.yaml, retries: 1 }")
    failed = await flows.run("tests: [{ id: a, file: inner.yaml }, { dependsOn: a, ms: 0 }]")

    assert (passed.verdict, failed.verdict, failed.failed, failed.skipped) == ("CLEAN", "FINDINGS", 1, 1)
    assert 'At its step "two"' in failed.passes[0].error


async def test_flows_that_run_each_other_are_refused_before_either_sends(flows: Flows) -> None:
    flows.write(other='tests: [{ url: "{{baseUrl}}" }, { file: flow.yaml }]')

    report = await flows.run("file: other.yaml")

    assert "tests/flow.yaml → tests/other.yaml → tests/flow.yaml" in report.failures[0].messages[0]
    assert flows.paths == []


async def test_a_row_s_cells_and_a_run_s_inputs_are_data(flows: Flows) -> None:
    flows.project.write(
        {"tests/fixtures/rows.json": json.dumps([{"a.b": "{{baseUrl}}", "n": 1}, {"a.b": "x", "n": 2}])}
    )
    report = await flows.run(
        """
        data: fixtures/rows.json
        tests:
          - message: "{{$index}} {{$row.a.b}} {{n}} {{given}}"
            testScript: console.log(Object.keys(pm.iterationData.toObject()).join())
        output: { n: "{{$row.n}}" }
        """,
        inputs={"given": "{{n}}"},
        concurrency=1,
    )

    assert logged(report) == ["0 {{baseUrl}} 1 {{n}}", "a.b,n", "1 x 2 {{n}}", "a.b,n"]
    assert [(it.iteration, it.row["n"], it.output[0].value) for it in report.passes] == [
        (1, "1", "1"),
        (2, "2", "2"),
    ]


async def test_an_output_that_nothing_defines_is_an_error(flows: Flows) -> None:
    report = await flows.run('tests: [{ ms: 0 }]\noutput: { id: "{{idd}}" }')

    assert (report.verdict, report.passes[0].status, report.failures[0].name) == (
        "ERROR",
        "error",
        "output id",
    )
