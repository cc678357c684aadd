"""The parts of the auto test that need no server: values, cases, judging and the lint."""

from types import SimpleNamespace

import pytest

from sendoff.mcp_testing.auto.answers import Answer, fault_in
from sendoff.mcp_testing.auto.cases import varied_cases
from sendoff.mcp_testing.auto.linting import advice, refusals
from sendoff.mcp_testing.tools import ListedTool
from sendoff.mcp_testing.values import Values

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}


def tool(properties, required=(), **keywords):
    schema = {"type": "object", "properties": properties, "required": list(required), **keywords}
    return ListedTool({"name": "tool", "inputSchema": schema})


def test_a_list_in_the_dictionary_is_choices_unless_the_argument_is_a_list():
    address = {"type": "object", "properties": {"city": TEXT, "zip": TEXT}, "required": ["city", "zip"]}
    listed = tool({"name": TEXT, "hobbies": TEXTS, "tags": TEXTS, "address": address})
    given = {
        "name": ["A", "B"],
        "hobbies": ["x", "y"],
        "tags": [["p"], ["q"]],
        "address": {"city": ["C", "D"]},
    }

    first, second = Values(listed, given, 0).from_dictionary()

    assert first.arguments == {
        "name": "A",
        "hobbies": ["x", "y"],
        "tags": ["p"],
        "address": {"city": "C", "zip": "string"},
    }
    assert (second.arguments["name"], second.arguments["tags"]) == ("B", ["q"])
    assert not first.is_all_given


def test_made_up_addresses_lead_nowhere():
    uri = TEXT | {"format": "uri"}
    properties = {"a": uri, "b": TEXT | {"default": "https://real.test/x"}, "c": TEXT | {"format": "ipv4"}}
    values = Values(tool(properties | {"url": TEXT}, "abc"), None, 0)

    made = [values.fullest(), *values.at_random(20)]

    assert all(
        it["a"].startswith("https://example.invalid") and it["c"].startswith("192.0.2.") for it in made
    )
    assert "real.test" not in str(made)


def test_cases_follow_references_and_are_as_valid_as_they_say():
    node = {
        "type": "object",
        "properties": {"size": {"type": "number", "exclusiveMaximum": 2}, "next": {"$ref": "#/$defs/n"}},
    }
    either = {"anyOf": [TEXTS | {"minItems": 2, "uniqueItems": True}, {"type": "null"}]}
    listed = tool({"root": {"$ref": "#/$defs/n"}, "names": either}, ["root"], **{"$defs": {"n": node}})
    values = Values(listed, None, 0)

    cases = list(varied_cases(listed.input, values, values.least()))

    assert all(listed.input.fits(it.arguments) == (it.family != "invalid") for it in cases)
    assert {it.description for it in cases} >= {
        "root.size is at its maximum",
        "root.next.size is above its maximum",
        "names is below its minItems",
        "names is a list with an item twice",
        "names is null",
    }


def rules_of(listed):
    values = Values(listed, None, 0)
    return {it.description: it.rule for it in varied_cases(listed.input, values, values.least())}


def test_each_shape_of_a_union_is_varied_and_takes_the_dictionarys_values():
    def shape(kind):
        properties = {"kind": {"const": kind}, kind: TEXT}
        return {"type": "object", "properties": properties, "required": list(properties)}

    listed = tool({"pay": {"oneOf": [shape("card"), shape("iban")]}}, ["pay"])
    values = Values(listed, {"pay": {"kind": "iban"}}, 0)

    assert rules_of(listed).keys() >= {"pay.card is left out", "pay.iban is very long"}
    assert (values.least(), values.misfits) == ({"pay": {"kind": "iban", "iban": "string"}}, {})


def test_what_pydantic_converts_is_only_loose_and_zods_own_limits_promise_nothing():
    properties = {
        "day": TEXT | {"format": "date"},
        "tags": TEXTS | {"uniqueItems": True},
        "id": {"anyOf": [TEXT, {"type": "integer"}]},
        "count": {"type": "integer", "minimum": 1 - 2**53, "maximum": 9},
        "name": TEXT,
    }

    rules = rules_of(tool(properties))

    loose = ("day is a number", "tags is a list with an item twice", "id is a boolean")
    assert {rules[it] for it in loose} == {"coercion"}
    assert (rules["name is a number"], rules["id is an object"]) == ("type", "type")
    assert (rules["count is at its minimum"], rules["count is at its maximum"]) == ("large", "limit")


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("MCP error -32602: Output validation error: Invalid structured content", "output_departs"),
        ("MCP error -32602: Invalid tools/call result: []", "malformed_result"),
        ("total is not defined", "server_error"),
        ("Invalid time value", "server_error"),
        ("Error executing tool divide: division by zero", "server_error"),
        ("Error executing tool divide: Cannot divide: division by zero", None),
        ("The variable total is not defined", None),
        ("MCP error -32602: Input validation error: Invalid arguments", None),
    ],
)
def test_an_sdks_words_for_a_fault_are_told_from_a_refusal(said, kind):
    body = {"content": [{"type": "text", "text": said}], "isError": True}
    answer = Answer.of(SimpleNamespace(error=None, view=SimpleNamespace(status=422, json=body)))

    fault = fault_in(answer, tool({}), is_valid=True)

    assert (fault and fault.kind) == kind


@pytest.mark.parametrize(
    ("listed", "said"),
    [
        ({"name": "get order"}, "Its name is not"),
        ({"inputSchema": None}, "no inputSchema"),
        ({"inputSchema": {"type": "array", "items": TEXT}}, "lacks type"),
        ({"inputSchema": {"type": "object", "required": True}}, "not a valid JSON Schema"),
        ({"inputSchema": {"type": "object", "properties": {"a": {"$ref": "#/gone"}}}}, "not a valid"),
        ({"inputSchema": {"type": "object", "properties": {}, "required": ["a"]}}, 'requires "a"'),
        ({"outputSchema": TEXT}, "outputSchema lacks"),
    ],
)
def test_schemas_that_clients_refuse_are_findings(listed, said):
    [finding] = refusals(
        [ListedTool({"name": "a", "inputSchema": {"type": "object"}} | listed)], "2025-06-18"
    )

    assert said in finding.message


def test_a_repeated_name_is_one_finding_and_a_missing_description_a_note():
    assert [it.message for it in refusals([tool({}), tool({})], "")] == ["2 tools have this name."]
    assert [it.message for it in advice(tool({}))] == ["It has no description.", "It has no outputSchema."]
