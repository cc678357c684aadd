from tests.support.api import Reply

ITEMS = "type: snapshot, path: $.items"
CUSTOMER = "type: snapshot, path: $.customer"


async def test_shape_compares_keys_and_types(expect):
    await expect(
        {
            f"{{{CUSTOMER}, expected: {{tier: 9.5, name: Bo}}}}": "passed",
            f"{{{CUSTOMER}, expected: {{name: Bo, age: 1}}}}": "$.age is missing; $.tier is new",
            f"{{{CUSTOMER}, expected: {{name: null, tier: true}}, ignore: $.name}}": (
                "$.tier has the type number, not boolean"
            ),
            f"{{{ITEMS}, expected: [{{sku: x}}, {{sku: x, n: 0}}]}}": "passed",
            f"{{{ITEMS}, expected: [{{sku: x}}], ignore: ['$[*].n']}}": "passed",
            f"{{{ITEMS}, expected: [{{sku: x}}]}}": "$[0].n is new; $[1].n is new",
            "{type: snapshot, path: $.tags, expected: [a]}": "$[1] has the type number, not string",
            "{type: snapshot, path: $.absent, expected: []}": "nothing at that path",
        }
    )


async def test_values_compares_everything_that_is_not_ignored(expect):
    await expect(
        {
            f"{{{CUSTOMER}, mode: values, expected: {{name: Ada, tier: 2.0}}}}": "passed",
            f"{{{CUSTOMER}, mode: values, expected: {{name: Ada, tier: '2'}}}}": '$.tier is 2, not "2"',
            f"{{{CUSTOMER}, mode: values, expected: {{name: Bo, tier: 2}}, ignore: [$.name]}}": "passed",
            f"{{{ITEMS}, mode: values, expected: [{{sku: A, n: 1}}]}}": "$ has 2 items, not 1",
        }
    )


async def test_a_snapshot_that_could_check_nothing_is_an_error_and_is_never_written(outcome, project):
    assert "There is no snapshot" in await outcome("{type: snapshot, expected: a.snapshot.json}")
    assert "ends in .snapshot.json" in await outcome("{type: snapshot, expected: workspace.json}")
    assert "always pass" in await outcome("{type: snapshot, expected: {id: 1}, ignore: $.*}")
    assert not (project.root / "a.snapshot.json").exists()


async def test_an_agent_cannot_test_a_masked_value_in_the_response_or_the_file(
    api, project, statuses, outcome
):
    api.on("/", Reply({"id": 1, "password": "hunter22"}))
    project.write({"a.snapshot.json": {"id": 1, "password": "hunter22"}})
    check = {"type": "snapshot", "mode": "values", "expected": "a.snapshot.json"}

    assert await outcome("{type: snapshot, mode: values, expected: a.snapshot.json}") == "passed"
    assert await statuses(
        check,
        check | {"expected": {"id": 1, "password": "hunter22"}},
        check | {"expected": {"id": 1, "password": "***"}},
        check | {"ignore": ["$[?@ == 'hunter22']"]},
        check | {"ignore": ["$.password"]},
        check | {"expected": {"id": 2, "password": "hunter22"}},
    ) == [*["unverified"] * 4, "passed", "failed"]
