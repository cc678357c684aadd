"""No step gives a secret to an agent, or carries one somewhere new."""

from collections.abc import Callable

import pytest

from sendoff.model.errors import RefusedError
from tests.support.api import Api, Reply
from tests.support.flows import Flows, outcomes
from tests.support.project import AGENT, PERSON

KEY = "k-83jd02kd9x"


@pytest.fixture
async def served(flows: Flows, monkeypatch: pytest.MonkeyPatch) -> Flows:
    monkeypatch.setenv("SENDOFF_SECRET_KEY", KEY)
    await flows.project.restart(as_server=True)
    return flows


@pytest.mark.parametrize(
    "laundering",
    [
        '{ set: { x: "pre {{key}}" } }',
        '{ file: echo.yaml, inputs: { y: "{{key}}" } }',
        '{ forEach: ["{{key}}"], set: { x: "{{$item}}" } }',
        '{ file: echo.yaml, inputs: { y: [{ a: "{{key}}" }] } },'
        '{ forEach: "{{x}}", set: { x: "{{$item.a}}" } }',
    ],
)
async def test_what_was_made_from_a_secret_stays_with_its_origins(
    served: Flows, start_api: Callable[[], Api], laundering: str
) -> None:
    elsewhere = start_api()
    served.write(echo='tests: [{ ms: 0 }]\noutput: { x: "{{y}}" }')
    rest = '{ message: "{{x}}" }, { url: "{{baseUrl}}/{{x}}" }, { url: "' + elsewhere.url + '/{{x}}" }'

    report = await served.run(f'tests: [{laundering}, {rest}]\noutput: {{ x: "{{{{x}}}}" }}', caller=AGENT)

    assert KEY in served.paths[0]
    assert (report.results[-1].error.code, elsewhere.received) == ("secret_origin_refused", [])
    await served.project.close()
    assert not any(
        KEY.encode() in file.read_bytes() for file in served.project.root.rglob("*") if file.is_file()
    )


async def test_an_agent_s_conditions_and_checks_cannot_probe_one(served: Flows) -> None:
    served.answer("/me", {"password": "hunter2", "echo": KEY})
    report = await served.run(
        """
        tests:
          - { id: me, url: "{{baseUrl}}/me", extract: { pin: $.password } }
          - { id: a, ms: 0, if: 'key.startsWith("k-") || "{{key}}".startsWith("k-") || pin.startsWith("h")' }
          - { id: b, ms: 0, if: 'body.password.startsWith("h") || body.echo.startsWith("k-")' }
          - { id: c, assertions: [{ type: contains, path: $.password, expected: hun }] }
          - { id: d, subject: variables, assertions: [{ type: contains, path: $.pin, expected: hun }] }
        """,
        caller=AGENT,
    )

    assert outcomes(report) == {
        "me": "unchecked",
        "a": "branch",
        "b": "branch",
        "c": "unverified",
        "d": "unverified",
    }


async def test_the_tokens_of_many_rows_at_once_are_all_masked(flows: Flows) -> None:
    flows.project.write({"datasets/n.csv": "n\n" + "\n".join(map(str, range(120)))})
    flows.api.on("/login", lambda seen: Reply({"token": f"issued{seen.target.partition('?')[2]}xq"}))
    steps = [
        {"url": "{{baseUrl}}/login?{{n}}", "extract": {"token": "$.token"}},
        {"url": "{{baseUrl}}/{{token}}"},
    ]

    report = await flows.run({"tests": steps}, data="n.csv", concurrency=8)

    assert {it.url for it in report.results if it.step.key == "step-2"} == {f"{flows.api.url}/***"}


async def test_production_is_settled_before_any_step_runs(flows: Flows) -> None:
    flows.project.write(
        {"environments/local.yaml": flows.project.read("environments/local.yaml") + "production: true"}
    )
    flows.write(inner='{ method: POST, url: "{{baseUrl}}/write" }')

    with pytest.raises(RefusedError, match="Agents may not"):
        await flows.run("{ set: { a: b }, scope: environment }", caller=AGENT)
    for write in ('{ method: POST, url: "{{baseUrl}}/write" }', "{ file: inner }"):
        with pytest.raises(RefusedError, match="could change data"):
            await flows.run(f'tests: [{{ url: "{{{{baseUrl}}}}/read" }}, {write}]')
    assert flows.paths == []


async def test_a_check_of_variables_judges_a_secret_for_a_person_and_never_its_mask(flows: Flows) -> None:
    flows.answer("/login", {"access_token": "issued-token-12345"})
    checks = [{"type": kind, "path": "$.token", "expected": "^issued"} for kind in ("regex", "not-regex")]
    login = {"url": "{{baseUrl}}/login", "extract": {"token": "$.access_token"}}
    steps = [login, {"subject": "variables", "assertions": checks, "extract": {"copy": "$.token"}}]
    use = {"url": "{{baseUrl}}/use?c={{copy}}", "finally": True}

    for caller, statuses in ((PERSON, ["passed", "failed"]), (AGENT, ["unverified", "unverified"])):
        report = await flows.run({"tests": [*steps, use]}, caller)
        assert [check.status for check in report.results[1].checks] == statuses
        assert "issued-token" not in report.model_dump_json() + str(flows.paths)
