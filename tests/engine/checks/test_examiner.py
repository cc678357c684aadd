import jwt
import pytest

from sendoff.engine.checks import CHECK_TYPES
from tests.engine.sending import check, send, set_user_settings
from tests.support.api import Reply
from tests.support.apis import document, json_of


def _is_of_an_answer(name: str) -> bool:
    return ".answers." in CHECK_TYPES.load(name).__module__


async def test_every_types_example_passes_on_a_response_that_suits_it(project, api, expect, models):
    body = {"id": "o-1", "status": "paid", "total": 5, "tags": ["new"], "message": "ok", "items": [{"id": 2}]}
    body["accessToken"] = jwt.encode({"role": "admin", "exp": 4102444800}, "k" * 32)
    body["data"] = {}
    api.on("/", Reply(body, status=201, headers={"Set-Cookie": "session=1", "grpc-status": "5"}))
    project.write(
        {"specs/shop.yaml": document({"/": {"get": {"responses": {"201": json_of({"required": ["id"]})}}}})}
    )
    examples = {name: CHECK_TYPES.load(name).example for name in CHECK_TYPES.names}
    examples["latency"] = examples["latency"].replace("max: ", "max: 999")  # however busy the machine is

    assert all(example.startswith(f"{{type: {name}") for name, example in examples.items())
    del examples["certificate"]  # it needs TLS, and test_certificate.py runs it
    of_a_failure = examples.pop("graphql-errors")
    of_an_answer = [examples.pop(name) for name in CHECK_TYPES.names if _is_of_an_answer(name)]
    await expect(dict.fromkeys(examples.values(), "passed"))

    said, call = "Returns are free for 30 days.", {"name": "findOrder", "arguments": {"id": "o-1"}}
    answer = {"text": said, "toolCalls": [call], "finishReason": "stop", "firstTokenMs": 1, "cost": 0.002}
    api.on("/", Reply(answer | {"usage": {"output": 7}, "passages": [said]}))
    models.will('{"reason": "It is.", "score": 1}')
    await expect(dict.fromkeys(of_an_answer, "passed"))

    api.on("/", Reply({"errors": [{"message": "Log in", "extensions": {"code": "UNAUTHENTICATED"}}]}))
    await expect({of_a_failure: "passed"})


async def test_checks_run_in_order_under_their_own_name_or_their_claim(project, api):
    assertions = [
        {"type": "status", "expected": [404, "5xx"]},
        {"type": "status", "expected": 500, "enabled": False},
        {"type": "Equals", "name": "It is a GET", "path": "$.method", "expected": "GET"},
    ]

    failed, passed = (await send(project, api.url, assertions=assertions))["checks"]

    assert failed["name"] == "status is 404 or 5xx"
    assert failed["message"] == "Expected: status is 404 or 5xx. Got: 200."
    assert passed == {"type": "equals", "name": "It is a GET", "status": "passed", "passed": True}


async def test_a_check_that_is_written_wrongly_is_an_error_that_says_why(outcome):
    reasons = {
        "{type: equal, expected: 1}": 'no check type "equal". Did you mean "equals"?',
        "{type: equals, path: $.id}": 'The key "expected" is missing',
        "{type: equals, path: $.id, expect: 1}": 'Unknown key "expect". Did you mean "expected"?',
        "{type: equals, path: '$.items[', expected: 1}": "is not a usable JSONPath",
        "{type: equals, path: $.id, expected: '{{gone}}'}": "{{gone}} is not defined",
        "{type: equals, path: $.id, expected: 1, match: some}": "should be 'all' or 'any'",
        "{type: not-exists, path: '$.items[?'}": "is not a usable JSONPath",
        "{type: exists}": 'The key "path" is missing',
        "{type: status}": 'The key "expected" is missing',
        "{type: status, expected: ok}": "write a status such as 200",
        "{type: status, expected: []}": "at least 1 item",
        "{type: header}": "give the name of the header",
        "{type: cookie, expected: a}": "give the name of the header or cookie",
        "{type: latency}": 'The key "max" is missing',
        "{type: latency, max: soon}": '"max"',
        "{type: is-json, path: $.id}": 'Unknown key "path"',
        "{type: regex, path: $.gone, expected: '('}": "The regular expression is not valid",
        "{type: not-regex, expected: '(?au)a'}": "The regular expression is not valid",
        "{type: type, expected: list}": "'array'",
        "{type: length, path: $.items}": "give expected, min or max",
        "{type: length, path: $.items, min: -1}": '"min"',
        "{type: length, path: $.items, min: true}": '"min"',
        "{type: greater-than, path: $.count, expected: few}": "it must be a number",
        "{type: less-than, path: $.count, expected: true}": "it must be a number",
    }

    said = {written: await outcome(written) for written in reasons}

    assert {
        written: text
        for written, text in said.items()
        if not (text.startswith("error: ") and reasons[written] in text)
    } == {}


@pytest.mark.parametrize(
    "written",
    [
        "{type: contains, path: $.id, expected: '{{empty}}'}",
        "{type: contains, expected: ''}",
        "{type: regex, path: $.id, expected: '{{empty}}'}",
        "{type: regex, path: $.id, expected: }",
        "{type: header, path: Server, contains: '{{empty}}'}",
    ],
)
async def test_looking_for_empty_text_is_an_error_since_it_could_not_fail(outcome, written):
    result = await outcome(written, empty="")

    assert result.startswith("error: ")
    assert "empty" in result


@pytest.mark.parametrize("kind", ["regex", "not-regex"])
async def test_a_pattern_that_runs_too_long_is_an_error(api, home, outcome, kind):
    set_user_settings(home, limits={"regexSeconds": 0.05})
    api.on("/", Reply("a" * 60 + "!"))

    result = await outcome(f"{{type: {kind}, expected: '^(a|aa)+$'}}")

    assert result.startswith("error: The regular expression's time is past the limit regexSeconds (0.05).")


@pytest.mark.parametrize(
    ("body", "written"),
    [
        ("[" * 800 + "]" * 800, "{type: equals, expected: 1}"),
        ("[" * 800 + "]" * 800, "{type: json-schema, expected: {type: object}}"),
        ("[" * 800 + "]" * 800, "{type: exists, path: $..a}"),
        ("1e99999999999999999999", "{type: less-than, expected: 1}"),
        ('"\\ud83d"', "{type: json-schema, expected: {maxLength: 0}}"),
        ('"\\ud83d"', "{type: equals, expected: a}"),
    ],
    ids=["deep", "deep schema", "deep path", "vast number", "half a pair schema", "half a pair"],
)
async def test_a_strange_body_costs_one_check_and_not_the_whole_send(project, api, body, written):
    api.on("/", Reply(body))

    result = await check(project, api.url, written)

    assert result["status"] in ("failed", "error")
    assert result["message"].encode()
