import pytest

from tests.support.api import Reply


def schema(written: str, path: str = "$") -> str:
    return f"{{type: json-schema, path: '{path}', expected: {written}}}"


async def test_a_failure_names_the_place_and_the_rule(expect):
    await expect(
        {
            schema("{type: object, required: [id]}"): "passed",
            schema("{required: [total]}"): '$: "total" is a required property',
            schema("{properties: {items: {items: {properties: {n: {maximum: 4}}}}}}"): (
                "$.items[1].n: 5 is greater than the maximum of 4"
            ),
            schema("{required: [a, b, c, d, e]}", "$.customer"): (
                '$: "a" is a required property; $: "b" is a required property; '
                '$: "c" is a required property; and 2 more'
            ),
            schema("{format: email}", "$.id"): '$: "o-17" is not a "email"',
            schema("{$ref: '#/$defs/id', $defs: {id: {type: string}}}", "$.id"): "passed",
            schema("""'{"type": "array"}'""", "$.tags"): "passed",
            "{type: json-schema, schema: {type: object}}": "passed",
        }
    )


async def test_numbers_are_exact(outcome):
    assert await outcome(schema("{multipleOf: 0.1, const: 1.1}", "$.price")) == "passed"
    assert await outcome(schema("{minimum: 1e399}", "$.huge")) == "passed"
    assert "greater than the maximum" in await outcome(schema("{maximum: 9007199254740992}", "$.big"))
    assert "less than the minimum" in await outcome(schema("{minimum: 1.1000000000000000001}", "$.price"))
    assert "is not of type" in await outcome(schema("{type: integer}", "$.paid"))


async def test_a_schema_may_be_a_file_and_may_choose_its_draft(project, outcome):
    draft_4 = {"$schema": "http://json-schema.org/draft-04/schema#", "maximum": 3, "exclusiveMaximum": True}
    project.write({"specs/order.yaml": "required: [id]", "specs/count.json": draft_4})

    assert await outcome(schema("specs/order.yaml")) == "passed"
    assert "greater than or equal to the maximum" in await outcome(schema("specs/count.json", "$.count"))


async def test_a_body_that_is_not_json_fits_no_schema(api, outcome):
    api.on("/", Reply("pong"))

    assert await outcome(schema("{type: string}")) == 'a body that is not JSON: "pong"'


@pytest.mark.parametrize("keyword", ["$ref", "$schema"])
async def test_a_schema_fetches_nothing(project, start_api, outcome, keyword):
    host = start_api()
    host.on("/any.json", Reply({}))
    project.write({"any.json": {}})

    for address in (f"{host.url}/any.json", (project.root / "any.json").as_uri()):
        said = await outcome(schema(f"{{{keyword}: '{address}'}}"))
        assert said.startswith("error: The JSON Schema is not valid")
    assert host.received == []


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("{type: strin}", "The JSON Schema is not valid"),
        ("{pattern: '('}", "The JSON Schema is not valid"),
        ("{$ref: '#/$defs/gone'}", "The JSON Schema is not valid"),
        ("[id]", "The JSON Schema is not valid"),
        ("null", "The JSON Schema is not valid"),
        ("'{broken'", "The JSON Schema is not valid"),
        ("''", "The JSON Schema is not valid"),
        ("specs/gone.json", "gone.json"),
        ("empty.yaml", "The JSON Schema is not valid"),
        ("../outside.json", "is outside the workspace"),
    ],
)
async def test_a_schema_that_cannot_be_used_is_an_error_whatever_the_body(project, outcome, written, said):
    project.write({"empty.yaml": ""})

    result = await outcome(schema(written, "$.gone"))

    assert result.startswith("error: ")
    assert said in result


async def test_the_mask_does_not_pass_for_an_agent_where_the_real_value_would_fail(api, statuses):
    api.on("/", Reply('{"password": "a-rather-long-password"}'))
    rules = ({"maxLength": 8}, {"pattern": "^[*]+$"}, {"type": "string"})
    checks = ({"type": "json-schema", "expected": {"properties": {"password": rule}}} for rule in rules)

    assert await statuses(*checks) == ["unverified", "unverified", "passed"]
