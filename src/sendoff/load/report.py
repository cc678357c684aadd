"""A load test as one HTML file. It has no script, and its charts are drawn in SVG."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sendoff.model.load.results import LoadResult, Moment, rate_text, share_text
from sendoff.model.load.shape import seconds_text
from sendoff.model.wording import duration_text
from sendoff.reports.html_page import template

_WIDTH, _HEIGHT = 400, 140

Reading = Callable[[Moment], float | None]


class _Curve(NamedTuple):
    name: str
    tone: str
    dashes: str
    points: str


class _Chart(NamedTuple):
    title: str
    top: str
    curves: list[_Curve]


def render(result: LoadResult) -> Iterator[str]:
    moments = result.series or []
    throughput = {"all": lambda it: it.rps, "failed": lambda it: it.failed_rps}
    latency = {"p50": lambda it: it.p50, "p95": lambda it: it.p95, "p99": lambda it: it.p99}
    charts = [
        _chart("Requests a second", moments, throughput, rate_text),
        _chart("Latency", moments, latency, duration_text),
        _chart("Active users", moments, {"users": lambda it: it.users}, "{:,.0f}".format),
    ]
    end = moments[-1].at if moments else 0
    return template("load_page.html").generate(
        result=result,
        charts=charts if end else [],
        end=seconds_text(round(end, 1)),
        warm_up_width=round(_WIDTH * min(result.shape.warm_up / end, 1), 1) if end else 0,
        width=_WIDTH,
        height=_HEIGHT,
        rate_text=rate_text,
        share_text=share_text,
    )


def _chart(
    title: str, moments: Sequence[Moment], readings: dict[str, Reading], unit: Callable[[float], str]
) -> _Chart:
    top = max((read(it) or 0 for read in readings.values() for it in moments), default=0) or 1
    tones = ("accent", "failed") if "failed" in readings else ("accent", "passed", "unverified")
    curves = [
        _Curve(name, tone, dashes, _points(moments, read, top))
        for (name, read), tone, dashes in zip(readings.items(), tones, ("none", "6 3", "2 3"), strict=False)
    ]
    return _Chart(title, unit(top), curves)


def _points(moments: Sequence[Moment], read: Reading, top: float) -> str:
    """Each value is level across its stretch of time."""
    return " ".join(
        f"{_WIDTH * time / (moments[-1].at or 1):.1f},{_HEIGHT * (1 - value / top):.1f}"
        for moment in moments
        if (value := read(moment)) is not None
        for time in (moment.at - moment.seconds, moment.at)
    )
