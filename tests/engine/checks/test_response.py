import re

import pytest

from tests.support.api import Reply


async def test_status_takes_a_code_a_class_a_word_or_a_list(api, expect):
    api.on("/", Reply(status=201))

    await expect(
        {
            "{type: status, expected: 201}": "passed",
            "{type: status, expected: 200}": "201",
            "{type: status, expected: '{{code}}'}": "passed",
            "{type: status, expected: 2XX}": "passed",
            "{type: status, expected: 4xx}": "201",
            "{type: status, expected: [404, 2xx]}": "passed",
            "{type: status, expected: [200, 204]}": "201",
            "{type: status, expected: success}": "passed",
            "{type: status, expected: error}": "201",
        },
        code="201",
    )


@pytest.mark.parametrize(("status", "is_error"), [(304, False), (400, True), (503, True)])
async def test_errors_begin_at_400_and_a_redirect_is_no_success(api, expect, status, is_error):
    api.on("/", Reply(status=status))

    await expect(
        {
            "{type: status, expected: success}": str(status),
            "{type: status, expected: error}": "passed" if is_error else str(status),
            "{type: no-error}": str(status) if is_error else "passed",
        }
    )


async def test_a_header_is_found_in_any_case_and_compared_exactly(api, expect):
    api.on("/", Reply(headers=[("X-Rate", "1.10"), ("Vary", "Origin"), ("Vary", "Accept"), ("X-Empty", "")]))

    await expect(
        {
            "{type: header, path: x-rate}": "passed",
            "{type: header, name: X-Rate}": "passed",
            "{type: header, header: X-Empty, expected: ''}": "passed",
            "{type: header, path: X-Gone}": "nothing",
            "{type: header, path: X-Rate, expected: 1.10}": "passed",
            "{type: header, path: X-Rate, expected: 1.1}": '"1.10"',
            "{type: header, path: Vary, expected: Accept}": "passed",
            "{type: header, path: Vary, contains: rig}": "passed",
            "{type: header, path: Vary, contains: origin}": '"Origin", "Accept"',
        }
    )


async def test_a_cookie_is_found_by_its_exact_name_and_its_value_stays_masked(api, expect):
    api.on("/", Reply(headers=[("Set-Cookie", "theme=dark; Path=/"), ("Set-Cookie", "visit=a=b; HttpOnly")]))

    await expect(
        {
            "{type: cookie, path: visit}": "passed",
            "{type: cookie, path: Visit}": "nothing",
            "{type: cookie, path: Path}": "nothing",
            "{type: cookie, path: visit, expected: a=b}": "passed",
            "{type: cookie, path: theme, contains: ar}": "passed",
            "{type: cookie, path: theme, expected: light}": '"***"',
        }
    )


async def test_latency_is_held_to_its_maximum(outcome):
    assert await outcome("{type: latency, max: 10m}") == "passed"
    assert re.fullmatch(r"\d+\.\d ms", await outcome("{type: latency, max: 0}"))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("null", "passed"),
        ("\ufeff[1]", "passed"),
        ("", '""'),
        ("{'a': 1}", "\"{'a': 1}\""),
        ("[NaN]", '"[NaN]"'),
        ("{} {}", '"{} {}"'),
    ],
)
async def test_is_json_goes_by_the_body_and_not_its_type(api, outcome, body, said):
    api.on("/", Reply(body, headers={"Content-Type": "text/plain"}))

    assert await outcome("{type: is-json}") == said
