"""Thresholds and times, as people write them."""

import pytest

from sendoff.model.errors import UsageError
from sendoff.model.load.shape import seconds_text, shape_from
from sendoff.model.load.thresholds import read_threshold, rules_in


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("p95<500", ("", "p95", "<", 500)),
        (" P(99.9) <= 1.5 S ", ("", "p99.9", "<=", 1500)),
        ("avg<20ms", ("", "mean", "<", 20)),
        ("errors<0.5%", ("", "errors", "<", 0.5)),
        ("errors=0", ("", "errors", "==", 0)),
        ("rps>100/s", ("", "rps", ">", 100)),
        ("GET http://localhost:80/a?b=1:p50<9", ("GET http://localhost:80/a?b=1", "p50", "<", 9)),
    ],
)
def test_a_rule_is_read_in_its_usual_spellings(written, meant):
    assert read_threshold(written)[1:] == meant


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("p95", "put it in quotes"),
        ("<500", "needs a metric"),
        ("erors<1%", "Did you mean errors?"),
        ("p100<5", "unknown metric"),
        ("p95<fast", "does not end in a number"),
        ("p95<5%", "Use ms or s"),
        ("errors<0.01", "needs a percentage"),
        ("failed<5s", "It is a count"),
        ("Login:dropped<1", "before any step"),
    ],
)
def test_a_rule_that_cannot_be_read_says_why(written, said):
    with pytest.raises(UsageError) as raised:
        shape_from({"thresholds": [written]})

    assert raised.value.problem.code == "invalid_threshold"
    assert said in f"{raised.value} {raised.value.problem.hint}"


def test_rules_on_one_line_part_at_commas_but_not_inside_a_name():
    assert rules_in("p95<500,, Pay, then ship:p99<2s ,") == ["p95<500", "Pay, then ship:p99<2s"]
    assert rules_in("p95 500") == ["p95 500"]


@pytest.mark.parametrize(("written", "seconds"), [("30", 30), (2.5, 2.5), ("250MS", 0.25), ("1m 30s", 90)])
def test_a_time_without_a_unit_is_in_seconds(written, seconds):
    assert shape_from({"duration": written}).duration == seconds
    assert shape_from({"duration": seconds_text(seconds)}).duration == seconds


@pytest.mark.parametrize(
    "written", [{"duration": "soon"}, {"duration": 0}, {"vus": 0}, {"rate": "nan"}, {"ramp_up": "11s"}]
)
def test_a_load_that_makes_no_sense_is_refused(written):
    with pytest.raises(UsageError):
        shape_from(written)
