"""The parts of the auto test that need no server: values, cases, judging and the lint."""

import pytest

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
