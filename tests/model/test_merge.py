import pytest

from sendoff.model.exact_json import loads
from sendoff.model.merge import merge


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ({"a": 1, "b": 1}, {"a": 2, "b": 1}, {"a": 1, "b": 3}, {"a": 2, "b": 3}),
        ({"a": 1}, {"a": 2}, {"a": 2}, {"a": 2}),
        ({"a": 1, "b": 1}, {"b": 1}, {"a": 1, "c": None}, {"c": None}),
        ({}, {"headers": {"A": "1"}}, {"headers": {"B": "2"}}, {"headers": {"A": "1", "B": "2"}}),
    ],
)
def test_changes_to_different_keys_are_both_kept(base, mine, theirs, merged):
    assert merge(base, mine, theirs) == (merged, [])


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "conflict"),
    [
        ({"a": 1}, {"a": 2}, {"a": 3}, "a"),
        ({"a": 1}, {}, {"a": 3}, "a"),
        ({"a": [1]}, {"a": [1, 2]}, {"a": [0, 1]}, "a"),
        ({"a": {"b": 1}}, {"a": {"b": 2}}, {"a": {"b": 3}}, "a.b"),
        ({"a": 1}, {"a": True}, loads('{"a": 1.0}'), "a"),
        ({}, {"body": {"type": "form", "fields": {}}}, {"body": {"type": "xml", "text": "<a/>"}}, "body"),
    ],
)
def test_a_clash_is_named_and_mine_is_kept(base, mine, theirs, conflict):
    assert merge(base, mine, theirs) == (mine, [conflict])
