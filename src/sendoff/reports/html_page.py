"""One HTML file that needs nothing else. It has no script, and its policy lets it load nothing."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from math import ceil
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from sendoff.model.results import BAD_OUTCOMES, RequestResult
from sendoff.model.wording import counted, duration_text, size_text
from sendoff.reports.breakdown import break_down, by_request
from sendoff.reports.report import Report, problems_of

_MOST_RESULTS = 1000
_MOST_RESPONSES = 50
_LONGEST_BODY = 10_000
_MOST_BARS = 120


class _Bar(NamedTuple):
    label: str
    duration_ms: float
    has_failure: bool


def render(report: Report) -> Iterator[str]:
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters.update(duration=duration_text, size=size_text, counted=counted, number="{:,}".format)
    page = templates.from_string(files("sendoff.reports").joinpath("page.html").read_text(encoding="utf-8"))
    return page.generate(
        report=report,
        run=report.run,
        breakdown=break_down(report.results),
        requests=by_request(report.results),
        bars=list(_bars(report)),
        problems_of=problems_of,
        most_results=_MOST_RESULTS,
        most_responses=_MOST_RESPONSES,
        longest_body=_LONGEST_BODY,
    )


def _bars(report: Report) -> Iterator[_Bar]:
    """In a long run a bar stands for several requests. It shows their slowest, so no spike is lost."""
    results = report.results
    size = ceil(len(results) / _MOST_BARS) or 1
    for start in range(0, len(results), size):
        group: Sequence[RequestResult] = results[start : start + size]
        slowest = max(group, key=lambda result: result.duration_ms)
        has_failure = any(result.outcome in BAD_OUTCOMES for result in group)
        yield _Bar(report.label(slowest), slowest.duration_ms, has_failure)
