from tests.support.api import Reply

NOTHING = "nothing at that path"


async def test_a_null_exists(expect):
    await expect(
        {
            "{type: exists, path: $.note}": "passed",
            "{type: exists, path: $.content-type}": "passed",
            "{type: exists, path: 'items[1].sku'}": "passed",
            "{type: exists, path: '$.items[2]'}": NOTHING,
            "{type: not-exists, path: $.gone}": "passed",
            "{type: not-exists, path: $.note}": "null",
        }
    )


async def test_equality_is_exact_and_keeps_types_apart(expect):
    await expect(
        {
            "{type: equals, path: $.id, expected: o-17}": "passed",
            "{type: equals, path: $.id, expected: O-17}": '"o-17"',
            "{type: equals, path: $.price, expected: 1.1}": "passed",
            "{type: equals, path: $.price, expected: 1.1000000000000000001}": "1.10",
            "{type: equals, path: $.count, expected: 3.0}": "passed",
            "{type: equals, path: $.big, expected: 9007199254740993}": "passed",
            "{type: equals, path: $.big, expected: 9007199254740992}": "9007199254740993",
            "{type: equals, path: $.huge, expected: 1e401}": "1e400",
            "{type: equals, path: $.paid, expected: True}": "passed",
            "{type: equals, path: $.paid, expected: 1}": "true",
            "{type: equals, path: $.one, expected: true}": "1",
            "{type: equals, path: $.digits, expected: 12}": '"12"',
            "{type: equals, path: $.note, expected: null}": "passed",
            "{type: equals, path: $.empty, expected: null}": '""',
            "{type: equals, path: $.customer, expected: {tier: 2, name: Ada}}": "passed",
            "{type: equals, path: $.customer, expected: {name: Ada}}": '{"name":"Ada","tier":2}',
            "{type: equals, path: $.tags, expected: [7, new]}": '["new",7]',
            "{type: not-equals, path: $.one, expected: true}": "passed",
            "{type: not-equals, path: $.count, expected: 3}": "3",
        }
    )


async def test_an_expected_variable_compares_by_its_text(expect):
    await expect(
        {
            "{type: equals, path: $.count, expected: '{{three}}'}": "passed",
            "{type: equals, path: $.digits, expected: '1{{two}}'}": "passed",
            "{type: equals, path: $.price, expected: '{{price}}'}": "1.10",
            "{type: equals, path: $.customer, expected: {name: Ada, tier: '{{two}}'}}": "passed",
            "{type: not-equals, path: $.count, expected: '{{three}}'}": "3",
            "{type: contains, path: $.items, expected: {n: '{{five}}'}}": "passed",
            "{type: greater-than, path: $.count, expected: '{{two}}'}": "passed",
            "{type: length, path: $.tags, expected: '{{two}}'}": "passed",
            "{type: exists, path: '$.items[?@.n == {{five}}]'}": "passed",
        },
        two="2",
        three="3",
        five="5",
        price="1.1",
    )


async def test_text_lists_and_objects_contain_things_and_nothing_else_does(expect):
    await expect(
        {
            "{type: contains, path: $.id, expected: 17}": "passed",
            "{type: contains, path: $.tags, expected: new}": "passed",
            "{type: contains, path: $.tags, expected: ne}": '["new",7]',
            "{type: contains, path: $.tags, expected: '7'}": '["new",7]',
            "{type: contains, path: $.items, expected: {sku: B}}": "passed",
            "{type: contains, path: $.customer, expected: tier}": "passed",
            "{type: contains, path: $.customer, expected: {tier: 3}}": '{"name":"Ada","tier":2}',
            "{type: contains, expected: {paid: true}}": "passed",
            """{type: contains, expected: '"price": 1.10'}""": "passed",
            "{type: contains, path: $.count, expected: 3}": "3",
            "{type: not-contains, path: $.count, expected: 4}": "3",
            "{type: not-contains, path: $.tags, expected: old}": "passed",
            "{type: not-contains, path: $.id, expected: o-}": '"o-17"',
        }
    )


async def test_a_pattern_is_searched_for_in_the_values_text(expect):
    await expect(
        {
            r"{type: regex, path: $.id, expected: '^o-\d{2}$'}": "passed",
            r"{type: regex, path: $.id, expected: '^\d'}": '"o-17"',
            r"{type: regex, path: $.price, expected: '^1\.10$'}": "passed",
            "{type: regex, expected: '(?<who>Ada)'}": "passed",
            "{type: not-regex, path: $.id, expected: O}": "passed",
            "{type: not-regex, path: $.id, expected: '(?i)O'}": '"o-17"',
        }
    )


async def test_types_are_those_of_json(expect):
    await expect(
        {
            "{type: type, path: $.digits, expected: String}": "passed",
            "{type: type, path: $.digits, expected: number}": 'string "12"',
            "{type: type, path: $.paid, expected: boolean}": "passed",
            "{type: type, path: $.paid, expected: integer}": "boolean true",
            "{type: type, path: $.price, expected: number}": "passed",
            "{type: type, path: $.price, expected: integer}": "number 1.10",
            "{type: type, path: $.huge, expected: integer}": "passed",
            "{type: type, path: $.note, expected: null}": "passed",
            "{type: type, path: $.note, expected: object}": "null",
            "{type: type, path: $.tags, expected: array}": "passed",
            "{type: type, expected: object}": "passed",
        }
    )


async def test_length_counts_items_keys_and_characters(expect):
    await expect(
        {
            "{type: length, path: $.items, min: 2, max: 2}": "passed",
            "{type: length, path: $.items, min: 3}": "length 2",
            "{type: length, path: $.customer, max: 1}": "length 2",
            "{type: length, path: $.content-type, expected: 2}": "passed",
            "{type: length, path: $.empty, expected: 0}": "passed",
            "{type: length, path: $.id, max: 0}": "length 4",
            "{type: length, path: $.note, max: 5}": "null",
        }
    )


async def test_order_is_strict_and_exact_and_only_for_numbers(expect):
    await expect(
        {
            "{type: greater-than, path: $.big, expected: 9007199254740992}": "passed",
            "{type: greater-than, path: $.huge, expected: 1e399}": "passed",
            "{type: greater-than, path: $.count, expected: 3}": "3",
            "{type: greater-than, path: $.digits, expected: 1}": '"12"',
            "{type: greater-than, path: $.paid, expected: 0}": "true",
            "{type: less-than, path: $.price, expected: 1.1000000000000000001}": "passed",
            "{type: less-than, path: $.price, expected: 1.1}": "1.10",
            "{type: less-than, path: $.count, expected: -1}": "3",
            "{type: less-than, path: $.note, expected: 1}": "null",
        }
    )


async def test_without_a_path_a_body_that_is_not_json_is_judged_as_text(api, expect):
    api.on("/", Reply("pong"))

    await expect(
        {
            "{type: equals, expected: pong}": "passed",
            "{type: contains, expected: on}": "passed",
            "{type: not-contains, expected: pong}": '"pong"',
            "{type: regex, expected: ^p}": "passed",
            "{type: length, expected: 4}": "passed",
        }
    )
