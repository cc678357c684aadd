"""A run's results counted up: by outcome, status, response time, request and check."""

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from math import ceil
from statistics import median

from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.results import BAD_OUTCOMES, Outcome
from sendoff.model.runs import RequestResult
from sendoff.model.scores import MeanScore
from sendoff.reports.report import Titles
from sendoff.reports.scores import Scores
from sendoff.reports.steps import outcome_word, was_retried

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
    """One request or step, over all the times that it ran."""

    name: str
    count: int
    passed: int
    failed: int
    skipped: int | None = None
    passed_after_retry: int | None = None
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
    """Those that both passed and failed in this run, or passed only after a retry."""

    most_failed_checks: list[FailedCheck]
    scores: list[MeanScore] | None = None


class _Counter:
    """Of one request. It keeps no result, since a run may have more than memory holds."""

    def __init__(self, ref: Ref | None) -> None:
        self.ref = ref
        self.outcomes = Counter[Outcome]()
        self.times = array("d")
        self.passed_after_retry = 0

    def add(self, result: RequestResult) -> None:
        self.outcomes[result.outcome] += 1
        self.passed_after_retry += was_retried(result) and result.outcome not in BAD_OUTCOMES
        if result.status:  # a refused connection is quick, but it is no response
            self.times.append(result.duration_ms)

    def figures(self, title: str) -> RequestFigures:
        return RequestFigures(
            name=title,
            count=self.outcomes.total(),
            passed=self.outcomes[Outcome.PASSED],
            failed=sum(self.outcomes[outcome] for outcome in BAD_OUTCOMES),
            skipped=self.outcomes[Outcome.SKIPPED] or None,
            passed_after_retry=self.passed_after_retry or None,
            median_ms=round(median(self.times), 1) if self.times else None,
            max_ms=max(self.times, default=None),
            ref=self.ref,
        )


class Census:
    """Counts results in one pass over them."""

    def __init__(self, results: Iterable[RequestResult] = (), titles: Titles | None = None) -> None:
        self._titles = titles or Titles()
        self._requests: dict[str, _Counter] = {}
        self._outcomes, self._statuses = Counter[str](), Counter[str]()
        self._failed_checks = Counter[tuple[str, str]]()
        self._scores = Scores()
        for result in results:
            self.add(result)

    def add(self, result: RequestResult) -> None:
        title = self._titles.of(result)
        if title not in self._requests:
            self._requests[title] = _Counter(result.ref)
        self._requests[title].add(result)
        self._scores.add(result)
        self._outcomes[outcome_word(result)] += 1
        if result.is_request and (result.status or result.error):
            self._statuses[str(result.status or "No response")] += 1
        self._failed_checks.update(
            (title, check.name) for check in result.checks if check.status in ("failed", "error")
        )

    def requests(self) -> list[RequestFigures]:
        return [counter.figures(title) for title, counter in self._requests.items()]

    def response_times(self) -> list[float]:
        """Shortest first."""
        return sorted(time for counter in self._requests.values() for time in counter.times)

    def breakdown(self) -> Breakdown:
        times, requests, outcomes = self.response_times(), self.requests(), self._outcomes
        bands = Counter(bisect_right(_BAND_ENDS_MS, time) for time in times)
        timed = (request for request in requests if request.median_ms is not None)
        return Breakdown(
            outcomes=[
                Count(label=word, count=outcomes[word]) for word in (*Outcome, "done") if outcomes[word]
            ],
            statuses=[Count(label=status, count=count) for status, count in sorted(self._statuses.items())],
            response_times=[Count(label=label, count=bands[band]) for band, label in enumerate(_BANDS)],
            percentiles=percentiles_of(times) if times else None,
            slowest=sorted(timed, key=lambda request: request.median_ms or 0, reverse=True)[:_TOP],
            flaky=[it for it in requests if (it.passed and it.failed) or it.passed_after_retry],
            most_failed_checks=[
                FailedCheck(request=request, check=check, count=count)
                for (request, check), count in self._failed_checks.most_common(_TOP)
            ],
            scores=self._scores.means() or None,
        )


def percentiles_of(times: Sequence[float]) -> Percentiles:
    """`times` is sorted, and not empty."""
    p50, p95, p99 = (times[ceil(len(times) * percent / 100) - 1] for percent in (50, 95, 99))
    return Percentiles(p50_ms=p50, p95_ms=p95, p99_ms=p99, max_ms=times[-1])
