from tests.support.api import Reply

WITH_A_PATH = [
    "type: exists",
    "type: equals, expected: null",
    "type: not-equals, expected: 1",
    "type: contains, expected: a",
    "type: not-contains, expected: a",
    "type: regex, expected: '.*'",
    "type: not-regex, expected: a",
    "type: type, expected: null",
    "type: length, max: 5",
    "type: greater-than, expected: 0",
    "type: less-than, expected: 0",
    "type: json-schema, expected: {}",
]


async def test_a_path_that_matches_nothing_fails_every_check_but_one(expect):
    failing = {
        f"{{{keys}, path: '$.items[*].gone', match: {match}}}": "nothing at that path"
        for keys in WITH_A_PATH
        for match in ("all", "any")
    }

    await expect(failing | {"{type: not-exists, path: '$.items[*].gone'}": "passed"})


async def test_a_path_into_a_body_that_is_not_json_fails_every_check(api, expect):
    api.on("/", Reply("<h1>Bad Gateway</h1>"))
    got = 'a body that is not JSON: "<h1>Bad Gateway</h1>"'

    await expect({f"{{{keys}, path: $.a}}": got for keys in (*WITH_A_PATH, "type: not-exists")})


async def test_several_matches_must_all_pass_unless_any_will_do(expect):
    await expect(
        {
            "{type: greater-than, path: '$.items[*].n', expected: 0}": "passed",
            "{type: greater-than, path: '$.items[*].n', expected: 2}": "1 (1 of 2 matches fail)",
            "{type: greater-than, path: '$.items[*].n', expected: 2, match: any}": "passed",
            "{type: equals, path: $..sku, expected: C, match: any}": '"A" (2 of 2 matches fail)',
            "{type: not-equals, path: $..sku, expected: B}": '"B" (1 of 2 matches fail)',
        }
    )


async def test_a_long_value_is_cut_in_the_message(api, outcome):
    api.on("/", Reply({"text": "a" * 10_000}))

    assert await outcome("{type: equals, path: $.text, expected: b}") == '"' + "a" * 299 + "…"
