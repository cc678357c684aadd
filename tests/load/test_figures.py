"""Adding up and judging, on batches that are made up."""

import pytest

from sendoff.load.judging import cautions_about, judge_rule, verdict_of
from sendoff.load.ledger import Ledger
from sendoff.load.messages import Batch, Samples
from sendoff.load.pacing import arrival_time, arrivals_before
from sendoff.load.series import MOST_MOMENTS, Series
from sendoff.model.load.results import Generator, LoadFigures, Moment
from sendoff.model.load.shape import LoadShape


def batch(times=(), failed=0, unanswered=0, **others) -> Batch:
    samples = Samples(len(times) + unanswered, failed + unanswered, list(times))
    samples.compact()
    made = Batch(at=1, **others)
    made.steps["Pay"] = samples
    made.counts["unanswered"] = unanswered
    if samples.failed:
        made.errors["status_500", "Pay"], made.examples["status_500", "Pay"] = samples.failed, "It broke."
    return made


def judged(*batches: Batch, **shape):
    chosen = LoadShape(**shape)
    ledger = Ledger(chosen, ["Pay", "Ship"], len(batches))
    ledger.add(batches)
    rules = [judge_rule(rule, ledger, has_arrivals=bool(chosen.rate)) for rule in chosen.rules]
    blank = LoadFigures(target="Shop", shape=chosen, generator=Generator(workers=1), thresholds=rules)
    figures = ledger.fill_in(blank, is_final=True)
    return figures, verdict_of(figures, ledger.totals(), requires_checks=False)[0]


def test_percentiles_are_of_all_workers_requests_together_and_within_one_percent():
    times = [number * 0.737 for number in range(1, 10_001)]

    figures, _ = judged(batch(times[:9000]), batch(times[9000:]))

    exact = {"p50": times[4999], "p90": times[8999], "p95": times[9499], "p99": times[9899], "max": times[-1]}
    assert figures.latency.model_dump(include=set(exact)) == pytest.approx(exact, rel=0.01)
    assert (figures.requests, figures.rps) == (10_000, 10_000)


@pytest.mark.parametrize(
    ("seen", "rules", "verdict"),
    [
        ({"times": [5]}, ["p95<500"], "CLEAN"),
        ({"times": [500]}, ["p95<500"], "FINDINGS"),
        ({"times": [5]}, [], "UNVERIFIABLE"),
        ({}, ["errors<1%", "failed<1"], "ERROR"),
        ({"unanswered": 3}, [], "ERROR"),
        ({"unanswered": 3}, ["p95<500"], "FINDINGS"),
        ({"times": [5]}, ["Ship:p95<500"], "FINDINGS"),
        ({"times": [5]}, ["dropped<1"], "FINDINGS"),
        ({"times": [5] * 200, "failed": 1}, ["p95<500"], "FINDINGS"),
        ({"times": [5] * 200, "failed": 1}, ["errors<1%"], "CLEAN"),
        ({"times": [5] * 200, "failed": 1}, ["pay:failed<2"], "CLEAN"),
    ],
)
def test_only_what_was_measured_and_allowed_for_passes(seen, rules, verdict):
    assert judged(batch(**seen), thresholds=rules)[1] == verdict


def test_quick_answers_prove_nothing_when_many_arrivals_were_dropped():
    seen = batch([5] * 50)
    seen.counts.update(started=50, dropped=50)

    figures, verdict = judged(seen, rate=100, thresholds=["p95<500"])

    assert verdict == "UNVERIFIABLE"
    assert "50 arrivals never started" in cautions_about(figures)[0]


@pytest.mark.parametrize(
    ("strain", "is_bottleneck"),
    [({"busy_seconds": 0.95}, True), ({"lag_ms": 40}, True), ({"busy_seconds": 0.4, "lag_ms": 1}, False)],
)
def test_a_busy_or_lagging_worker_is_named_as_the_bottleneck(strain, is_bottleneck):
    figures, _ = judged(batch([5]), batch([5], **strain))

    assert any("bottleneck" in caution for caution in cautions_about(figures)) == is_bottleneck


def test_a_stall_that_the_percentiles_hide_is_pointed_out():
    assert "A request waited" in cautions_about(judged(batch([5] * 500 + [4000]))[0])[0]
    assert cautions_about(judged(batch([3000] * 500 + [4000]))[0]) == []


def test_the_series_of_a_long_test_stays_small_and_loses_neither_requests_nor_a_spike():
    series = Series()
    for second in range(1, 5001):
        series.add(Moment(at=second, seconds=1, users=1, requests=3, failed=0, p99=900 if second == 7 else 9))

    assert MOST_MOMENTS / 2 <= len(series.moments) <= MOST_MOMENTS
    assert sum(moment.requests for moment in series.moments) == 15_000
    assert [moment.p99 for moment in series.moments[:2]] == [900, 9]


def test_arrivals_rise_through_the_ramp_and_then_keep_the_rate():
    shape = LoadShape(rate=100, ramp_up=4)
    times = [arrival_time(shape, number) for number in range(2000)]

    for seconds, count in ((2, 50), (4, 200), (10, 800)):
        assert arrivals_before(shape, seconds) == sum(time < seconds for time in times) == count
