"""Each rule, with its line."""

from textwrap import dedent

import pytest

from tests.support.flows import Flows
from tests.support.project import Project

CASES = {
    "unknown-key": ("- { ms: 1 }\n- url: x\n  asertions: []", 4, '"assertions"'),
    "unknown-type": ("- type: dely", 2, '"delay"'),
    "unknown-check": (
        "- url: x\n  assertions:\n    - type: exists\n      path: $\n    - type: equal",
        6,
        '"equals"',
    ),
    "unknown-auth": ("- url: x\n  auth: { type: baerer }", 3, '"bearer"'),
    "invalid": ("- ms: soon", 2, '"ms"'),
    "invalid-check": ("- url: x\n  assertions: [{ type: regex, expected: '(' }]", 3, ""),
    "invalid-extract": ("- url: x\n  extract:\n    id: 'header:'", 4, "header:NAME"),
    "syntax": ("- url: x\n  if: status = = 200", 3, "JavaScript"),
    "duplicate-id": ("- { id: a, ms: 1 }\n- { id: a, ms: 1 }", 3, ""),
    "missing-dependency": ("- { id: create, ms: 1 }\n- ms: 1\n  dependsOn: craete", 4, '"create"'),
    "ambiguous-dependency": (
        "- { id: x, name: A, ms: 1 }\n- { id: y, name: A, ms: 1 }\n- { dependsOn: A, ms: 1 }",
        4,
        "",
    ),
    "cycle": ("- { id: a, dependsOn: b, ms: 1 }\n- { id: b, ms: 1 }", 2, "a → b → a"),
    "no-condition": ("- ms: 1\n  when: true", 3, ""),
    "unreachable": (
        "- { id: c, if: '1' }\n- { id: a, when: true, ms: 1 }\n- { when: false, dependsOn: a, ms: 1 }",
        4,
        "both true and false",
    ),
    "never-runs": ("- { id: a, skip: true, ms: 1 }\n- { dependsOn: a, ms: 1 }", 3, ""),
    "no-response": ("- assertions: [{ type: is-json }]", 2, "subject: variables"),
    "used-before-set": (
        "- name: A\n  url: x/{{id}}\n- { name: B, url: x, extract: { id: $.id } }",
        3,
        'before "B"',
    ),
    "undefined-variable": ("- url: x\n  headers:\n    A: '{{baseURL}}'", 4, "{{baseUrl}}"),
    "missing-request": ("- request: Nope", 2, ""),
    "missing-file": ("- ms: 1\n- file: nope.yaml", 3, ""),
}


@pytest.mark.parametrize("rule", CASES)
async def test_each_rule_is_found_on_its_line(flows: Flows, rule: str) -> None:
    steps, line, words = CASES[rule]

    (problem,) = (await flows.project.call("lint_tests", text=f"tests:\n{steps}\n"))["problems"]

    assert (problem["rule"], problem["line"]) == (rule, line)
    assert words in f"{problem['message']} {problem['hint']}"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("name: One\nulr: x\nassertions: [{ type: is-json }]", 2, '"url"'),
        ("name: Many\nsteps:\n  - url: x", 2, '"tests"'),
        ("- url: x", 1, "Put tests: above"),
        ("tests:\n  - orders.yaml", 2, "suite"),
        ("tests:\n  - url: {{baseUrl}}/x", 2, "quotes"),
        ("tests:\n\t- url: x", 2, "tab"),
    ],
)
async def test_a_common_slip_is_named(flows: Flows, text: str, line: int, words: str) -> None:
    report = await flows.project.call("lint_tests", text=text)

    assert (report["verdict"], report["problems"][0]["line"]) == ("FINDINGS", line)
    assert words in report["problems"][0]["hint"] + report["problems"][0]["message"]


async def test_a_value_from_a_step_that_runs_at_the_same_time_is_used_too_early(flows: Flows) -> None:
    text = "tests:\n- { id: a, parallel: g, url: x, extract: { n: $.n } }\n- { parallel: g, url: 'x/{{n}}' }"

    (problem,) = (await flows.project.call("lint_tests", text=text))["problems"]

    assert (problem["rule"], problem["hint"]) == ("used-before-set", "Add a to its dependsOn.")


async def test_every_way_of_getting_a_value_counts(flows: Flows) -> None:
    flows.project.write({"datasets/rows.csv": "column\n1\n"})
    flows.write(
        inner='tests: [{ message: "{{given}}" }]\noutput: { returned: "{{given}}" }',
        setup="{ set: { handed: 1 } }",
        flow=dedent("""
            data: rows.csv
            expose: { tool: mine, inputs: [{ name: input }] }
            tests:
              - url: "{{baseUrl}}/{{handed}}/{{column}}/{{input}}/{{$guid}}/{{early}}"
                preRequestScript: pm.variables.set("early", 1)
                extract: { id: $.id }
                assertions: [{ type: equals, path: $.same, expected: "{{id}}" }]
              - script: "const a = await 1; return { made: a }"
              - { file: inner, inputs: { given: "{{made}}" } }
              - { finally: true, forEach: [1], message: "{{returned}} {{$item}} {{$row.column}}" }
        """),
        **{"all.suite": "setup: setup\ntests: flow"},
    )

    report = await flows.project.call("lint_tests", strict=True)

    assert (report["problems"], report["verdict"], report["files"]) == ([], "CLEAN", 4)


async def test_the_demo_has_no_findings(sample: Project) -> None:
    assert (await sample.call("lint_tests", strict=True))["verdict"] == "CLEAN"


@pytest.mark.parametrize(
    ("steps", "lines"),
    [
        ("- ms: 1\n  if: total > 3\n- { url: x, extract: { total: $.n } }", [3]),
        ("- ms: 1\n  if: typeof total == 'number' || vars.total\n- { url: x, extract: { total: $.n } }", []),
        ("- { url: x, extract: { total: $.n }, until: { if: total > 3 } }", []),
        ("- set:\n    a: '{{b}}'\n    b: 1\n    c: '{{b}}'", [3]),
        ("- set: { b: 1, c: '{{b}}' }", []),
    ],
)
async def test_a_condition_or_a_set_step_can_use_a_variable_too_early(flows: Flows, steps, lines) -> None:
    problems = (await flows.project.call("lint_tests", text=f"tests:\n{steps}\n"))["problems"]

    assert [(it["rule"], it["line"]) for it in problems] == [("used-before-set", line) for line in lines]


async def test_a_suite_may_list_neither_a_suite_nor_an_empty_folder(flows: Flows) -> None:
    flows.write(**{"a": {"ms": 1}, "inner.suite": {"tests": ["a"]}})
    (flows.project.root / "tests" / "bare").mkdir()

    linted = await flows.project.call(
        "lint_tests", paths="x.suite.yaml", text="tests:\n- inner.suite.yaml\n- bare"
    )

    assert [(it["rule"], it["line"]) for it in linted["problems"]] == [("invalid", 2), ("empty", 3)]
