import copy
import json

import pytest

from sendoff.model import exact_json, jsonpath
from sendoff.model.errors import UsageError
from tests.support import corpus

DOCUMENT = {"content-type": "json", "items": [{"id": 1}, {"id": 2}], "byName": {"a": {"id": 3}}, "none": None}


def test_every_valid_case_of_the_compliance_suite_gives_the_standards_result():
    suite = json.loads((corpus("jsonpath") / "cts.json").read_bytes())["tests"]
    cases = [case for case in suite if not case.get("invalid_selector")]

    def passes(case):
        found = jsonpath.values(case["selector"], exact_json.loads(json.dumps(case["document"])))
        return any(exact_json.equal(found, allowed) for allowed in case.get("results") or [case["result"]])

    assert len(cases) >= 456
    assert [case["name"] for case in cases if not passes(case)] == []


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("$.items[-1].id", [2]),
        ("$..id", [1, 2, 3]),
        ("$.items[?@.id > 1]", [{"id": 2}]),
        ("$.none", [None]),
        ("$.missing", []),
        # The lenient dialect.
        ("$.content-type", ["json"]),
        ("items[0].id", [1]),
        ("items[-1].id", [2]),
        ("$.items.[*].id", [1, 2]),
        ("$.items[?(@.id = 2)].id", [2]),
        ("byName[?(@.id > 1)].id", [3]),
        ("items[9].id", []),
        ("byName[0]", []),
        ("none[*]", []),
    ],
)
def test_a_path_finds_its_values_and_where_they_are(path, found):
    document = copy.deepcopy(DOCUMENT)

    matches = jsonpath.find(path, document)

    assert [match.value for match in matches] == found
    assert [jsonpath.value_at(document, match.location) for match in matches] == found
    assert document == DOCUMENT


def test_a_computed_value_has_no_location():
    assert jsonpath.find("items.`len`", DOCUMENT) == [(2, None)]


def test_numbers_come_out_as_they_were_written():
    document = exact_json.loads('[{"id": 9007199254740993, "price": 1.10}]')
    assert exact_json.dumps(jsonpath.values("$[?@.price == 1.1].*", document)) == "[9007199254740993,1.10]"


def test_a_descent_reaches_as_deep_as_a_file_may_nest():
    assert jsonpath.values("$..id", exact_json.loads("[" * 199 + '{"id": 1}' + "]" * 199)) == [1]


@pytest.mark.parametrize("path", ["", "$.[", "$.a b", "$[?(@.id === 1)]"])
def test_a_path_in_neither_dialect_is_refused(path):
    with pytest.raises(UsageError, match="not a usable JSONPath"):
        jsonpath.validate(path)


def test_a_filter_tells_large_integers_apart():
    rows = [{"id": 2**53}, {"id": 2**53 + 1}]

    assert jsonpath.values(f"$[?@.id == {2**53 + 1}]", rows) == rows[1:]
