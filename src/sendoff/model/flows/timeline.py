"""When each step of a run started and ended, and the chain of steps that decided how long it took."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush, nlargest

from sendoff.model.base import Model
from sendoff.model.results import Outcome
from sendoff.model.runs import RequestResult, StepRecord

_SLOWEST_NAMED = 5


class Span(Model):
    """A step, with all its repetitions. Times are since the first step began."""

    path: str
    iteration: int
    key: str
    name: str
    type: str
    outcome: Outcome
    start_ms: float
    end_ms: float
    waited_for: str | None
    """Of the steps that it had to wait for, the one that ended last."""

    wait_ms: float
    """From then until it started: for a free worker, or at a breakpoint."""

    lane: int
    """Steps that overlap are in different lanes, from 0."""

    is_critical: bool = False

    @property
    def duration_ms(self) -> float:
        return self.end_ms - self.start_ms


class Timeline(Model):
    total_ms: float
    waiting_ms: float
    """Along the critical path."""

    lanes: int
    critical_path: list[str]
    """The keys of the steps, each of which held up the next, that lead to the last to end."""

    slowest: list[str]
    steps: list[Span]


_Place = tuple[str, int, str]


def timeline_of(results: Iterable[RequestResult]) -> Timeline:
    """Steps that were skipped took no time, and are left out. What waited for one waited for its own."""
    groups = defaultdict[_Place, list[RequestResult]](list)
    for result in results:
        if result.step and not result.step.within:
            groups[result.step.path, result.iteration, result.step.key].append(result)

    zero = min((_record(group[0]).started_ms for group in groups.values()), default=0)
    spans: dict[_Place, Span] = {}
    stands_for: dict[_Place, Span | None] = {}
    latest_of_pass: dict[tuple[str, int], Span] = {}
    for place, group in groups.items():  # in the order in which they ended, so each after those it waited for
        record = _record(group[0])
        earlier = [stands_for.get((*place[:2], key)) for key in record.waited_for]
        if record.is_final and not any(earlier):
            earlier = [latest_of_pass.get(place[:2])]
        stands_for[place] = before = max(filter(None, earlier), key=lambda span: span.end_ms, default=None)
        if ran := [result for result in group if result.outcome is not Outcome.SKIPPED]:
            stands_for[place] = spans[place] = span = _span(ran, before, zero)
            if not record.is_final:
                latest_of_pass[place[:2]] = max(span, latest_of_pass.get(place[:2], span), key=_end_of)

    critical = _critical_path(spans)
    steps = _in_lanes(
        span.replace(is_critical=True) if place in critical else span for place, span in spans.items()
    )
    return Timeline(
        total_ms=max(map(_end_of, steps), default=0),
        waiting_ms=round(sum(spans[place].wait_ms for place in critical), 1),
        lanes=max((span.lane + 1 for span in steps), default=0),
        critical_path=[key for _, _, key in reversed(critical)],
        slowest=[span.key for span in nlargest(_SLOWEST_NAMED, steps, key=lambda span: span.duration_ms)],
        steps=steps,
    )


def _span(results: Sequence[RequestResult], before: Span | None, zero: float) -> Span:
    first, last = _record(results[0]), _record(results[-1])
    start = round(first.started_ms - zero, 1)
    outcomes = {result.outcome for result in results}
    return Span(
        path=first.path,
        iteration=results[0].iteration,
        key=first.key,
        name=results[0].name,
        type=first.type,
        outcome=next(filter(outcomes.__contains__, (Outcome.FAILED, Outcome.ERROR, results[-1].outcome))),
        start_ms=start,
        end_ms=round(last.started_ms + last.elapsed_ms - zero, 1),
        waited_for=before.key if before else None,
        wait_ms=round(max(start - (before.end_ms if before else 0), 0), 1),
        lane=0,
    )


def _critical_path(spans: dict[_Place, Span]) -> dict[_Place, None]:
    """From its end back to its start."""
    path: dict[_Place, None] = {}
    span = max(reversed(spans.values()), key=_end_of, default=None)
    while span:
        path[span.path, span.iteration, span.key] = None
        span = spans[span.path, span.iteration, span.waited_for] if span.waited_for else None
    return path


def _in_lanes(spans: Iterable[Span]) -> list[Span]:
    placed: list[Span] = []
    busy: list[tuple[float, int]] = []
    free: list[int] = []
    for span in sorted(spans, key=lambda span: span.start_ms):
        while busy and busy[0][0] <= span.start_ms:
            heappush(free, heappop(busy)[1])
        lane = heappop(free) if free else len(busy)
        heappush(busy, (span.end_ms, lane))
        placed.append(span.replace(lane=lane))
    return placed


def _end_of(span: Span) -> float:
    return span.end_ms


def _record(result: RequestResult) -> StepRecord:
    assert result.step
    return result.step
