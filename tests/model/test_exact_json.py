import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sendoff.model.exact_json import dumps, equal, identical, indent, loads


@pytest.mark.parametrize(
    "number", ["1.10", "1e400", "1E+2", "-0", "-0.0", "9007199254740993", pytest.param("9" * 5000, id="long")]
)
def test_a_number_keeps_its_digits(number):
    assert dumps(copy.deepcopy(loads(f'{{"n": [{number}]}}'))) == f'{{"n":[{number}]}}'


@pytest.mark.parametrize(
    ("left", "right", "is_equal"),
    [
        ("1", "1.0", True),
        ("100", "1e2", True),
        ("0", "-0", True),
        ('{"a": 1, "b": [2]}', '{"b": [2.0], "a": 1}', True),
        ("1", "true", False),
        ("[0]", "[false]", False),
        ("1", '"1"', False),
        ("[1, 2]", "[1]", False),
        ("0.1", "0.10000000000000001", False),
        ("1e400", "1e401", False),
        ("9007199254740993", "9007199254740992.0", False),
    ],
)
def test_equality_is_exact_and_knows_the_types(left, right, is_equal):
    assert equal(loads(left), loads(right)) is equal(loads(right), loads(left)) is is_equal


@pytest.mark.parametrize("text", ["NaN", "[Infinity]", "01", "{'a': 1}", "[1,]", ""])
def test_what_is_not_json_is_refused(text):
    with pytest.raises(ValueError, match=r"JSON|Expecting|Extra data|Illegal"):
        loads(text)


@given(
    st.recursive(
        st.none() | st.integers() | st.text('{}[],:"\\ aé\n'),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('":a'), inner, max_size=3),
        max_leaves=8,
    )
)
def test_indenting_changes_only_white_space(value):
    assert indent(json.dumps(value)) == json.dumps(value, indent=2)


def test_values_are_identical_only_if_they_are_written_alike():
    texts = [
        "1",
        "1.0",
        '"1"',
        "true",
        "null",
        "[]",
        "{}",
        "[1]",
        "[1,1]",
        '{"a":1,"b":[1]}',
        '{"b":[1],"a":1}',
    ]

    alike = [(left, right) for left in texts for right in texts if identical(loads(left), loads(right))]

    assert alike == [(text, text) for text in texts]
