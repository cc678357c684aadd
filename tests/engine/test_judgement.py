import pytest

from sendoff.operations.areas.running import run_collection
from sendoff.operations.areas.sending import send_request
from tests.engine.sending import save_requests

PASSING, FAILING = {"type": "status", "expected": 200}, {"type": "status", "expected": 404}
BROKEN = {"type": "regex", "expected": "("}
REQUESTS = {
    "passes": {"assertions": [PASSING]},
    "fails": {"assertions": [PASSING, FAILING, BROKEN]},
    "cannot-check": {"assertions": [PASSING, BROKEN]},
    "cannot-send": {"assertions": [PASSING], "body": "{{gone}}"},
    "unchecked": {"assertions": [FAILING | {"enabled": False}]},
    "scripted": {"assertions": [PASSING], "testScript": "pm.test('a', done => {})"},
}


def save(project, api, *names: str) -> None:
    save_requests(project, {name: {"url": api.url} | REQUESTS[name] for name in names})


@pytest.mark.parametrize(
    ("name", "outcome", "verdict", "exit_code"),
    [
        ("passes", "passed", "CLEAN", 0),
        ("fails", "failed", "FINDINGS", 1),
        ("cannot-check", "error", "ERROR", 3),
        ("unchecked", "unchecked", "UNVERIFIABLE", 0),
        ("scripted", "unverified", "UNVERIFIABLE", 3),
    ],
)
async def test_one_requests_verdict(project, api, name, outcome, verdict, exit_code):
    save(project, api, name)

    exchange = await project.run(send_request, request=name)

    assert (exchange.outcome, exchange.verdict, exchange.exit_code) == (outcome, verdict, exit_code)
    assert bool(exchange.reason) == (verdict in ("ERROR", "UNVERIFIABLE"))


@pytest.mark.parametrize(
    ("names", "require_checks", "verdict", "exit_code", "reason"),
    [
        (["passes", "unchecked"], True, "CLEAN", 0, None),
        (list(REQUESTS), False, "FINDINGS", 1, None),
        (
            ["passes", "cannot-send", "scripted"],
            False,
            "ERROR",
            3,
            "1 of 3 requests could not be sent or checked.",
        ),
        (["cannot-check"], False, "ERROR", 3, "1 of 1 requests could not be sent or checked."),
        (["unchecked"], False, "UNVERIFIABLE", 0, "Nothing was checked: no request has a check."),
        (["unchecked"], True, "ERROR", 3, "Nothing was checked: no request has a check."),
        (
            ["passes", "scripted"],
            False,
            "UNVERIFIABLE",
            3,
            '1 of 2 requests are unverified. "scripted": A test never finished.',
        ),
    ],
)
async def test_a_runs_verdict(project, api, names, require_checks, verdict, exit_code, reason):
    save(project, api, *names)

    run = await project.run(run_collection, collection="api", require_checks=require_checks)

    assert (run.verdict, run.exit_code, run.reason) == (verdict, exit_code, reason)
    assert run.warnings == ([reason] if verdict == "UNVERIFIABLE" else [])


async def test_a_collections_failing_script_makes_every_request_an_error(project, api):
    save(project, api, "passes", "unchecked")
    project.write({"collections/api/_collection.yaml": {"preRequestScript": "sign()"}})

    run = await project.run(run_collection, collection="api")

    assert [result.outcome for result in run.results] == ["error", "error"]
    assert run.totals.script_errors == 2


async def test_totals_count_requests_and_checks_apart(project, api):
    save(project, api, *REQUESTS)

    run = await project.call("run_collection", collection="api")

    assert run["totals"] == {
        "requests": 6,
        "requestsFailed": 1,
        "checks": 8,
        "checksFailed": 3,
        "scriptErrors": 0,
        "unchecked": 1,
        "unverified": 1,
        "skipped": 0,
    }
    assert [(failure["name"], len(failure["messages"])) for failure in run["failures"]] == [
        ("cannot-check", 1),
        ("cannot-send", 1),
        ("fails", 2),
    ]
