"""A run's results counted up: by outcome, status, response time, request and check."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil
from statistics import median

from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Outcome, RequestResult
from sendoff.reports.report import title_of

_TOP = 10
_BAND_ENDS_MS = (10, 50, 100, 250, 500, 1000, 3000)
_BANDS = ("< 10 ms", "10-50 ms", "50-100 ms", "100-250 ms", "250-500 ms", "0.5-1 s", "1-3 s", "3 s or more")


class Count(Model):
    label: str
    count: int


class Percentiles(Model):
    p50_ms: float
    p95_ms: float
    p99_ms: float
    max_ms: float


class RequestFigures(Model):
    """One request, over all the times that it ran."""

    name: str
    count: int
    passed: int
    failed: int
    median_ms: float | None
    max_ms: float | None
    ref: Ref | None


class FailedCheck(Model):
    request: str
    check: str
    count: int


class Breakdown(Model):
    outcomes: list[Count]
    statuses: list[Count]
    response_times: list[Count]
    percentiles: Percentiles | None
    slowest: list[RequestFigures]
    flaky: list[RequestFigures]
    """Those that both passed and failed in this run."""

    most_failed_checks: list[FailedCheck]


def break_down(results: Sequence[RequestResult]) -> Breakdown:
    times, requests = response_times(results), by_request(results)
    outcomes = Counter(result.outcome for result in results)
    statuses = Counter(
        str(result.status or "No response") for result in results if result.status or result.error
    )
    bands = Counter(bisect_right(_BAND_ENDS_MS, time) for time in times)
    timed = (request for request in requests if request.median_ms is not None)
    return Breakdown(
        outcomes=[Count(label=outcome, count=outcomes[outcome]) for outcome in Outcome if outcomes[outcome]],
        statuses=[Count(label=status, count=count) for status, count in sorted(statuses.items())],
        response_times=[Count(label=label, count=bands[band]) for band, label in enumerate(_BANDS)],
        percentiles=percentiles_of(times) if times else None,
        slowest=sorted(timed, key=lambda request: request.median_ms or 0, reverse=True)[:_TOP],
        flaky=[request for request in requests if request.passed and request.failed],
        most_failed_checks=_most_failed_checks(results),
    )


def response_times(results: Iterable[RequestResult]) -> list[float]:
    """Shortest first. A refused connection is quick, but it is no response."""
    return sorted(result.duration_ms for result in results if result.status)


def by_request(results: Iterable[RequestResult]) -> list[RequestFigures]:
    groups = defaultdict[str, list[RequestResult]](list)
    for result in results:
        groups[title_of(result)].append(result)
    return [_figures(title, group) for title, group in groups.items()]


def _figures(title: str, results: Sequence[RequestResult]) -> RequestFigures:
    times = response_times(results)
    return RequestFigures(
        name=title,
        count=len(results),
        passed=sum(result.outcome is Outcome.PASSED for result in results),
        failed=sum(result.outcome in BAD_OUTCOMES for result in results),
        median_ms=round(median(times), 1) if times else None,
        max_ms=times[-1] if times else None,
        ref=results[0].ref,
    )


def percentiles_of(times: Sequence[float]) -> Percentiles:
    """`times` is sorted, and not empty."""
    p50, p95, p99 = (times[ceil(len(times) * percent / 100) - 1] for percent in (50, 95, 99))
    return Percentiles(p50_ms=p50, p95_ms=p95, p99_ms=p99, max_ms=times[-1])


def _most_failed_checks(results: Iterable[RequestResult]) -> list[FailedCheck]:
    failed = Counter(
        (title_of(result), check.name)
        for result in results
        for check in result.checks
        if check.status in ("failed", "error")
    )
    return [
        FailedCheck(request=request, check=check, count=count)
        for (request, check), count in failed.most_common(_TOP)
    ]
