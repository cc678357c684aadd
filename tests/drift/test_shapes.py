"""What counts as a change to a body, and what does not."""

import json

import pytest

from sendoff.drift.changes import Yardstick
from sendoff.drift.places import EMPTY
from sendoff.drift.shapes import Shape
from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json
from sendoff.model.drift import Baseline
from tests.support.drift import order


def expectations(samples, most_places=1000):
    shape = Shape()
    for sample in samples:
        shape.learn(exact_json.loads(json.dumps(sample)), most_places)
    return shape.expectations()


def changes(samples, body, *, is_of_errors=False, most_places=1000):
    yardstick = Yardstick(Baseline(body=expectations(samples, most_places)), is_of_errors=is_of_errors)
    return {(it.kind, it.risk, it.place) for it in yardstick.changes_in(body)}


def twenty(make):
    return [make(number) for number in range(20)]


@pytest.mark.parametrize(
    ("body", "found"),
    [
        (order(1, total=...), ("removed_field", "high", "$.total")),
        (order(1, total="10"), ("changed_type", "high", "$.total")),
        (order(1, total=True), ("changed_type", "high", "$.total")),
        (order(1, total=None), ("new_null", "high", "$.total")),
        (order(1, status="lost"), ("new_enum_value", "medium", "$.status")),
        (order(1, coupon={"code": 1}), ("added_field", "low", "$.coupon")),
        ([order(1)], ("changed_type", "high", "$")),
        (NOT_JSON, ("changed_type", "high", "$")),
        (EMPTY, ("changed_type", "high", "$")),
    ],
)
def test_each_change_has_its_risk(body, found):
    assert changes(twenty(order), body) == {found}


@pytest.mark.parametrize(
    ("samples", "body"),
    [
        pytest.param(twenty(order), order(1, total=10.5), id="a fraction after integers"),
        pytest.param(twenty(order), order(1, customer="Grace"), id="a name that had never changed"),
        pytest.param(twenty(order), order(1, total="***", status="***"), id="masks"),
        pytest.param(twenty(lambda n: {"pin": "***"}), {"pin": 1234}, id="a value after masks"),
        pytest.param([*twenty(order), order(1, total=...)], order(1, total=...), id="an optional field"),
        pytest.param([*twenty(order), order(1, total=None)], order(1, total=None), id="a known null"),
        pytest.param(twenty(lambda n: [order(n)]), [], id="an empty list"),
        pytest.param(twenty(lambda n: []), [order(1)], id="items after empty lists"),
        pytest.param([*twenty(lambda n: []), twenty(order)], [order(1, total=...)], id="one list's items"),
        pytest.param([{"a": {"b": 1}}, {"a": None}] * 10, {"a": None}, id="fields of what is null"),
        pytest.param(twenty(lambda n: {"type": f"t{n}"}), {"type": "other"}, id="words that never repeat"),
        pytest.param(twenty(lambda n: {"status": "It is fine"}), {"status": "No"}, id="a sentence"),
        pytest.param(twenty(lambda n: {str(n): order(n)}), {"77": order(1)}, id="keys that are ids"),
        pytest.param(twenty(lambda n: {"abcdefghijklmnopqrst"[n]: 1}), {"zed": 2}, id="keys that are words"),
    ],
)
def test_what_only_looks_like_a_change_is_none(samples, body):
    assert changes(samples, body) == set()


def test_a_change_is_found_in_the_last_item_of_a_list_and_in_the_values_of_a_map():
    samples = twenty(lambda n: {"list": [order(n)], "byId": {f"cus_{n}0000": order(n)}})
    body = {"list": [*[order(1)] * 500, order(1, id="1")], "byId": {"cus_77777": order(1, total=...)}}

    assert changes(samples, body) == {
        ("changed_type", "high", "$.list[*].id"),
        ("removed_field", "high", "$.byId.*.total"),
    }


@pytest.mark.parametrize("key", ["@odata.count", 'say "a.b"', "First Name", "*", "größe", "", 'x["y"]'])
def test_a_field_is_missed_however_it_is_spelled(key):
    ((kind, _, place),) = changes(twenty(lambda n: {"a": {key: n}}), {"a": {}})

    assert kind == "removed_field"
    assert place in (f"$.a.{key}", f"$.a[{json.dumps(key)}]")


def test_an_error_of_another_shape_is_found_also_where_every_field_was_optional():
    samples = [{"error": "no"}, {"errors": ["no"]}] * 10

    assert changes(samples, {"errors": []}, is_of_errors=True) == set()
    assert ("changed_error_shape", "high", "$") in changes(samples, {"detail": "no"}, is_of_errors=True)


def test_only_the_words_of_categories_are_kept():
    person = {
        "name": "Ada",
        "nick": "ada",
        "lastName": "LOVELACE",
        "email": "ada@example.com",
        "address": {"state": "CA", "country": "US"},
        "friends": {"grace@example.com": True},
        "roles": ["admin"],
    }
    found = expectations(twenty(lambda n: person | {"flavour": ("SWEET", "SOUR")[n % 2]}))

    kept = {place: it.values for place, it in found.items() if it.values}
    assert kept == {"$.flavour": ("SOUR", "SWEET"), "$.roles[*]": ("admin",)}
    assert "grace" not in str(found)


def test_a_new_value_that_is_free_text_is_not_quoted():
    yardstick = Yardstick(Baseline(body=expectations(twenty(order))), is_of_errors=False)

    (change,) = yardstick.changes_in(order(1, status="Held for Ada Lovelace"))

    assert "Ada" not in str(change)


def test_a_baseline_is_bounded_and_what_it_left_out_is_not_new():
    wide = {f"key{number}": [number] if number % 2 else number for number in range(100)}
    deep = json.loads("[" * 100 + "]" * 100)

    assert len(expectations([wide] * 5, most_places=30)) == 30
    assert changes([wide] * 5, wide, most_places=30) == set()
    assert changes([wide] * 5, wide | {"key0": "0"}, most_places=30) == {("changed_type", "high", "$.key0")}
    assert len(expectations([deep])) == 21
